import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import { UserError } from '@coursepulse/core';
import type { Network, Precision } from './runner.js';
import type { Words } from './words.js';

const SUMS = 'SHA256SUMS';
const MANIFEST = 'manifest.json';
/** The card has no checksum, so that its owner can add to it. */
const CARD = 'README.md';
/** Ends the name of a file that is stored in Brotli. */
const PACKED = '.br';
const CHECKED = [
  MANIFEST,
  'model.onnx',
  'tokenizer.json',
  'words.json',
  'members.safetensors',
  `members.safetensors${PACKED}`,
  'catalogue.json',
];

export type Files = Record<string, Buffer>;

/** A file in less room. `ModelDirectory.file` gives it back under its own name. */
export function packed(name: string, bytes: Buffer): Files {
  return { [name + PACKED]: brotliCompressSync(bytes) };
}

/** A model's manifest, weights, vocabulary, card and checksums. One that exists has passed its checksums. */
export class ModelDirectory {
  /** Names the exact bytes of everything but the card. */
  readonly digest: string;

  /** `where` names the model in messages. */
  constructor(
    readonly files: Files,
    readonly where: string,
  ) {
    const sums = this.file(SUMS).toString();
    for (const name of CHECKED) {
      if (!files[name] && !sums.split(/\s+/).includes(name)) continue;
      if (!sums.includes(`${hash('sha256', this.file(name))}  ${name}`)) {
        throw this.fault(`${name} does not match its checksum, so it is damaged or belongs to another model`);
      }
    }
    this.digest = hash('sha256', sums).slice(0, 12);
  }

  static read(folder: string): ModelDirectory {
    const present = [SUMS, CARD, ...CHECKED].filter((name) => existsSync(join(folder, name)));
    if (present.length === 0) throw new UserError(`There is no model directory at ${folder}.`);
    const files = present.map((name) => [name, readFileSync(join(folder, name))] as const);
    return new ModelDirectory(Object.fromEntries(files), `in ${folder}`);
  }

  static create(manifest: { format: string }, { onnx, view }: Network, card: string): ModelDirectory {
    const [name, text] =
      'words' in view ? ['words.json', JSON.stringify(view.words)] : ['tokenizer.json', view.tokenizer];
    return ModelDirectory.of(manifest, { 'model.onnx': Buffer.from(onnx), [name]: Buffer.from(text) }, card);
  }

  static of(manifest: { format: string }, contents: Files, card: string): ModelDirectory {
    const checked = { [MANIFEST]: Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`), ...contents };
    const sums = Object.entries(checked).map(([name, bytes]) => `${hash('sha256', bytes)}  ${name}\n`);
    const files = { ...checked, [CARD]: Buffer.from(card), [SUMS]: Buffer.from(sums.join('')) };
    return new ModelDirectory(files, 'that was just trained');
  }

  /** Replaces any model that the folder holds. */
  write(folder: string): void {
    mkdirSync(folder, { recursive: true });
    for (const name of CHECKED) rmSync(join(folder, name), { force: true });
    for (const [name, bytes] of Object.entries(this.files)) writeFileSync(join(folder, name), bytes);
  }

  file(name: string): Buffer {
    const stored = this.files[name + PACKED];
    const bytes = this.files[name] ?? (stored && brotliDecompressSync(stored));
    if (!bytes) throw this.fault(`${name} is missing`);
    return bytes;
  }

  manifest(format: string): unknown {
    const manifest = JSON.parse(this.file(MANIFEST).toString()) as { format?: string };
    if (manifest.format === format) return manifest;
    throw this.fault(`its format is ${manifest.format}, and this release of coursepulse needs ${format}`);
  }

  network(precision: Precision): Network {
    const words = this.files['words.json'];
    const view = words
      ? { words: JSON.parse(words.toString()) as Words }
      : { tokenizer: this.file('tokenizer.json').toString() };
    return { onnx: this.file('model.onnx'), precision, view };
  }

  fault(cause: string): UserError {
    return new UserError(`Cannot use the model ${this.where}: ${cause}.`);
  }
}
