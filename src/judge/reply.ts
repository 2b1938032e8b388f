/** What every kind of reply needs. */
import type * as z from 'zod';
import type { Level } from '../assignment/assignment.js';
import { InvalidReply } from './question.js';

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
