import { InvalidReply } from './question.js';

const LONGEST_REPLY = 200_000;
const MOST_STARTS = 200;

/** The one object with any of `keys`, out of whatever fence, reasoning or chatter surrounds it. */
export function findJson(reply: string, keys: readonly string[]): Record<string, unknown> {
  const whole = parseObject(reply);
  if (whole) return whole;
  const text = reply.slice(0, LONGEST_REPLY).replace(/^[\s\S]*?<\/think(ing)?>|<think(ing)?>[\s\S]*$/i, '');
  const found = new Map<string, Record<string, unknown>>();
  let end = 0;
  for (const { index } of [...text.matchAll(/\{\s*"/g)].slice(0, MOST_STARTS)) {
    if (index < end) continue;
    const candidate = balancedFrom(text.slice(index));
    const object = parseObject(candidate);
    if (!object) continue;
    end = index + candidate.length;
    if (keys.some((key) => key in object)) found.set(JSON.stringify(object), object);
  }
  const [only, another] = found.values();
  if (!only) throw new InvalidReply('It is not a valid JSON object with the fields that were asked for.');
  // One of them may be an echo of the student's text, and there is no telling which.
  if (another) throw new InvalidReply('It holds more than one JSON object.');
  return only;
}

function balancedFrom(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:\\.|[^"\\])*"|[{}]/g)) {
    if (token === '{') depth += 1;
    if (token === '}' && --depth === 0) return text.slice(0, index + 1);
  }
  return '';
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
