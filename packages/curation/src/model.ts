import { ModelDirectory, readSafetensors, type Tensor, writeSafetensors } from '@coursepulse/inference';
import { type Belief, voiceOf } from './belief.js';
import { type Link, openChain, type TrainedChain } from './chain.js';
import type { Terms } from './features.js';
import { fuse, type Fusion } from './fusion.js';
import { type ByDimension, mapDimensions, type Voice } from './names.js';

const FORMAT = 'forum/1';
const FILE = 'members.safetensors';

/** Fuses the voices `local` and `second`. A dimension that it has no fusion for is left as it was. */
export type Stage = ByDimension<Fusion & { tilt: number }>;

export interface TrainedForum {
  name: string;
  /** The version of the encoder that a bundled model was calibrated to. */
  encoder?: string;
  chain: TrainedChain;
  /** The chain, with what was believed before it as the second voice. */
  stage: Stage;
  /** That result, with an endpoint's model as the second voice, if one was there in training. */
  endpoint?: { model: string; stage: Stage };
  /** Held-out posts were this sure or more, but for the share that may be referred. */
  referBelow: number;
}

type Manifest = Omit<TrainedForum, 'chain'> & { links: Omit<Link, 'weights'>[] };

export function fused(stage: Stage, local: Voice, second: Voice): Belief {
  return mapDimensions(stage, (fusion, name) => {
    const [own, other] = [local[name], second[name]];
    return (
      own &&
      other && {
        probabilities: fuse(fusion, { local: own, second: other }),
        prior: fusion.prior,
        tilt: fusion.tilt,
      }
    );
  });
}

export function saveForum(
  { chain: { vocabulary, links }, ...rest }: TrainedForum,
  card: string,
): ModelDirectory {
  const tensors: Record<string, Tensor> = {
    terms: { dtype: 'I32', shape: [vocabulary.terms.length], data: vocabulary.terms },
    idf: { dtype: 'U8', shape: [vocabulary.idf.length], data: vocabulary.idf },
  };
  const outlines = links.map(({ weights, ...outline }) => {
    const classes = outline.bias.length;
    tensors[outline.dimension] = { dtype: 'I8', shape: [weights.length / classes, classes], data: weights };
    return outline;
  });
  const manifest = { format: FORMAT, ...rest, links: outlines };
  return ModelDirectory.of(manifest, { [FILE]: writeSafetensors(tensors, {}) }, card);
}

/** A chain and its fusion, ready to use. */
export class ForumModel {
  readonly manifest: Manifest;
  readonly version: string;
  private readonly chain: (post: Terms) => Voice;

  constructor(directory: ModelDirectory) {
    this.manifest = directory.manifest(FORMAT) as Manifest;
    this.version = `${this.manifest.name}-${directory.digest}`;
    const { tensor } = readSafetensors(directory.file(FILE));
    this.chain = openChain({
      vocabulary: { terms: tensor('terms', 'I32').data, idf: tensor('idf', 'U8').data },
      links: this.manifest.links.map((link) => ({ ...link, weights: tensor(link.dimension, 'I8').data })),
    });
  }

  revise(before: Belief, post: Terms): Belief {
    return { ...before, ...fused(this.manifest.stage, this.chain(post), voiceOf(before)) };
  }
}
