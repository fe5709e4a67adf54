import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import emoji from 'unicode-emoji-json';
import { tokeniserFor } from '@coursepulse/inference';
import { type Pretrained, stack, WORD_TABLE, writeWeights } from '@coursepulse/networks';
import { SUBJECT_ALIAS, SUBJECTS } from '@coursepulse/text';

/** The word table would otherwise be larger than the layers. A dropped word is read as shorter pieces. */
const VOCABULARY = 11_500;
const MIN_EMOJI_COUNT = 10;

interface WordPiece {
  normalizer: object;
  pre_tokenizer: object;
  added_tokens: { id: number; content: string }[];
  post_processor: { special_tokens: Record<string, { ids: number[] }> };
  model: { vocab: Record<string, number> };
}

/** BERT's tokenizer, but with links as one word, subjects as another, and emoji apart from their neighbours. */
function adapt(json: string): WordPiece {
  const tokenizer = JSON.parse(json) as WordPiece;
  const replace = (Regex: string, content: string): object => ({ type: 'Replace', pattern: { Regex }, content });
  const normalizers = [tokenizer.normalizer, replace('https?://\\S+', 'link'), replace(SUBJECTS, SUBJECT_ALIAS)];
  const apart = { type: 'Split', pattern: { Regex: '[\\p{So}\\p{Sk}]' }, behavior: 'Isolated', invert: false };
  return {
    ...tokenizer,
    normalizer: { type: 'Sequence', normalizers },
    pre_tokenizer: { type: 'Sequence', pretokenizers: [apart, tokenizer.pre_tokenizer] },
  };
}

/** The pieces that `texts` use most, with the short ones that can spell any other word. */
async function commonPieces(tokenizer: WordPiece, texts: string[]): Promise<[string, number][]> {
  const pieces = Object.entries(tokenizer.model.vocab);
  const counts = new Float64Array(pieces.length);
  const tokenise = await tokeniserFor({ tokenizer: JSON.stringify(tokenizer) });
  for (const windows of await tokenise(texts)) for (const id of windows.flat()) counts[id]!++;
  for (const [piece, id] of pieces) if (/^(?:##)?[!-~]{1,2}$|^\[[A-Z]+\]$/.test(piece)) counts[id] = 1e12;
  // BERT's ids rise as words get rarer, which settles ties and keeps common words that the texts happen to lack.
  const worth = ([piece, id]: [string, number]): number => counts[id]! + (/^[#a-z]+$/.test(piece) ? 4e4 / (id + 1) : 0);
  return pieces.sort((a, b) => worth(b) - worth(a)).slice(0, VOCABULARY).sort((a, b) => a[1] - b[1]);
}

/** Each emoji that is common in `texts`, with the ids of its name. */
async function commonEmoji(tokenizer: WordPiece, texts: string[]): Promise<[string, number[]][]> {
  const counts = new Map<string, number>();
  for (const symbol of texts.join('').match(/\p{So}/gu) ?? []) counts.set(symbol, (counts.get(symbol) ?? 0) + 1);
  const common = Object.entries(emoji)
    .map(([symbol, { name }]) => ({ symbol: symbol.replace('\uFE0F', ''), name }))
    .filter(({ symbol }) => (counts.get(symbol) ?? 0) >= MIN_EMOJI_COUNT && !(symbol in tokenizer.model.vocab));
  const tokenise = await tokeniserFor({ tokenizer: JSON.stringify(tokenizer) });
  const names = await tokenise(common.map(({ name }) => name.replace(/\b(?:face|with)\b/g, '')));
  return common.map(({ symbol }, i) => [symbol, names[i]![0]!.slice(1, -1)]);
}

/** Writes the first `layers` of an encoder, with a vocabulary fitted to `texts`, as a Hugging Face folder. */
export async function writeSmallEncoder(folder: string, parent: Pretrained, layers: number, texts: string[]): Promise<void> {
  const { width } = parent.config;
  const tokenizer = adapt(parent.tokenizer);
  const pieces = (await commonPieces(tokenizer, texts)).map(([piece, id]): [string, number[]] => [piece, [id]]);
  const tokens = [...pieces, ...(await commonEmoji(tokenizer, texts))];

  const table = parent.weights.get(WORD_TABLE)!.data;
  const meanOf = (ids: number[]): Float32Array =>
    new Float32Array(width).map((_, i) => ids.reduce((sum, id) => sum + table[id * width + i]!, 0) / ids.length);
  const weights = new Map(parent.weights).set(WORD_TABLE, {
    shape: [tokens.length, width],
    data: stack(tokens.map(([, ids]) => meanOf(ids))),
  });

  const vocab = (tokenizer.model.vocab = Object.fromEntries(tokens.map(([token], id) => [token, id])));
  for (const token of tokenizer.added_tokens) token.id = vocab[token.content]!;
  for (const [name, token] of Object.entries(tokenizer.post_processor.special_tokens)) token.ids = [vocab[name]!];
  writePretrained(folder, { config: { ...parent.config, layers }, weights, tokenizer: JSON.stringify(tokenizer) });
}

/** Writes an encoder as a Hugging Face folder. */
export function writePretrained(folder: string, { config: { width, feedForward, heads, layers, epsilon }, weights, tokenizer }: Pretrained): void {
  const config = {
    model_type: 'bert',
    hidden_act: 'gelu',
    hidden_size: width,
    intermediate_size: feedForward,
    num_attention_heads: heads,
    num_hidden_layers: layers,
    layer_norm_eps: epsilon,
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  writeFileSync(join(folder, 'tokenizer.json'), tokenizer);
  writeFileSync(join(folder, 'model.safetensors'), writeWeights(weights));
}
