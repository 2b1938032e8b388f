import { createHash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** A hash of plain data, which may hold maps and bytes. */
export function hashOf(data: unknown): string {
  return sha256(
    JSON.stringify(data, function (this: Record<string, unknown>, key, value: unknown) {
      // A Buffer has already been through its toJSON when it arrives as `value`.
      const original = this[key];
      if (original instanceof Uint8Array) return sha256(original);
      return value instanceof Map ? [...value] : value;
    }),
  );
}
