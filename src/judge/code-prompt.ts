/** The words with which a judge item is put to the model. */
import type { Assignment, Item, Level } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import { listOf } from '../core/text.js';
import { ADVICE_RULE } from './advice.js';
import { DATA_BLOCK_RULE, dataBlock } from './data-block.js';
import { renderFiles, type ShownFile } from './listing.js';

export function systemPrompt({ language, guidance }: Assignment['feedback']): string {
  return [
    "You are an experienced teaching assistant in a C course. You check a student's code against one rubric item at a time.",
    "Many submissions fall short, so check the code itself and assume nothing. Judge only what the item asks: a fault of another kind does not count against it, and any sound way of meeting it counts. The compiler's and the tests' results are facts.",
    DATA_BLOCK_RULE,
    [
      'Reply with one JSON object on one line, with these fields in this order:',
      '- "evidence": 1 to 3 lines of the student\'s code, each as {"file", "line", "quote"}. Look first for lines that go against the item. If there are none, quote lines that show it is met. Copy each quote exactly, without its line number.',
      '- "reason": for staff, in one or two sentences: what the quoted lines do, and then whether that is what the item asks.',
      '- "verdict": one of the item\'s verdicts, following from the reason.',
      `- "feedback": for the student, about this item alone, naming the function or variable concerned. If it is met, say in one sentence what was done well. If not, start with what is wrong, and hint at how to improve it without writing the fix. ${ADVICE_RULE(language)}`,
      '- "passages": the ids of the textbook passages that would help this student with this item, or [].',
    ].join('\n'),
    ...(guidance ? [`Guidance from the instructor: ${guidance}`] : []),
  ].join('\n\n');
}

export function assignmentPart({ title, outcomes }: Assignment, statement = ''): string {
  const aims =
    outcomes.length > 0 ? ['Learning outcomes:', ...outcomes.map((outcome) => `- ${outcome}`)].join('\n') : '';
  const body = [statement.trim() || title, aims].filter(Boolean).join('\n\n');
  return body && `# The assignment\n<assignment>\n${body}\n</assignment>`;
}

export function solutionPart({ solution }: Assignment): string {
  const code = [...solution].map(([path, source]) => `File ${path}\n${source.trimEnd()}`).join('\n\n');
  return `# The instructor's solution\nIt is one good answer among many. Never quote it or reveal it.\n<solution>\n${code}\n</solution>`;
}

export function workPart(files: readonly ShownFile[], facts: string, comments: boolean): string {
  const notes = [
    "# The student's work",
    ...(comments ? [] : ['Comments have been removed, so do not judge or mention them.']),
    ...(files.some(({ lines }) => lines.some((line) => line.isStarter))
      ? [
          "Lines marked (starter) were handed out. They are not the student's work, and show nothing in the student's favour.",
        ]
      : []),
  ];
  return `${notes.join('\n')}\n${dataBlock(`${renderFiles(files)}\n\n${facts}`)}`;
}

export function taskPart(item: Item<'judge'>): string {
  const examples = item.examples.map(({ code, verdict, why }) => {
    const shown = item.comments
      ? code
      : blankComments(code)
          .replace(/[ \t]+$/gm, '')
          .replace(/\n{3,}/g, '\n\n');
    return `<example>\n${shown.trim()}\n</example>\nThe instructor's verdict: ${verdict}.${why ? ` ${why}` : ''}`;
  });
  const needQuotes = item.levels.filter(({ credit }) => credit > 0).map(({ name }) => `"${name}"`);
  return [
    ...(examples.length > 0
      ? ["## Graded examples\nThese are not the student's code. Never quote them.", ...examples]
      : []),
    `## The rubric item\n${item.ask}`,
    `Verdicts:\n${item.levels.map((level) => `- "${level.name}"${meaningOf(level)}`).join('\n')}`,
    item.absence
      ? 'This item asks that something be absent. Where it is absent, "evidence" may be [].'
      : `A quote from the student's code is needed for ${listOf(needQuotes)}.`,
  ].join('\n\n');
}

const DEFAULT_MEANINGS = new Map([
  ['met', "The statement is true of the student's code."],
  ['unmet', "The statement is not true of the student's code."],
]);

function meaningOf({ name, when }: Level): string {
  const meaning = when ?? DEFAULT_MEANINGS.get(name);
  return meaning ? `: ${meaning}` : '';
}
