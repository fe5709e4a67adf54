import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readWeights, type Weights, writeWeights } from '@coursepulse/networks';
import { type Adam, SLOTS } from './adam.js';

function writeWhole(path: string, content: Buffer | string): void {
  writeFileSync(`${path}.partial`, content, { flush: true });
  renameSync(`${path}.partial`, path);
}

/** Where a job has got to. `best` is the step whose weights have scored highest so far. */
export interface Position {
  step: number;
  best?: { step: number; score: number };
}

/**
 * One job's saved state. Files are named by step, and `position.json` is replaced last, so a run that is killed
 * while saving still has its previous checkpoint.
 */
export class Checkpoints {
  private readonly pointer: string;

  constructor(
    private readonly folder: string,
    private readonly optimiser: Adam,
  ) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.pointer = join(folder, 'position.json');
  }

  /** Puts the optimiser back as it was at the last checkpoint, if there is one. */
  restore(): Position {
    if (!existsSync(this.pointer)) return { step: 0 };
    const position = JSON.parse(readFileSync(this.pointer, 'utf8')) as Position;
    for (const slot of SLOTS)
      this.optimiser.write(slot, readWeights(readFileSync(this.path(position.step, slot))));
    return position;
  }

  save(position: Position): void {
    for (const slot of SLOTS)
      writeWhole(this.path(position.step, slot), writeWeights(this.optimiser.read(slot)));
    writeWhole(this.pointer, JSON.stringify(position));

    const needed = SLOTS.map((slot) => this.path(position.step, slot));
    needed.push(this.pointer, this.path(position.best?.step ?? 0, 'weights'));
    for (const name of readdirSync(this.folder)) {
      if (!needed.includes(join(this.folder, name))) rmSync(join(this.folder, name));
    }
  }

  weightsAt(step: number): Weights {
    return readWeights(readFileSync(this.path(step, 'weights')));
  }

  private path(step: number, slot: string): string {
    return join(this.folder, `${step}-${slot}.safetensors`);
  }
}
