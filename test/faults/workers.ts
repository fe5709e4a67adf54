import { pathToFileURL } from 'node:url';
import { bundledPath } from '@coursepulse/core';
import { jsonLines, start } from '../support/cli.js';
import { until } from '../support/scratch.js';

/** Each worker and what it reads, from first to last. */
export const INPUTS = {
  preprocessor: ['raw.reviews', 'raw.tweets', 'raw.posts', 'raw.attempts'],
  'topic-classifier': ['text.clean'],
  'sentiment-scorer': ['text.topics'],
  'forum-curator': ['text.posts'],
  'knowledge-tracer': ['attempts.clean'],
  'clickhouse-sink': [
    ...['labeled.reviews', 'labeled.tweets', 'labeled.posts', 'labeled.attempts'],
    ...['learner.recommendations', 'forum.interventions', 'dead-letters'],
  ],
};
export const WORKERS = Object.keys(INPUTS);

const TRIPWIRE = pathToFileURL(bundledPath('test', 'faults', 'tripwire.js')).href;
const wholeLines = (text) => jsonLines(text.slice(0, text.lastIndexOf('\n') + 1));

/** One copy of a worker, started as a user would, with the tripwire loaded. */
export class WorkerProcess {
  readonly handle;
  /** Whether the suite has ended it, or has arranged to. */
  doomed = false;

  constructor(
    readonly name,
    env,
  ) {
    const own = {
      NODE_OPTIONS: `--import ${TRIPWIRE}`,
      COURSEPULSE_METRICS_PORT: '0',
      COURSEPULSE_THREADS: '1',
    };
    this.handle = start(['worker', name], { env: { ...own, ...env }, input: null });
  }

  /** Throws if a line is not JSON. */
  get logs() {
    return wholeLines(this.handle.stderr);
  }

  /** Fails as soon as the worker has ended by itself. */
  check() {
    const { exitCode, signalCode } = this.handle.child;
    if (!this.doomed && (exitCode ?? signalCode) !== null)
      throw new Error(
        `${this.name} ended by itself (${exitCode ?? signalCode}): ${this.handle.stderr.slice(-2000)}`,
      );
  }

  until(condition, what) {
    return until(() => (this.check(), condition()), `${this.name} ${what}`);
  }

  async get(path) {
    await this.until(() => this.logs.some(({ port }) => port), 'to serve its probes');
    const url = `http://127.0.0.1:${this.logs.find(({ port }) => port).port}${path}`;
    const response = await fetch(url, { headers: { connection: 'close' } });
    return { status: response.status, text: await response.text() };
  }

  ready() {
    return this.until(async () => (await this.get('/readyz')).status === 200, 'to be ready');
  }

  /** Gives the values of a metric's series, by its name. */
  async metrics() {
    const lines = (await this.get('/metrics')).text.split('\n');
    return (name) =>
      lines.filter((line) => line.startsWith(`${name}{`)).map((line) => Number(line.split(' ').at(-1)));
  }

  /** See tripwire.js. Resolves once it is armed, with a function that waits for the moment at which it fired. */
  async arm(order) {
    const said = () => wholeLines(this.handle.stdout);
    const before = said().length;
    this.check();
    this.doomed ||= order.signal === 'SIGKILL';
    this.handle.child.stdin.write(`${JSON.stringify(order)}\n`);
    await this.until(() => said().length > before, 'to be armed');
    return async () => {
      await this.until(() => said().length > before + 1, 'to get work');
      return said()[before + 1].fired;
    };
  }

  signal(name) {
    this.handle.child.kill(name);
  }

  async stop(signal = 'SIGTERM') {
    this.check();
    this.doomed = true;
    const { code, stderr } = await this.handle.stop(signal);
    if (signal === 'SIGTERM' && code !== 0)
      throw new Error(`${this.name} drained with ${code}: ${stderr.slice(-2000)}`);
  }
}
