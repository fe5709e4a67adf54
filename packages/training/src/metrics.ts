/** The mean F1 of the classes that occur in `truth`. */
export function macroF1(truth: readonly string[], predicted: readonly string[]): number {
  const scores = [...new Set(truth)].map((label) => {
    const hits = truth.filter((actual, i) => actual === label && predicted[i] === label).length;
    return (2 * hits) / [...truth, ...predicted].filter((other) => other === label).length;
  });
  return scores.reduce((sum, score) => sum + score, 0) / scores.length;
}
