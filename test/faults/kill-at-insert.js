// Loaded into an embedded run with `--import`. It kills the run as soon as insert number KILL_AT_INSERT is durable,
// with others perhaps under way. A run that ends says how many there were.
import process from 'node:process';
import { isMainThread } from 'node:worker_threads';
import { ClickHouseClient } from '@clickhouse/client';

let inserts = 0;
const client = Object.getPrototypeOf(ClickHouseClient.prototype);
const { insert } = client;

if (isMainThread) {
  client.insert = async function (request) {
    const answer = await insert.call(this, request);
    if (request.table !== 'refreshes' && ++inserts === Number(process.env.KILL_AT_INSERT))
      process.kill(process.pid, 'SIGKILL');
    return answer;
  };
  process.on('exit', () => process.stderr.write(`inserts ${inserts}\n`));
}
