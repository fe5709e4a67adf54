import { hash } from 'node:crypto';
import { UserError } from '@coursepulse/core';
import { readSafetensors, type Safetensors, type Tensor, writeSafetensors } from './safetensors.js';

export interface LoadedModel<Details> {
  /** Names these exact bytes. Every label carries it. */
  version: string;
  details: Details;
  tensor: Safetensors['tensor'];
}

export function modelVersion(name: string, file: Buffer): string {
  return `${name}-${hash('sha256', file).slice(0, 12)}`;
}

/** A model file is safetensors whose metadata holds a `format` (`name/number`) and JSON `details`. */
export function saveModel(format: string, details: object, tensors: Record<string, Tensor>): Buffer {
  return writeSafetensors(tensors, { format, details: JSON.stringify(details) });
}

export function loadModel<Details>(format: string, file: Buffer): LoadedModel<Details> {
  try {
    const { metadata, tensor } = readSafetensors(file);
    if (metadata.format !== format) throw new Error(`its format is ${metadata.format}`);
    const version = modelVersion(format.slice(0, format.indexOf('/')), file);
    return { version, details: JSON.parse(metadata.details ?? '') as Details, tensor };
  } catch (error) {
    throw new UserError(`Cannot read a ${format} model: ${(error as Error).message}.`);
  }
}
