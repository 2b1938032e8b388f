import * as z from 'zod';
import { problemWith, Verdicts } from '../criterion-verdicts.js';
import {
  count,
  type Example,
  file,
  fraction,
  innerPath,
  itemBase,
  levels,
  path,
  text,
  textOrFile,
  weight,
} from '../fields.js';
import type { ItemContext } from '../items.js';
import { type Problem, RubricProblem } from '../problems.js';
import type { Program } from '../program.js';

const criterion = z.strictObject({ ask: text, weight, levels: levels.optional() });

/** The keys that a text item shares with `validateText`. */
export const WrittenTaskSpec = z.strictObject({
  section: z.union([count, text]).optional(),
  sections: count.optional(),
  prompt: z.union([z.string().regex(/\S/, 'must not be empty'), file]).optional(),
  question: z.union([text, file]).optional(),
  rubric: z.record(text, z.union([text, criterion])).optional(),
  reference: textOrFile.optional(),
  scoring: z.enum(['criteria', 'model']).optional(),
  feedback: z.boolean().default(true),
});
type WrittenTaskSpec = z.output<typeof WrittenTaskSpec>;

const Verdict = z.enum(['right', 'partly right', 'wrong']);
type Verdict = z.output<typeof Verdict>;

export const verdictFor = (credit: number): Verdict => (credit === 1 ? 'right' : credit > 0 ? 'partly right' : 'wrong');

const example = z
  .strictObject({
    file: path,
    verdict: Verdict.optional(),
    credit: fraction.optional(),
    criteria: Verdicts.optional(),
    why: text.optional(),
  })
  .refine(({ verdict, credit }) => verdict !== undefined || credit !== undefined, 'needs a "verdict" or a "credit"')
  .refine(
    ({ verdict, credit }) => verdict === undefined || credit === undefined || verdict === verdictFor(credit),
    'has a "verdict" and a "credit" that disagree: 1 is "right", 0 is "wrong", and the rest is "partly right"',
  );

export const traits = { gradedBy: 'model', inherits: ['statement'] } as const;

export const schema = WrittenTaskSpec.extend({
  ...itemBase,
  kind: z.literal('text'),
  file: innerPath,
  examples: z.array(example).default([]),
});

export type WrittenTask = ReturnType<typeof loadWrittenTask>;
export type AnswerCriterion = { name: string } & z.output<typeof criterion>;

export function load(spec: z.output<typeof schema>, { place, files, statement }: ItemContext) {
  const task = loadWrittenTask(spec, (written, key) => files.prose(written, [...place, key]));
  const examples = spec.examples.map(
    (each, index): Example => ({
      text: files.prose(each.file, [...place, 'examples', index, 'file']),
      verdict: each.verdict ?? verdictFor(each.credit ?? 0),
      criteria: each.criteria,
      why: each.why,
    }),
  );
  for (const [index, { criteria }] of examples.entries()) {
    const cause = criteria && problemWith(criteria, task.criteria);
    if (cause) throw new RubricProblem([...place, 'examples', index, 'criteria'], cause);
  }
  const asks = [task.question ?? task.prompt ?? '', ...task.criteria.map(({ name, ask }) => `${name}: ${ask}`)];
  return { ...task, examples, asks, reads: [spec.file] as (string | Program)[], statement };
}

export function* problems({ prompt, question, rubric, scoring }: WrittenTaskSpec): Generator<Problem> {
  const entries = Object.values(rubric ?? {});
  if (prompt !== undefined) {
    if (question || rubric)
      yield { place: ['prompt'], cause: 'give either "prompt", or "question" and "rubric", and not both.' };
    if (scoring === 'criteria')
      yield { place: ['scoring'], cause: 'with your own "prompt", the score is the model\'s.' };
  } else if (!question || entries.length === 0) {
    yield { place: [], cause: 'a written answer needs either "prompt", or "question" and "rubric".' };
  } else if (entries.every((entry) => typeof entry !== 'string' && entry.weight === 0)) {
    yield { place: ['rubric'], cause: 'every criterion has weight 0.' };
  }
}

/** How a written answer is found and graded. It has either a `prompt` or a `question` with its criteria. */
export function loadWrittenTask(spec: WrittenTaskSpec, readFile: (path: string, key: string) => string) {
  const read = (key: 'prompt' | 'question' | 'reference', content = spec[key]) =>
    typeof content === 'object' ? readFile(content.file, key) : content;
  const criterionOf = ([name, entry]: [string, string | z.output<typeof criterion>]): AnswerCriterion =>
    typeof entry === 'string' ? { name, ask: entry, weight: 1 } : { name, ...entry };
  const hasOwnPrompt = spec.prompt !== undefined;
  return {
    section: spec.section,
    sections: spec.sections,
    prompt: read('prompt'),
    question: read('question'),
    criteria: Object.entries(spec.rubric ?? {}).map(criterionOf),
    examples: [] as Example[],
    reference: hasOwnPrompt ? undefined : read('reference'),
    scoring: hasOwnPrompt ? ('model' as const) : (spec.scoring ?? 'criteria'),
    feedback: spec.feedback,
  };
}
