import * as z from 'zod';
import {
  count,
  file,
  innerPath,
  itemBase,
  type Level,
  levels,
  type TextOrFile,
  text,
  textOrFile,
  weight,
} from '../fields.js';
import type { ItemContext } from '../items.js';
import type { Problem } from '../problems.js';

/** The keys that a text item shares with `validateText`. */
export const WrittenTaskSpec = z.strictObject({
  section: z.union([count, text]).optional(),
  sections: count.optional(),
  prompt: z.union([z.string().regex(/\S/, 'must not be empty'), file]).optional(),
  question: z.union([text, file]).optional(),
  rubric: z.record(text, z.union([text, z.strictObject({ ask: text, weight, levels: levels.optional() })])).optional(),
  reference: textOrFile.optional(),
  scoring: z.enum(['criteria', 'model']).optional(),
  feedback: z.boolean().default(true),
});
type WrittenTaskSpec = z.output<typeof WrittenTaskSpec>;

export const schema = WrittenTaskSpec.extend({ ...itemBase, kind: z.literal('text'), file: innerPath });

export interface AnswerCriterion {
  name: string;
  ask: string;
  weight: number;
  levels?: Level[];
}

/** How a written answer is found and graded. It has either a `prompt` or a `question` with its criteria. */
export interface WrittenTask {
  section?: string | number;
  sections?: number;
  prompt?: string;
  question?: string;
  criteria: AnswerCriterion[];
  reference?: string;
  scoring: 'criteria' | 'model';
  feedback: boolean;
}

export function load(
  spec: z.output<typeof schema>,
  { place, files, statement }: ItemContext,
): WrittenTask & { file: string; statement?: string } {
  return { ...loadWrittenTask(spec, (path, key) => files.prose(path, [...place, key])), file: spec.file, statement };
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

export function loadWrittenTask(spec: WrittenTaskSpec, readFile: (path: string, key: string) => string): WrittenTask {
  const read = (content: TextOrFile | undefined, key: string) =>
    typeof content === 'object' ? readFile(content.file, key) : content;
  const hasOwnPrompt = spec.prompt !== undefined;
  return {
    section: spec.section,
    sections: spec.sections,
    prompt: read(spec.prompt, 'prompt'),
    question: read(spec.question, 'question'),
    criteria: Object.entries(spec.rubric ?? {}).map(([name, entry]) => ({
      name,
      ...(typeof entry === 'string' ? { ask: entry, weight: 1 } : entry),
    })),
    reference: hasOwnPrompt ? undefined : read(spec.reference, 'reference'),
    scoring: hasOwnPrompt ? 'model' : (spec.scoring ?? 'criteria'),
    feedback: spec.feedback,
  };
}
