/** The words with which a judge item is put to the model. */
import type { Assignment, Item, Level } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import { ADVICE_RULE } from './advice.js';
import { dataBlock, exampleBlock } from './data-block.js';
import { renderFiles, type ShownFile } from './listing.js';
import { SURE_RULE } from './reply.js';

export function codeInstructions(language: string): string {
  return [
    'Check the code against one rubric item, assuming nothing. Other faults do not count, and any sound way of meeting it does. Test results are facts. Reply in JSON:',
    '- evidence: 1 to 3 lines (file, line, exact quote), first any that go against the item.',
    '- reason: briefly, what they do and whether that meets the item.',
    '- verdict: follows from the reason.',
    `- feedback: what is good, or else what is wrong and where, with a hint but no fix. ${ADVICE_RULE(language)}`,
    '- passages: ids of given passages that would help.',
    SURE_RULE,
  ].join('\n');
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

export function workPart(files: readonly ShownFile[], facts: string, comments: boolean, numbered = true): string {
  const notes = [
    "# The student's work",
    ...(comments ? [] : ['Comments have been removed, so do not judge or mention them.']),
    ...(files.some(({ lines }) => lines.some((line) => line.isStarter))
      ? [
          "Lines marked (starter) were handed out. They are not the student's work, and show nothing in the student's favour.",
        ]
      : []),
  ];
  return `${notes.join('\n')}\n${dataBlock(`${renderFiles(files, numbered)}\n\n${facts}`)}`;
}

export function taskPart(item: Item<'judge'>): string {
  const examples = item.examples.map(({ code, verdict, why }) => {
    const shown = item.comments
      ? code
      : blankComments(code)
          .replace(/[ \t]+$/gm, '')
          .replace(/\n{3,}/g, '\n\n');
    return exampleBlock(shown, verdict, why);
  });
  return [
    ...(examples.length > 0
      ? ["## Graded examples\nThese are not the student's code. Never quote them.", ...examples]
      : []),
    `## The rubric item\n${item.ask}`,
    `Verdicts:\n${item.levels.map((level) => `- "${level.name}"${meaningOf(level)}`).join('\n')}`,
    ...(item.absence ? ['This item asks that something be absent. Where it is absent, "evidence" may be [].'] : []),
  ].join('\n\n');
}

const DEFAULT_MEANINGS = new Map([
  ['met', 'It is true of the code.'],
  ['unmet', 'It is not.'],
]);

function meaningOf({ name, when }: Level): string {
  const meaning = when ?? DEFAULT_MEANINGS.get(name);
  return meaning ? `: ${meaning}` : '';
}
