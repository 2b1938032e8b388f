import { distance } from 'fastest-levenshtein';
import type * as z from 'zod';
import { listOf } from '../core/text.js';

/** Keys and positions from the top of the rubric. */
export type Place = readonly PropertyKey[];

export interface Problem {
  place: Place;
  cause: string;
}

/** Thrown from deep in the loader, which knows the place but not the line. */
export class RubricProblem extends Error implements Problem {
  constructor(
    readonly place: Place,
    override readonly cause: string,
  ) {
    super(cause);
  }
}

/** Guesses only at a slip of the fingers, or at a longer or shorter form of a word. */
export function suggest(word: string, known: readonly string[]): string {
  const typed = word.toLowerCase();
  const letters = (text: string) => [...text].sort().join('');
  const [nearest] = known
    .map((name) => ({ name, plain: name.toLowerCase(), edits: distance(typed, name.toLowerCase()) }))
    .filter(({ plain, edits }) => {
      const shorter = Math.min(typed.length, plain.length);
      const isSwap = edits === 2 && letters(typed) === letters(plain);
      const isPart = shorter >= 4 && (typed.startsWith(plain) || plain.startsWith(typed));
      return edits <= Math.max(shorter > 1 ? 1 : 0, Math.floor(shorter / 3.5)) || isSwap || isPart;
    })
    .sort((a, b) => a.edits - b.edits);
  return nearest ? ` Did you mean "${nearest.name}"?` : '';
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of "key: value" lines',
  record: 'a set of "key: value" lines',
};

type Issue = z.core.$ZodIssue;

/** Validates, and words what is wrong for an instructor. */
export function validate<Schema extends z.ZodType>(schema: Schema, data: unknown) {
  // zod names the keys that it does not know, but only this hook sees which ones it would have known.
  const error = (issue: z.core.$ZodRawIssue) =>
    issue.code === 'unrecognized_keys' ? Object.keys((issue.inst as z.ZodObject).shape).join(' ') : undefined;
  const result = schema.safeParse(data, { error, reportInput: true });
  return { valid: result.data, problems: result.error?.issues.flatMap((issue) => explain(issue, [])) ?? [] };
}

function explain(issue: Issue, parent: Place): Problem[] {
  const place = [...parent, ...issue.path];
  const key = place.findLast((step) => typeof step === 'string');
  const subject = key ? `"${key}"` : 'the file';
  const say = (cause: string) => [{ place, cause }];

  if (issue.code === 'unrecognized_keys') {
    const known = issue.message.split(' ');
    return issue.keys.map((name) => ({
      place: [...place, name],
      cause: `unknown key "${name}".${suggest(name, known) || ` The keys here are ${listOf(known, known.length)}.`}`,
    }));
  }
  if (issue.input === undefined) return say(`${subject} is missing.`);
  switch (issue.code) {
    case 'invalid_type':
      return say(`${subject} must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${typeHint(issue)}.`);
    case 'invalid_key':
      return issue.issues.flatMap((inner) => explain(inner, place));
    case 'invalid_union': {
      if ('options' in issue && issue.options)
        return say(key && key in Object(issue.input) ? oneOf(subject, issue.options) : `${subject} is missing.`);
      // The alternative of the right type is the one that was meant.
      const meant = issue.errors.find((issues) => !issues.some(isWrongType));
      const types = issue.errors
        .flat()
        .flatMap((inner) => (isWrongType(inner) ? (TYPE_NAMES[inner.expected] ?? []) : []));
      return meant?.flatMap((inner) => explain(inner, place)) ?? say(`${subject} must be ${types.join(' or ')}.`);
    }
    case 'invalid_value':
      return say(issue.values.length > 1 ? oneOf(subject, issue.values) : `${subject} ${issue.message}.`);
    case 'too_small':
      if (issue.origin === 'array') return say(`${subject} must list at least ${issue.minimum}.`);
      if (issue.origin === 'string') break;
      return say(`${subject} must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`);
    case 'too_big':
      return say(`${subject} must be at most ${issue.maximum}.`);
  }
  return say(`${subject} ${issue.message}.`);
}

function isWrongType(issue: Issue): issue is z.core.$ZodIssueInvalidType {
  return issue.code === 'invalid_type' && issue.path.length === 0;
}

function typeHint({ expected, input }: z.core.$ZodIssueInvalidType): string {
  if (typeof input === 'string') return `, not "${input}"`;
  return expected === 'string' && typeof input === 'object'
    ? ' (put quotes around text that holds ": " or brackets)'
    : '';
}

function oneOf(subject: string, values: readonly unknown[]): string {
  return `${subject} must be one of ${values.slice(0, -1).join(', ')} or ${values.at(-1)}.`;
}
