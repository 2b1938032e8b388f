/** Inputs that are small enough to trace by hand. They come from visible cases alone, since they go on paper. */
import { isUtf8 } from 'node:buffer';
import { type Assignment, type IoCase, type Item, isVisible, itemsOf } from '../assignment/assignment.js';
import { typedLines } from '../checks/dialogue.js';
import { variationsOf } from '../checks/variations.js';

export interface QuizInput {
  item: Item<'io'>;
  /** Its `stdin` is the input, and it has no steps. */
  ioCase: IoCase;
  /** What the course expects of this input, where it is a case's own. */
  expected: string;
}

const MOST = { characters: 40, lines: 6, variations: 24 };

function stdinOf({ stdin, steps, inputs, env }: IoCase): string | undefined {
  if (inputs.size > 0 || env || !isUtf8(stdin) || steps?.some(({ kind }) => kind === 'signal')) return undefined;
  return steps ? `${typedLines(steps.filter(({ kind }) => kind === 'send'))}\n` : String(stdin);
}

const isSmall = (text: string) =>
  text.length <= MOST.characters && text.split('\n').length <= MOST.lines && !/[^\n -~]/.test(text);

function inputsOf(item: Item<'io'>): QuizInput[] {
  const given = item.cases.flatMap((ioCase) => {
    const stdin = stdinOf(ioCase);
    return stdin === undefined ? [] : { ioCase, stdin };
  });
  const varied = [
    ...variationsOf(
      given.map(({ stdin }) => stdin),
      'close',
      '',
    ),
  ];
  const expectedOf = ({ stdout, steps = [] }: IoCase) =>
    [stdout, ...steps.map((step) => (step.kind === 'expect' ? step.text : ''))].join('\n');
  return [
    ...given.map((each) => ({ ...each, expected: expectedOf(each.ioCase) })),
    ...varied.flatMap(({ from, input }) =>
      given[from] ? { ioCase: given[from].ioCase, stdin: input, expected: '' } : [],
    ),
  ]
    .filter(({ ioCase, stdin }) => isSmall(stdin) && isSmall(ioCase.args.join(' ')))
    .slice(0, given.length + MOST.variations)
    .map(({ ioCase, stdin, expected }) => ({
      item,
      ioCase: { ...ioCase, stdin: Buffer.from(stdin), steps: undefined },
      expected,
    }));
}

export const quizInputs = (assignment: Assignment): QuizInput[] =>
  itemsOf(assignment).flatMap((item) => (item.kind === 'io' && isVisible(item) ? inputsOf(item) : []));
