/** The words with which a judge item is put to the model. */
import type { Example, Level } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import type { Files } from '../core/files.js';
import { ADVICE_RULE } from './advice.js';
import { dataBlock, exampleBlock } from './data-block.js';
import { renderFiles, type ShownFile } from './listing.js';
import type { Course, Question } from './question.js';
import { SURE_RULE } from './reply.js';
import { tellResults } from './results.js';
import { systemPrompt } from './system-prompt.js';

export interface CodeSubject {
  course: Course;
  solution?: Files<string>;
  files: Omit<ShownFile, 'path'>[];
  /** By the title of each check, the compiler's first. */
  results: [title: string | undefined, results: Parameters<typeof tellResults>[0]][];
  ask: string;
  levels: Omit<Level, 'credit'>[];
  examples: Example[];
  comments: boolean;
  absence: boolean;
}

export function codePrompt(subject: CodeSubject): Pick<Question, 'system' | 'material' | 'task' | 'brief'> {
  const solution = subject.solution ? solutionPart(subject.solution) : '';
  const task = taskPart(subject);
  return {
    system: systemPrompt(subject.course, instructions(subject.course.language)),
    material: [solution, workPart(subject, false)],
    task,
    brief: {
      material: [solution, workPart(subject, true)],
      task: `${task}\n\nMany submissions fall short. Quote the line that most goes against the item, if any does. Give feedback on this item alone: ${subject.ask}`,
    },
  };
}

export function resultsPart({ results }: CodeSubject, isBrief = false): string {
  const lines = results.map(([title, each]) =>
    title === undefined ? `Compiler: ${tellResults(each)}` : `Check "${title}": ${tellResults(each, isBrief)}`,
  );
  return lines.join('\n');
}

function instructions(language: string): string {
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

function solutionPart(solution: Files<string>): string {
  const code = [...solution].map(([path, source]) => `File ${path}\n${source.trimEnd()}`).join('\n\n');
  return `# The instructor's solution\nIt is one good answer among many. Never quote it or reveal it.\n<solution>\n${code}\n</solution>`;
}

function workPart(subject: CodeSubject, isBrief: boolean): string {
  const { files, comments } = subject;
  const notes = [
    "# The student's work",
    ...(comments ? [] : ['Comments have been removed, so do not judge or mention them.']),
    ...(files.some(({ lines }) => lines.some((line) => line.isStarter))
      ? [
          "Lines marked (starter) were handed out. They are not the student's work, and show nothing in the student's favour.",
        ]
      : []),
  ];
  return `${notes.join('\n')}\n${dataBlock(`${renderFiles(files, !isBrief)}\n\n${resultsPart(subject, isBrief)}`)}`;
}

function taskPart(item: CodeSubject): string {
  const examples = item.examples.map(({ text: code, verdict, why }) => {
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

function meaningOf({ name, when }: CodeSubject['levels'][number]): string {
  const meaning = when ?? DEFAULT_MEANINGS.get(name);
  return meaning ? `: ${meaning}` : '';
}
