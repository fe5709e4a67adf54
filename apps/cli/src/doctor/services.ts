import { once } from 'node:events';
import { connect, isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { Settings } from '@coursepulse/core';
import { SchemaRegistry } from '@coursepulse/events';
import { examine, fail, type Finding, ok, skip, type Verdict, warn } from './finding.js';

async function registry(url: string): Promise<Verdict> {
  await new SchemaRegistry(url).check();
  return ok(`answers at ${new URL(url).origin}`);
}

/** Asks for the list of models, which sends no text and costs nothing. */
async function languageModel(base: string, settings: Settings): Promise<Verdict> {
  const { COURSEPULSE_LLM_MODEL: model, COURSEPULSE_LLM_KEY: key } = settings;
  if (!model) return fail('Set COURSEPULSE_LLM_MODEL to the name of a model there.');
  const url = new URL(base);
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '/models');
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  const response = await fetch(url, { headers, redirect: 'manual' }).catch((error: unknown) => {
    const { code = 'no connection' } = ((error as Error).cause ?? {}) as { code?: string };
    throw new Error(`It cannot be reached: ${code}`);
  });
  const { status } = response;
  if ([401, 403].includes(status)) return fail(`It answered HTTP ${status}. Check COURSEPULSE_LLM_KEY.`);
  if (!response.ok && ![404, 405].includes(status)) throw new Error(`It answered HTTP ${status}`);
  const list = (await response.json().catch(() => undefined)) as { data?: { id: string }[] } | undefined;
  if (!Array.isArray(list?.data))
    return warn('It answers, but lists no models. Check that COURSEPULSE_LLM_URL is the base URL.');
  return list.data.some(({ id }) => id === model)
    ? ok(`serves ${model}`)
    : warn(`It does not list ${model}. Check COURSEPULSE_LLM_MODEL.`);
}

/** Any request might be taken for a delivery, so this only connects. The address is a secret. */
async function webhook(url: string): Promise<Verdict> {
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, '');
  const secure = protocol === 'https:';
  const socket = secure
    ? connectTls({ host, port: Number(port || 443), servername: isIP(host) ? undefined : host })
    : connect({ host, port: Number(port || 80) });
  try {
    await once(socket, secure ? 'secureConnect' : 'connect');
    return ok('takes connections; nothing was sent, so its path and token are untested');
  } catch (error) {
    throw new Error(`It cannot be reached: ${(error as NodeJS.ErrnoException).code}`, { cause: error });
  } finally {
    socket.destroy();
  }
}

const SERVICES = [
  ['schema registry', 'SCHEMA_REGISTRY_URL', registry],
  ['language model', 'COURSEPULSE_LLM_URL', languageModel],
  ['webhook', 'COURSEPULSE_WEBHOOK_URL', webhook],
] as const;

export function checkServices(settings: Settings, timeoutMs: number): Promise<Finding[]> {
  return Promise.all(
    SERVICES.map(([name, setting, work]) => {
      const url = settings[setting];
      const fix = `Check ${setting}, and that the service is running.`;
      return examine({ name, fix, timeoutMs }, () =>
        url ? work(url, settings) : skip(`${setting} is not set`),
      );
    }),
  );
}
