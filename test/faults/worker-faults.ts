import { ok as check } from 'node:assert';
import { setTimeout } from 'node:timers/promises';
import { until } from '../support/scratch.js';
import { WORKERS } from './workers.js';

// Each fault takes a rig, leaves one copy of every worker running, and returns a line about what it did.

/** Feeds a round now and then while `fault` runs, and one more after it. */
export async function underLoad(rig, fault, pause = 1_000) {
  let over = false;
  const feeding = (async () => {
    while (!over) await rig.feed({ texts: 4, attempts: 100 }).then(() => setTimeout(pause));
  })();
  const [result] = await Promise.all([fault().finally(() => (over = true)), feeding]);
  await rig.feed();
  return result;
}

/** Each kill comes between a fetch and its commit, after a random number of requests and a random delay. */
export async function kills(rig, count) {
  const moments = [];
  for (let done = 0; done < count; done += WORKERS.length) {
    const victims = WORKERS.slice(0, count - done).map((name) => rig.worker(name));
    const orders = victims.map(() => ({
      signal: 'SIGKILL',
      steps: Math.floor(7 * rig.random() ** 1.5),
      delay: Math.max(0, 40 * rig.random() - 20),
    }));
    const fired = await Promise.all(victims.map((victim, i) => victim.arm(orders[i])));
    await rig.feed({ texts: 25, attempts: 800, badRows: true });
    await Promise.all(
      victims.map(async (victim, i) => {
        moments.push(await fired[i]());
        await victim.handle.done;
        rig.launch(victim.name);
      }),
    );
  }
  const tally = [...Map.groupBy(moments, (moment) => moment)].map(
    ([moment, { length }]) => `${length} ${moment}`,
  );
  return `${moments.length} kills: ${tally.sort().join(', ')}`;
}

const members = (rig, name, count) =>
  rig.admin((admin) =>
    until(async () => {
      const [group] = (await admin.describeGroups([`coursepulse.${name}`])).groups;
      return group.state === 'Stable' && group.members.length === count;
    }, `${name} to have ${count} members`),
  );

/** The first copy is one of the two that are drained. */
export function scaling(rig, names = WORKERS) {
  return underLoad(rig, async () => {
    const all = await Promise.all(
      names.map(async (name) => {
        const copies = [rig.worker(name), rig.launch(name), rig.launch(name)];
        await members(rig, name, 3);
        for (const copy of copies)
          await copy.until(
            async () => (await copy.metrics())('coursepulse_batch_size_count')[0] > 0,
            'to get work',
          );
        return copies;
      }),
    );
    for (const i of [0, 1]) await Promise.all(all.map((copies) => copies[i].stop()));
    return `${names.length} workers went from 1 copy to 3 and back`;
  });
}

/** The worst moments: it has read its history, and is about to write what follows from it. */
export const BEFORE_WRITING = {
  preprocessor: { before: 'INSERT INTO revisions' },
  'knowledge-tracer': { before: 'INSERT INTO attempt_log' },
};

/** Each sleeps with a batch in hand until a second copy has taken over and gone well ahead. Then both run. */
export async function zombies(rig, orders) {
  const names = Object.keys(orders);
  const sleepers = names.map((name) => rig.worker(name));
  const fired = await Promise.all(
    sleepers.map((each) => each.arm({ signal: 'SIGSTOP', ...orders[each.name] })),
  );
  await rig.feed({ texts: 25, attempts: 800 });
  const heirs = await Promise.all(names.map((name, i) => fired[i]().then(() => rig.launch(name))));
  await rig.feed({ texts: 25, attempts: 800 });
  await rig.drained();

  const joins = (each) => each.logs.filter(({ group, partitions }) => group && partitions).length;
  const before = sleepers.map(joins);
  for (const sleeper of sleepers) sleeper.signal('SIGCONT');
  await rig.feed();
  await Promise.all(sleepers.map((each, i) => each.until(() => joins(each) > before[i], 'to join again')));
  await rig.feed();
  await Promise.all(heirs.map((heir) => heir.stop()));
  return `${names.length} workers were suspended past their sessions and resumed`;
}

/** The mutation: the worker commits what it fetches, and is killed before it has done anything else. */
export async function earlyCommit(rig, name) {
  await rig.drained();
  const victim = rig.worker(name);
  const fired = await victim.arm({ signal: 'SIGKILL', steps: 0, commitEarly: true });
  await rig.feed();
  check((await fired()) === 'after a fetch');
  rig.launch(name);
  return `${name} committed early and was killed`;
}
