import { createRequire } from 'node:module';

type Request = (target: unknown) => Promise<unknown>;

interface BrokerPool {
  withBroker: (this: BrokerPool, request: Request) => Promise<unknown>;
}

/**
 * kafkajs tries some requests on each broker in turn, and drops the errors. A group that this user has no right to
 * and an outage would then look the same. This throws the last error if every broker failed.
 */
export function revealErrors(): void {
  const { prototype } = createRequire(import.meta.url)('kafkajs/src/cluster/brokerPool') as {
    prototype: BrokerPool;
  };
  const { withBroker } = prototype;
  prototype.withBroker = async function (request) {
    let last: Error | undefined;
    const result = await withBroker.call(this, (target) =>
      request(target).catch((error: unknown) => {
        throw (last = error as Error);
      }),
    );
    if (result === null && last) throw last;
    return result;
  };
}
