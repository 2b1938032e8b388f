export function toUnitLength(vector: readonly number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** The mean of some directions, whatever their lengths, as a vector of length 1. */
export function meanDirection(vectors: readonly (readonly number[])[]): number[] {
  const sum: number[] = [];
  for (const vector of vectors) {
    toUnitLength(vector).forEach((value, axis) => {
      sum[axis] = (sum[axis] ?? 0) + value;
    });
  }
  return toUnitLength(sum);
}
