export interface Text {
  text: string;
  language: string;
}

/** Runs a model once on each distinct text that is in one of its languages. The others get nothing. */
export async function onceEach<T>(
  texts: readonly Text[],
  languages: readonly string[],
  run: (distinct: string[]) => Promise<T[]>,
): Promise<(T | undefined)[]> {
  const readable = texts.map(({ text, language }) => (languages.includes(language) ? text : undefined));
  const distinct = [...new Set(readable)].filter((text) => text !== undefined);
  const results = new Map((await run(distinct)).map((result, i) => [distinct[i], result]));
  return readable.map((text) => results.get(text));
}
