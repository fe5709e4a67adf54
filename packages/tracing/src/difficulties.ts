import { loadModel, saveModel } from '@coursepulse/inference';

const FORMAT = 'elo/1';

/** How hard a course's skills and exercises are, in logits. Frozen, so one learner never affects another. */
export interface Difficulties {
  version: string;
  base: number;
  skills: Map<string, number>;
  exercises: Map<string, number>;
}

/** Knows nothing of the course: a new learner gets about two in three right, whatever the exercise. */
export const COLD_START: Difficulties = {
  version: 'elo-cold-start',
  base: -0.6,
  skills: new Map(),
  exercises: new Map(),
};

export function saveDifficulties({ base, skills, exercises }: Omit<Difficulties, 'version'>): Buffer {
  return saveModel(
    FORMAT,
    { base, skills: [...skills.keys()], exercises: [...exercises.keys()] },
    {
      skills: { dtype: 'F32', shape: [skills.size], data: Float32Array.from(skills.values()) },
      exercises: { dtype: 'F32', shape: [exercises.size], data: Float32Array.from(exercises.values()) },
    },
  );
}

export function loadDifficulties(file: Buffer): Difficulties {
  const { version, details, tensor } = loadModel<{ base: number; skills: string[]; exercises: string[] }>(
    FORMAT,
    file,
  );
  const read = (name: 'skills' | 'exercises'): Map<string, number> => {
    const { data } = tensor(name, 'F32');
    return new Map(details[name].map((id, i) => [id, data[i]!]));
  };
  return { version, base: details.base, skills: read('skills'), exercises: read('exercises') };
}
