import { hash } from 'node:crypto';
import { join } from 'node:path';
import {
  CLASSIFIER_FORMAT,
  type ClassifierManifest,
  ModelDirectory,
  tokeniserFor,
} from '@coursepulse/inference';
import { type Design, exportClassifier } from '@coursepulse/networks';
import { device, type Run } from '@coursepulse/tensorflow';
import { rowsOf } from './batches.js';
import { calibrate } from './calibrate.js';
import { modelCard } from './card.js';
import { Learner } from './learner.js';
import { fit } from './loop.js';
import type { Request, Result } from './messages.js';
import { startOf } from './start.js';

/** Trains, exports and calibrates. */
export async function runJob({ job, checkpoints: folder }: Request, run: Run): Promise<Result> {
  const { name, architecture, precision, languages, threshold, settings } = job;
  run.report({ kind: 'note', text: `Training ${architecture} on ${device()}.` });
  const { view, weights, bert } = await startOf(job);
  const logits = job.outputs.flatMap(({ labels }) => labels).length;
  const design: Design = { architecture, bert, headSize: settings.headSize, logits };
  const learner = new Learner(job, design, weights);
  const tokenise = await tokeniserFor(view);
  // The job names its encoder by path. If another has taken its place, the old checkpoints must not be used.
  const checkpoints = join(folder, hash('sha256', JSON.stringify([view, bert])).slice(0, 16));
  await fit(learner, job, await rowsOf(job, tokenise, false), await rowsOf(job, tokenise, true), {
    ...run,
    checkpoints,
  });

  run.report({ kind: 'note', text: `Exporting ${precision} ONNX, and calibrating it.` });
  const network = { onnx: exportClassifier(design, learner.parameters.read(), precision), precision, view };
  const { outputs, heldOut } = await calibrate(job, network);
  const manifest: ClassifierManifest = {
    format: CLASSIFIER_FORMAT,
    name,
    precision,
    languages,
    threshold,
    outputs,
    design,
  };
  return { files: ModelDirectory.create(manifest, network, modelCard(job, design, heldOut)).files, heldOut };
}
