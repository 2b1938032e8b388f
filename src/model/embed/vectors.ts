export type Weighted = readonly [vector: readonly number[], weight: number];

export function toUnitLength(vector: readonly number[]): number[] {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** The weighted mean of some directions, whatever their lengths, as a vector of length 1. */
export function blend(parts: readonly Weighted[]): number[] {
  const sum: number[] = [];
  for (const [vector, weight] of parts) {
    toUnitLength(vector).forEach((value, axis) => {
      sum[axis] = (sum[axis] ?? 0) + weight * value;
    });
  }
  return toUnitLength(sum);
}
