import { rmSync } from 'node:fs';

export default async function stopKafka() {
  if (!globalThis.localKafka) return;
  await globalThis.localKafka.broker.stop();
  rmSync(globalThis.localKafka.folder, { recursive: true, force: true });
}
