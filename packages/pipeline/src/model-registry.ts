import { UserError } from '@coursepulse/core';
import { ForumModel } from '@coursepulse/curation';
import { Classifier, ModelDirectory } from '@coursepulse/inference';
import { SentimentLabeller, TAUGHT } from '@coursepulse/sentiment';
import { TopicModel } from '@coursepulse/topics';
import { loadElo, loadTracing } from '@coursepulse/tracing';
import {
  activations,
  fileOfActivation,
  loadModelFiles,
  notePublished,
  publishedModels,
  storeModelFiles,
  type Warehouse,
} from '@coursepulse/warehouse';
import { type Family, familyOf } from './model-history.js';
import { directoryOf } from './models.js';
import { owning } from './owner.js';

/** A model of one file travels as a directory that holds it under this name. */
const LONE_FILE = 'members.safetensors';
const LONE_FORMATS: Partial<Record<Family, string>> = { topic: 'topic/1', tracing: 'elo/1' };

export interface Model {
  family: Family;
  /** How its labels name it. */
  version: string;
  /** The digest with which that name ends. */
  id: string;
  directory: ModelDirectory;
  /** What an activation holds. */
  content: ModelDirectory | Buffer;
}

/** Loads a model as its worker would, so that one that would fail there is refused here. */
export function checkModel(directory: ModelDirectory): Promise<Model> {
  const { format } = JSON.parse(directory.file('manifest.json').toString()) as { format?: string };
  const model = (family: Family, version: string, content: Model['content'] = directory): Model => ({
    family,
    version,
    id: version.slice(-directory.digest.length),
    directory,
    content,
  });
  return owning(async (own) => {
    switch (format?.split('/')[0]) {
      case 'topic':
        return model(
          'topic',
          own(TopicModel.fromHead(directory.file(LONE_FILE), 1)).version,
          directory.file(LONE_FILE),
        );
      case 'elo':
        return model('tracing', loadElo(directory.file(LONE_FILE)).version, directory.file(LONE_FILE));
      case 'tracing':
        return model('tracing', loadTracing(directory).version);
      case 'forum':
        return model('post', new ForumModel(directory).version);
      case 'sentiment':
        own(
          await SentimentLabeller.open(own(Classifier.bundled(1)), {
            models: { review: directory },
            keywords: [],
          }),
        );
        return model('sentiment', `${TAUGHT}-${directory.digest}`);
      default:
        return model('topic', own(await TopicModel.fromDirectory(directory, 1)).version);
    }
  });
}

/** Copies a model into the store, from where any worker can load it, and leaves it inactive. */
export async function publish(warehouse: Warehouse, { id, family, directory }: Model): Promise<void> {
  await storeModelFiles(warehouse, id, directory.files);
  await notePublished(warehouse, id, family);
}

/** A model that was published or active, by its id or by a label's name for it. */
export async function findModel(warehouse: Warehouse, name: string): Promise<Model> {
  const id = /[0-9a-f]{12}/.exec(name.toLowerCase())?.[0];
  if ((await publishedModels(warehouse)).some(({ digest }) => digest === id))
    return checkModel(new ModelDirectory(await loadModelFiles(warehouse, id!), `${id} in the store`));

  const past = (await activations(warehouse)).find(({ model }) => model === id);
  const family = past && familyOf(past.task);
  if (!family)
    throw new UserError(
      `${name} is neither a model directory nor a model that \`coursepulse models\` lists.`,
    );
  if (family === 'keywords' || family === 'knowledge')
    throw new UserError(
      `${id} is not a trained model. Use \`coursepulse ${family}\`, or \`coursepulse models rollback ${family}\`.`,
    );
  const file = await fileOfActivation(warehouse, past);
  const directory =
    (await directoryOf(warehouse, file)) ??
    ModelDirectory.of(
      { format: LONE_FORMATS[family]! },
      { [LONE_FILE]: file },
      `# Model card: ${family}\n\nExported from a coursepulse store.\n`,
    );
  return checkModel(directory);
}
