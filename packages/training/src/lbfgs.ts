import { dot } from '@coursepulse/inference';

/** Returns the loss at `point` and writes its gradient. */
type Objective<Loss> = (point: Float64Array, gradient: Float64Array) => Loss;

/** Yields the arguments of each call to the objective, and is given the loss. */
type Descent = Generator<Parameters<Objective<number>>, Float64Array, number>;

const MEMORY = 8;
const MAX_ITERATIONS = 300;
const TOLERANCE = 1e-5;

interface Step {
  moved: Float64Array;
  gradientChange: Float64Array;
  curvature: number;
}

function addScaled(target: Float64Array, scale: number, other: Float64Array): Float64Array {
  for (let i = 0; i < target.length; i++) target[i]! += scale * other[i]!;
  return target;
}

/** The two-loop recursion: the gradient times an estimate of the inverse Hessian. */
function newtonStep(gradient: Float64Array, history: Step[]): Float64Array {
  const step = gradient.slice();
  const shares = history.toReversed().map(({ moved, gradientChange, curvature }) => {
    const share = dot(moved, step) / curvature;
    addScaled(step, -share, gradientChange);
    return share;
  });
  const last = history.at(-1);
  const scale = last
    ? last.curvature / dot(last.gradientChange, last.gradientChange)
    : 1 / Math.sqrt(dot(step, step));
  addScaled(step, scale - 1, step);
  for (const { moved, gradientChange, curvature } of history) {
    addScaled(step, shares.pop()! - dot(gradientChange, step) / curvature, moved);
  }
  return step;
}

function* descend(size: number): Descent {
  let point: Float64Array = new Float64Array(size);
  let gradient = new Float64Array(size);
  let loss = yield [point, gradient];
  const history: Step[] = [];

  for (let iteration = 0; iteration < MAX_ITERATIONS && dot(gradient, gradient) > 1e-20; iteration++) {
    const step = newtonStep(gradient, history);
    const slope = dot(step, gradient);
    const nextGradient = new Float64Array(size);
    let next: Float64Array;
    let nextLoss: number;
    for (let rate = 1; ; rate /= 2) {
      if (rate < 1e-10) return point;
      next = addScaled(point.slice(), -rate, step);
      nextLoss = yield [next, nextGradient];
      if (nextLoss <= loss - 1e-4 * rate * slope) break;
    }
    if (loss - nextLoss < TOLERANCE * loss) return next;

    const moved = addScaled(next.slice(), -1, point);
    const gradientChange = addScaled(nextGradient.slice(), -1, gradient);
    if (history.push({ moved, gradientChange, curvature: dot(moved, gradientChange) }) > MEMORY)
      history.shift();
    [point, gradient, loss] = [next, nextGradient, nextLoss];
  }
  return point;
}

/** Minimises a smooth convex function from the origin, by L-BFGS with a backtracking line search. */
export function minimise(objective: Objective<number>, size: number): Float64Array {
  const descent = descend(size);
  let step = descent.next();
  while (!step.done) step = descent.next(objective(...step.value));
  return step.value;
}

export async function minimiseAsync(
  objective: Objective<Promise<number>>,
  size: number,
): Promise<Float64Array> {
  const descent = descend(size);
  let step = descent.next();
  while (!step.done) step = descent.next(await objective(...step.value));
  return step.value;
}
