import { BadRecord, Unavailable, UserError } from '@coursepulse/core';

function unexpected(status: number): UserError {
  const what = [401, 403].includes(status) ? 'the user and password in ' : '';
  return new UserError(`The schema registry answered HTTP ${status}. Check ${what}SCHEMA_REGISTRY_URL.`);
}

/** The calls of Confluent's schema registry API that the wire format needs. */
export class SchemaRegistry {
  private readonly base: string;
  private readonly headers: Record<string, string> = {
    'content-type': 'application/vnd.schemaregistry.v1+json',
  };

  constructor(url: string) {
    const { origin, pathname, username, password } = new URL(url);
    this.base = origin + pathname.replace(/\/$/, '');
    if (username) {
      const credentials = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
      this.headers.authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
    }
  }

  /** Returns the schema's id. Registering the same text again changes nothing. */
  async register(subject: string, schema: string): Promise<number> {
    const { status, body } = await this.call(`/subjects/${subject}/versions`, JSON.stringify({ schema }));
    if (status !== 200) throw new UserError(`The schema registry refused ${subject}: HTTP ${status} ${body}`);
    return (JSON.parse(body) as { id: number }).id;
  }

  async schema(id: number): Promise<string> {
    const { status, body } = await this.call(`/schemas/ids/${id}`);
    // Error 40403 tells an unknown id from a 404 for a wrong SCHEMA_REGISTRY_URL.
    if (status === 404 && body.includes('40403')) throw new BadRecord(`schema ${id} is not in the registry`);
    if (status !== 200) throw unexpected(status);
    const { schema, schemaType = 'AVRO' } = JSON.parse(body) as { schema: string; schemaType?: string };
    if (schemaType !== 'AVRO') throw new BadRecord(`schema ${id} is ${schemaType}, not Avro`);
    return schema;
  }

  /** Checks the address and the credentials, and changes nothing. */
  async check(): Promise<void> {
    const { status, body } = await this.call('/subjects');
    if (status !== 200 || !body.trimStart().startsWith('[')) throw unexpected(status);
  }

  private async call(path: string, body?: string): Promise<{ status: number; body: string }> {
    try {
      const response = await fetch(this.base + path, {
        method: body ? 'POST' : 'GET',
        headers: this.headers,
        body,
        signal: AbortSignal.timeout(10_000),
      });
      if (response.status >= 500 || response.status === 429) throw new Error(`HTTP ${response.status}`);
      return { status: response.status, body: await response.text() };
    } catch (error) {
      const { message, cause } = error as Error & { cause?: { code?: string } };
      throw new Unavailable(`The schema registry at ${this.base} is unavailable: ${cause?.code ?? message}.`);
    }
  }
}
