/** Int8 codes with one scale for each row. */
export function quantiseRows(
  matrix: Float32Array,
  width: number,
  limit: number,
): { codes: Int8Array; scales: Float32Array } {
  const { abs, max, round } = Math;
  const codes = new Int8Array(matrix.length);
  const scales = new Float32Array(matrix.length / width);
  for (let row = 0, start = 0; row < scales.length; row++, start += width) {
    let largest = 1e-12;
    for (let i = start; i < start + width; i++) largest = max(largest, abs(matrix[i]!));
    scales[row] = largest / limit;
    for (let i = start; i < start + width; i++) codes[i] = round(matrix[i]! / scales[row]!);
  }
  return { codes, scales };
}

export function transpose<A extends Float32Array | Int8Array>(matrix: A, width: number): A {
  const result = matrix.slice() as A;
  const height = matrix.length / width;
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++)
      result[column * height + row] = matrix[row * width + column]!;
  }
  return result;
}

export function stack(parts: Float32Array[]): Float32Array {
  const result = new Float32Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (result.set(part, at), at + part.length), 0);
  return result;
}
