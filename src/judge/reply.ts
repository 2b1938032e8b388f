/** What every kind of reply needs. */
import * as z from 'zod';
import type { Level } from '../assignment/assignment.js';
import { InvalidReply } from './question.js';

export const SURE_RULE = '- sure: your confidence, 0 to 1.';

/** No grade rests on it, so one that is missing or out of range is only left out. */
export const Sure = z.number().min(0).max(1).optional().catch(undefined);

export function parseReply<Shape extends z.ZodType>(shape: Shape, reply: unknown): z.output<Shape> {
  const { data, error } = shape.safeParse(reply);
  if (!error) return data;
  throw new InvalidReply(
    error.issues
      .slice(0, 5)
      .map(({ path, message }) => `"${path.join('.')}": ${message}.`)
      .join(' '),
  );
}

export function findLevel(levels: readonly Level[], verdict: string): Level {
  const fold = (name: string) => name.trim().toLowerCase();
  const level = levels.find(({ name }) => name === verdict) ?? levels.find(({ name }) => fold(name) === fold(verdict));
  if (level) return level;
  throw new InvalidReply(`"verdict" must be one of ${JSON.stringify(levels.map(({ name }) => name))}.`);
}

/** The lowest level may carry credit too, and work that earns only that may have nothing to quote. */
export function needsEvidence(levels: readonly Level[], { credit }: Level): boolean {
  return credit === 1 || levels.some((other) => other.credit < credit);
}
