import { Tinypool } from 'tinypool';

/** Up to so many threads of one script. All but the first start only when there is work for them. */
export function threadPool(filename: string, workerData: object, threads: number): Tinypool {
  return new Tinypool({ filename, workerData, minThreads: 1, maxThreads: threads, idleTimeout: 600_000 });
}
