import { readFileSync } from 'node:fs';
import kafkajs from 'kafkajs';
import { bundledPath } from '@coursepulse/core';

const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ResourcePatternTypes } = kafkajs;

/** The table of rights in docs/security.md, by user. */
export const DOCUMENTED = Object.fromEntries(
  /^\| user \| Read on topics.*\n.*\n((?:\|.*\n)+)/m
    .exec(readFileSync(bundledPath('docs/security.md'), 'utf8'))[1]
    .trim()
    .split('\n')
    .map((row) => {
      const cells = row.split('|').map((cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, name]) => name));
      const [, [user], reads, writes, groups] = cells;
      return [user, { reads, writes, groups }];
    }),
);

/** A name that ends in `*` is a prefix. */
export const allow = (user, operation, type, name) => ({
  principal: `User:${user}`,
  host: '*',
  permissionType: AclPermissionTypes.ALLOW,
  operation: AclOperationTypes[operation],
  resourceType: AclResourceTypes[type],
  resourceName: name.replace(/\*$/, ''),
  resourcePatternType: ResourcePatternTypes[name.endsWith('*') ? 'PREFIXED' : 'LITERAL'],
});

export const documentedAcls = () =>
  Object.entries(DOCUMENTED).flatMap(([user, { reads, writes, groups }]) => [
    ...reads.map((name) => allow(user, 'READ', 'TOPIC', name)),
    ...writes.map((name) => allow(user, 'WRITE', 'TOPIC', name)),
    ...groups.map((name) => allow(user, 'READ', 'GROUP', name)),
  ]);
