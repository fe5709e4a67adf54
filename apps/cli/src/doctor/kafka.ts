import type { Settings } from '@coursepulse/core';
import { Inspector, type TopicState } from '@coursepulse/stream/kafka';
import { plural } from '../output.js';
import { examine, type Finding, ok, type Verdict, warn } from './finding.js';
import { partitions, replication, retention } from './topics.js';

function connection(settings: Settings, brokers: number): Verdict {
  const { KAFKA_TLS: tls, KAFKA_TLS_CERT_FILE: certificate, KAFKA_SASL_MECHANISM: sasl } = settings;
  const channel = tls === 'off' ? 'without TLS' : certificate ? 'over mutual TLS' : 'over TLS';
  const detail = `${plural(brokers, 'broker')}, ${channel}${sasl ? `, with SASL ${sasl}` : ''}`;
  return sasl && tls === 'off'
    ? warn(`${detail}. The login can be overheard: set KAFKA_TLS to on.`)
    : ok(detail);
}

export async function checkKafka(settings: Settings, timeoutMs: number): Promise<Finding[]> {
  const inspector = new Inspector(settings, timeoutMs);
  const how = {
    fix: 'Check KAFKA_BROKERS, and that the addresses the brokers advertise can be reached.',
    timeoutMs,
  };

  let brokers = 0;
  const reached = await examine({ name: 'kafka', ...how }, async () =>
    connection(settings, (brokers = await inspector.brokers())),
  );
  if (reached.status === 'fail') return [reached];

  let topics: TopicState[] = [];
  const found = await examine({ name: 'topics', ...how }, async () =>
    partitions((topics = await inspector.topics()), settings),
  );
  if (found.status === 'fail') return [reached, found];

  const groups: Finding[] = [];
  const listed = await examine({ name: 'groups', ...how }, async () => {
    for (const { worker, members, lag } of await inspector.groups()) {
      const verdict = members
        ? ok(`${members} running, ${plural(lag, 'record')} behind`)
        : warn(`not running, ${plural(lag, 'record')} behind. Start \`coursepulse worker ${worker}\`.`);
      groups.push({ check: worker, ...verdict });
    }
    return ok(`this user sees ${plural(groups.length, 'consumer group')}`);
  });
  return [
    reached,
    found,
    { check: 'replication', ...replication(topics, settings, brokers) },
    { check: 'retention', ...retention(topics, settings) },
    listed,
    ...groups,
  ];
}
