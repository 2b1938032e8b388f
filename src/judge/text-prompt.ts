/** The words with which a written answer is put to the model. The answer comes last, since a class shares all the rest. */
import type { Example, Level, WrittenTask } from '../assignment/assignment.js';
import { ADVICE_RULE } from './advice.js';
import { dataBlock, exampleBlock } from './data-block.js';
import type { Course, Question } from './question.js';
import { SURE_RULE } from './reply.js';
import { systemPrompt } from './system-prompt.js';

type Rank = 'best' | 'between' | 'worst';

export interface TextSubject extends Pick<WrittenTask, 'prompt' | 'question' | 'reference' | 'scoring'> {
  course: Partial<Course>;
  criteria: { name: string; ask: string; levels?: (Omit<Level, 'credit'> & { rank?: Rank })[] }[];
  examples: Example[];
  answer: string;
}

export function textPrompt(subject: TextSubject): Pick<Question, 'system' | 'material' | 'task'> {
  const block = dataBlock(subject.answer);
  if (subject.prompt !== undefined)
    return { system: subject.prompt, material: [...examplesParts(subject), block], task: '' };
  return {
    system: systemPrompt(subject.course, instructions(subject)),
    material: [questionPart(subject), criteriaPart(subject), ...examplesParts(subject)],
    task: `# The student's answer\n${block}`,
  };
}

function instructions({ criteria, scoring, course: { language = '' } }: TextSubject): string {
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

function questionPart({ question, reference }: TextSubject): string {
  const standard = reference
    ? `\n\n# The instructor's answer\nIt is one right answer among many, and the student need not match its words or its detail. It is secret, so never quote it.\n<reference>\n${reference.trim()}\n</reference>`
    : '';
  return `# The question\n${question?.trim()}${standard}`;
}

/** Left to a level's name alone, a model takes the middle one for any answer that could be put better. */
const MEANINGS: Record<Rank, string> = {
  best: 'The idea is there, however briefly or loosely it is put.',
  between: 'A necessary part of the idea is absent or wrong.',
  worst: 'The idea is absent or wrong.',
};

/** None where the instructor describes any level, since our words could contradict theirs. */
export function rankOf({ credit }: Level, levels: readonly Level[]): Rank | undefined {
  if (levels.some(({ when }) => when)) return undefined;
  if (levels.every((other) => other.credit <= credit)) return 'best';
  return levels.every((other) => other.credit >= credit) ? 'worst' : 'between';
}

function criteriaPart({ criteria }: TextSubject): string {
  const lines = criteria.flatMap(({ name, ask, levels = [] }) => [
    `- "${name}": ${ask}`,
    ...levels.map(
      ({ name: verdict, rank, when = rank && MEANINGS[rank] }) => `  - verdict "${verdict}"${when ? `: ${when}` : ''}`,
    ),
  ]);
  return `# The criteria\n${lines.join('\n')}`;
}

function examplesParts({ examples }: TextSubject): string[] {
  if (examples.length === 0) return [];
  const blocks = examples.map(({ text, verdict, criteria = {}, why }) => {
    const each = Object.entries(criteria).map(([name, given]) => `${name}: ${given}`);
    return exampleBlock(text, each.length > 0 ? `${verdict} (${each.join('; ')})` : verdict, why);
  });
  return [
    ["# Graded examples\nThese are not the student's answer, and are secret. Never quote them.", ...blocks].join(
      '\n\n',
    ),
  ];
}
