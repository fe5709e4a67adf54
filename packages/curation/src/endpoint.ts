import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import * as z from 'zod/mini';
import { log, type Settings, UserError } from '@coursepulse/core';
import { digest } from '@coursepulse/events';
import { postJson, RequestFailed, type Service, withRetries } from './http.js';

const CACHED_REPLIES = 20_000;
/** After a request has failed for good, others go without for this long, so that an outage stalls nothing. */
const REST_MS = 30_000;
/** Statuses that fault one request, such as a text that a filter refuses, and say nothing of the service. */
const OWN_FAULT = [400, 413, 422];

/** The instructions are fixed. All that users wrote goes in `data`, which is sent as JSON in a message of its own. */
export interface Prompt<Reply> {
  instructions: string;
  reply: z.ZodMiniType<Reply>;
  maxTokens: number;
}

class MalformedReply extends RequestFailed {}

const COMPLETION = z.object({ choices: z.array(z.object({ message: z.object({ content: z.string() }) })) });

function parsed<Reply>(body: string, shape: z.ZodMiniType<Reply>): Reply {
  try {
    // Some models think aloud first, or fence their JSON.
    const content = COMPLETION.parse(JSON.parse(body)).choices[0]!.message.content.split('</think>').at(-1)!;
    return shape.parse(JSON.parse(content.slice(content.indexOf('{'), content.lastIndexOf('}') + 1)));
  } catch {
    throw new MalformedReply('a malformed reply');
  }
}

/** A language model behind OpenAI's chat completions interface. */
export class Endpoint {
  private readonly cache = new LRUCache<string, Promise<unknown>>({ max: CACHED_REPLIES });
  private readonly limit: LimitFunction;
  private readonly service: Service;
  private readonly gapMs: number;
  private nextStart = 0;
  private restUntil = 0;
  /** Whether the server has turned out to take only a model and messages. */
  private plain = false;

  private constructor(
    url: string,
    readonly model: string,
    settings: Settings,
  ) {
    const address = new URL(url);
    address.pathname = address.pathname.replace(/(?:\/chat\/completions)?\/?$/, '/chat/completions');
    this.service = {
      url: address.href,
      token: settings.COURSEPULSE_LLM_KEY,
      timeoutMs: settings.COURSEPULSE_LLM_TIMEOUT_MS,
    };
    this.limit = pLimit(settings.COURSEPULSE_LLM_CONCURRENCY);
    this.gapMs = 60_000 / settings.COURSEPULSE_LLM_PER_MINUTE;
  }

  /** There is none unless the user has named one. */
  static from(settings: Settings): Endpoint | undefined {
    const { COURSEPULSE_LLM_URL: url, COURSEPULSE_LLM_MODEL: model } = settings;
    if (url && !model)
      throw new UserError('COURSEPULSE_LLM_URL needs COURSEPULSE_LLM_MODEL, the name of a model there.');
    return url && model ? new Endpoint(url, model, settings) : undefined;
  }

  /** Undefined if no usable reply could be had. Only usable ones are remembered. */
  async ask<Reply>(prompt: Prompt<Reply>, data: object): Promise<Reply | undefined> {
    const key = digest(prompt.instructions, data);
    const pending = this.cache.get(key) ?? this.limit(() => this.attempt(prompt, data));
    this.cache.set(key, pending);
    const reply = (await pending) as Reply | undefined;
    if (reply === undefined) this.cache.delete(key);
    return reply;
  }

  private async attempt<Reply>(prompt: Prompt<Reply>, data: object): Promise<Reply | undefined> {
    if (Date.now() < this.restUntil) return undefined;
    try {
      return await withRetries(async () => parsed(await this.complete(prompt, data), prompt.reply));
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      if (!(error instanceof MalformedReply) && !OWN_FAULT.includes(error.status ?? 0))
        this.restUntil = Date.now() + Math.max(REST_MS, error.waitMs);
      log.warn(`The language model's endpoint failed (${error.message}), so the local result is used.`);
      return undefined;
    }
  }

  private async complete({ instructions, reply, maxTokens }: Prompt<unknown>, data: object): Promise<string> {
    const messages = [
      { role: 'system', content: instructions },
      // With `<` escaped, a post cannot spell a chat template's tokens, such as <|im_start|>.
      { role: 'user', content: JSON.stringify(data).replaceAll('<', '\\u003c') },
    ];
    const request = { model: this.model, messages };
    if (this.plain) return this.send(request);
    const format = {
      type: 'json_schema',
      json_schema: { name: 'reply', strict: true, schema: z.toJSONSchema(reply) },
    };
    try {
      return await this.send({ ...request, temperature: 0, max_tokens: maxTokens, response_format: format });
    } catch (error) {
      if (!(error instanceof RequestFailed) || !OWN_FAULT.includes(error.status ?? 0)) throw error;
      const body = await this.send(request);
      this.plain = true;
      return body;
    }
  }

  /** Requests start evenly spaced, retries included. */
  private async send(request: object): Promise<string> {
    const start = Math.max(Date.now(), this.nextStart);
    this.nextStart = start + this.gapMs;
    await setTimeout(Math.max(0, start - Date.now()));
    return postJson(this.service, request);
  }
}
