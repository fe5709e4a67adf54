/** Makes "Labs" and "labs" one label, spelt as in `known` or else as it first appears. */
export function oneSpelling(known: readonly string[] = []): (label: string) => string {
  const spellings = new Map(known.map((label) => [label.toLowerCase(), label]));
  return (label) => {
    const key = label.toLowerCase();
    if (!spellings.has(key)) spellings.set(key, label);
    return spellings.get(key)!;
  };
}
