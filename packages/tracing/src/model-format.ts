import { type Files, loadModel, ModelDirectory } from '@coursepulse/inference';
import { Catalogue, type Difficulties } from './catalogue.js';
import { type Network, TracingModel } from './model.js';
import { Recommender, type Recommending } from './recommender.js';

const FORMAT = 'tracing/1';

interface Manifest {
  format: typeof FORMAT;
  network?: Omit<Network, 'onnx'>;
}

interface Contents {
  difficulties: Difficulties;
  recommending: Recommending;
}

export function saveTracing(
  { network, ...contents }: Contents & { network?: Network },
  card: string,
): ModelDirectory {
  const manifest: Manifest = {
    format: FORMAT,
    network: network && { design: network.design, weight: network.weight },
  };
  const files: Files = { 'catalogue.json': Buffer.from(JSON.stringify(contents)) };
  if (network) files['model.onnx'] = Buffer.from(network.onnx);
  return ModelDirectory.of(manifest, files, card);
}

export function loadTracing(directory: ModelDirectory): TracingModel {
  const { network } = directory.manifest(FORMAT) as Manifest;
  const { difficulties, recommending } = JSON.parse(directory.file('catalogue.json').toString()) as Contents;
  const catalogue = new Catalogue(difficulties);
  return new TracingModel(
    `${network ? 'dkt' : 'elo'}-${directory.digest}`,
    catalogue,
    network && { ...network, onnx: directory.file('model.onnx') },
    new Recommender(catalogue, recommending),
  );
}

/** An `elo/1` file holds difficulties alone, so it recommends nothing. */
export function loadElo(file: Buffer): TracingModel {
  const { version, details, tensor } = loadModel<{ base: number; skills: string[]; exercises: string[] }>(
    'elo/1',
    file,
  );
  const [skills, exercises] = [tensor('skills', 'F32').data, tensor('exercises', 'F32').data];
  return new TracingModel(
    version,
    new Catalogue({
      base: details.base,
      skills: details.skills.map((name, i) => [name, skills[i]!]),
      exercises: details.exercises.map((id, i) => [id, exercises[i]!, 0, 1]),
    }),
  );
}
