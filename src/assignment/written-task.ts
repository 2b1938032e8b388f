import type { WrittenTask } from './assignment.js';
import type { Problem } from './problems.js';
import type { TextOrFile, WrittenTaskSpec } from './schema.js';

export function* checkWrittenTask({ prompt, question, rubric, scoring }: WrittenTaskSpec): Generator<Problem> {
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
