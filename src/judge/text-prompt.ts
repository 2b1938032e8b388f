/** The words with which a written answer is put to the model. The answer comes last, since a class shares all the rest. */
import type { Level, WrittenTask } from '../assignment/assignment.js';
import { ADVICE_RULE } from './advice.js';
import { exampleBlock } from './data-block.js';
import { SURE_RULE } from './reply.js';

export function textInstructions({ criteria, scoring }: WrittenTask, language: string): string {
  const decisions = [
    ...(criteria.some(({ levels }) => !levels) ? ['"pass", true or false'] : []),
    ...(criteria.some(({ levels }) => levels) ? ['"verdict", one of those that the criterion lists'] : []),
  ];
  return [
    'Check the written answer against each criterion on its own, as a fair teacher would. Judge the meaning: an answer that is right in other words, in fewer words or by another route counts in full. Take nothing off for detail, terms or explanation that the criterion does not ask for. Forgive a slip of spelling or notation where the idea is clearly right, unless the criterion is about that. What is wrong or beside the point earns nothing. Reply in JSON:',
    `- criteria: for each, a "quote" of the student's few words that bear most on it, copied exactly from between the student-work tags; a "message" of one sentence to the student ("you") on whether that means what the criterion asks; and ${decisions.join(', or else ')}.`,
    ...(scoring === 'model'
      ? ['- pass: whether the answer as a whole is right.', '- score: from 0 to 1, how good it is as a whole.']
      : []),
    `- feedback: what is missing or wrong, with a hint, or "" if nothing is. Never give the right answer away, here or in a message. ${ADVICE_RULE(language)}`,
    SURE_RULE,
  ].join('\n');
}

export function questionPart({ question, reference }: WrittenTask): string {
  const standard = reference
    ? `\n\n# The instructor's answer\nIt is one right answer among many, and the student need not match its words or its detail. It is secret, so never quote it.\n<reference>\n${reference.trim()}\n</reference>`
    : '';
  return `# The question\n${question?.trim()}${standard}`;
}

export function criteriaPart({ criteria }: WrittenTask): string {
  const lines = criteria.flatMap(({ name, ask, levels = [] }) => [
    `- "${name}": ${ask}`,
    ...levels.map((level) => {
      const meaning = meaningOf(level, levels);
      return `  - verdict "${level.name}"${meaning ? `: ${meaning}` : ''}`;
    }),
  ]);
  return `# The criteria\n${lines.join('\n')}`;
}

/** Left to a level's name alone, a model takes the middle one for any answer that could be put better. */
function meaningOf({ credit, when }: Level, levels: readonly Level[]): string | undefined {
  // Ours could contradict the instructor's for another level.
  if (levels.some((level) => level.when)) return when;
  if (levels.every((other) => other.credit <= credit))
    return 'The idea is there, however briefly or loosely it is put.';
  if (levels.every((other) => other.credit >= credit)) return 'The idea is absent or wrong.';
  return 'A necessary part of the idea is absent or wrong.';
}

export function examplesParts({ examples = [] }: WrittenTask): string[] {
  if (examples.length === 0) return [];
  const blocks = examples.map(({ text, verdict, why }) => exampleBlock(text, verdict, why));
  return [
    ["# Graded examples\nThese are not the student's answer, and are secret. Never quote them.", ...blocks].join(
      '\n\n',
    ),
  ];
}
