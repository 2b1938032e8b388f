/** Inputs that are small enough to trace by hand. They come from visible cases alone, since they go on paper. */
import { isUtf8 } from 'node:buffer';
import { type Assignment, type IoCase, type Item, isVisible, itemsOf } from '../assignment/assignment.js';
import { typedLines } from '../checks/dialogue.js';
import { type Reach, variationsOf } from '../checks/variations.js';

export interface QuizInput {
  item: Item<'io'>;
  /** Its `stdin` is the input, and it has no steps. */
  ioCase: IoCase;
  /** What the course expects of this input, where it is a case's own. */
  expected: string;
  /** It strays so far from the cases that the statement may not allow it. */
  isBold: boolean;
}

const MOST = { characters: 40, lines: 6, variations: 12 };

function stdinOf({ stdin, steps, inputs, env }: IoCase): string | undefined {
  if (inputs.size > 0 || env || !isUtf8(stdin) || steps?.some(({ kind }) => kind === 'signal')) return undefined;
  return steps ? `${typedLines(steps.filter(({ kind }) => kind === 'send'))}\n` : String(stdin);
}

const isSmall = (text: string) =>
  text.length <= MOST.characters && text.split('\n').length <= MOST.lines && !/[^\n -~]/.test(text);

const expectedOf = ({ stdout, steps = [] }: IoCase) =>
  [stdout, ...steps.map((step) => (step.kind === 'expect' ? step.text : ''))].join('\n');

function inputsOf(item: Item<'io'>): QuizInput[] {
  const given = item.cases.flatMap((ioCase) => {
    const stdin = stdinOf(ioCase);
    return stdin === undefined ? [] : { ioCase, stdin };
  });
  const texts = given.map(({ stdin }) => stdin);
  const inputOf = (ioCase: IoCase, stdin: string, rest: Pick<QuizInput, 'expected' | 'isBold'>): QuizInput[] =>
    isSmall(stdin) && isSmall(ioCase.args.join(' '))
      ? [{ item, ioCase: { ...ioCase, stdin: Buffer.from(stdin), steps: undefined }, ...rest }]
      : [];
  const seen = new Set<string>();
  const varied = (reach: Reach) =>
    [...variationsOf(texts, reach, '')]
      .flatMap(({ from, input }) =>
        given[from] && !seen.has(input)
          ? inputOf(given[from].ioCase, input, { expected: '', isBold: reach === 'bold' })
          : [],
      )
      .slice(0, MOST.variations)
      .filter(({ ioCase }) => seen.add(String(ioCase.stdin)));
  return [
    ...given.flatMap(({ ioCase, stdin }) => inputOf(ioCase, stdin, { expected: expectedOf(ioCase), isBold: false })),
    ...varied('close'),
    ...varied('bold'),
  ];
}

export const quizInputs = (assignment: Assignment): QuizInput[] =>
  itemsOf(assignment).flatMap((item) => (item.kind === 'io' && isVisible(item) ? inputsOf(item) : []));
