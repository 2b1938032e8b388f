import { hash } from 'node:crypto';

export const sha256 = (content: string | Uint8Array): string => hash('sha256', content);

/** A hash of plain data, which may hold maps and bytes. */
export const hashOf = (data: unknown): string => sha256(JSON.stringify(withoutBytes(data)));

/** A replacer would come too late: JSON.stringify first has each Buffer list its every byte. */
function withoutBytes(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Uint8Array) return sha256(value);
  if (Array.isArray(value) || value instanceof Map) return [...value].map(withoutBytes);
  if ('toJSON' in value && typeof value.toJSON === 'function') return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutBytes(inner)]));
}
