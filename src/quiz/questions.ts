/** The fair questions about one run: each takes a little tracing, and its answer stands nowhere to be read off. */
import type { Recording } from './recording.js';
import { numbersIn, type Outline, type Stop } from './stops.js';

type Asked =
  /** What it holds just before the line runs for the `visit`-th time. */
  | { form: 'variable'; visit: number; variable: string }
  | { form: 'expression' | 'comparison'; visit: number; expression: string }
  /** How often the line runs, which opens a loop's body. */
  | { form: 'passes' }
  /** What the first call returns. `line` is where the function starts. */
  | { form: 'result'; function: string }
  /** Which of these lines run. */
  | { form: 'branches'; lines: number[] };

export type Question = Asked & {
  file: string;
  line: number;
  stdin: string;
  args?: string[];
  answer: string;
  /** The lines to trace on the way to the answer. */
  steps: number;
  /** The value has only gone up or down by one at each visit. */
  isCounter?: true;
};

/** The same for questions about one run. */
export const inputKeyOf = ({ stdin, args }: Question): string => JSON.stringify([stdin, args]);

type Found = Asked & Pick<Question, 'file' | 'line' | 'answer' | 'steps' | 'isCounter'>;
type IsFair = (answer: number | undefined) => answer is number;

const FEWEST_STEPS = 2;
const LARGEST = 9999;
const MOST_BRANCHES = 6;

/** It could be the code of a character, or the end of the input. */
const mayBeCharacter = (value: number) => value === -1 || value === 10 || (value >= 32 && value < 127);

function isByHand(value: number | undefined, { usesCharacters }: Outline): value is number {
  if (value === undefined || (usesCharacters && mayBeCharacter(value))) return false;
  return Math.abs(value) <= 100 * LARGEST && /^-?\d+(\.\d\d?)?$/.test(String(value));
}

function aboutValues({ steps }: Recording, outline: Outline, isFair: IsFair): Found[] {
  const visits = new Map<Stop, number>();
  return steps.flatMap(({ stop: index, numbers }, done) => {
    const stop = outline.stops[index];
    if (!stop) return [];
    const visit = (visits.get(stop) ?? 0) + 1;
    visits.set(stop, visit);
    const { file, line } = stop;
    const ask = (text: string, asked: Asked, more: number): Found[] => {
      const answer = numbers[text];
      // Such a counter gives itself away.
      if (!isFair(answer) || (visit > 1 && (answer === visit || answer === visit - 1))) return [];
      const earlier = steps.slice(0, done).flatMap((step) => (step.stop === index ? (step.numbers[text] ?? []) : []));
      const isCounter = visit > 1 && earlier.every((value, at) => Math.abs(answer - value) === visit - 1 - at);
      return [{ ...asked, file, line, answer: String(answer), steps: done + more, ...(isCounter && { isCounter }) }];
    };
    return [
      ...stop.variables.flatMap((variable) => ask(variable, { form: 'variable', visit, variable }, 0)),
      ...stop.expressions
        .filter(
          ({ text, names }) =>
            Number.isInteger(numbers[text]) &&
            names.every((name) => Number.isInteger(numbers[name]) && isByHand(numbers[name], outline)),
        )
        .flatMap(({ text: expression, names, isComparison }): Found[] => {
          if (!isComparison) return ask(expression, { form: 'expression', visit, expression }, 1);
          // Of two numbers that were only read in, the input shows which is greater.
          const takesTracing = /[-+*/%]/.test(expression) || names.some((name) => stop.variables.includes(name));
          const answer = String(numbers[expression] !== 0);
          return takesTracing ? [{ form: 'comparison', visit, expression, file, line, answer, steps: done + 1 }] : [];
        }),
    ];
  });
}

function aboutTheWay({ steps }: Recording, { stops }: Outline, isFair: IsFair): Found[] {
  const timesOf = (stop: Stop) => steps.filter((step) => stops[step.stop] === stop).length;
  const isCalled = (stop: Stop) =>
    stops.some((other) => other.file === stop.file && other.function === stop.function && timesOf(other) > 0);
  const passes = stops.flatMap((stop): Found[] => {
    const { file, line } = stop;
    const answer = timesOf(stop);
    return stop.opensLoop && answer > 1 && isFair(answer)
      ? [{ form: 'passes', file, line, answer: String(answer), steps: steps.length }]
      : [];
  });
  const branches = [...new Set(stops.map(({ file }) => file))].flatMap((file): Found[] => {
    const all = stops
      .filter((stop) => stop.file === file && stop.opensBranch && isCalled(stop))
      .slice(0, MOST_BRANCHES);
    const [lines, taken] = [all, all.filter(timesOf)].map((some) => some.map(({ line }) => line)) as [
      number[],
      number[],
    ];
    return lines.length > 1 && taken.length < lines.length
      ? [
          {
            form: 'branches',
            file,
            line: lines[0] as number,
            lines,
            answer: taken.join(', ') || 'none',
            steps: steps.length,
          },
        ]
      : [];
  });
  return [...passes, ...branches];
}

export function questionsAbout(recording: Recording, outline: Outline): Question[] {
  const { ioCase, expected } = recording.input;
  // Without the right output, nothing shows that an answer is not in it.
  if (recording.output === undefined && !expected) return [];
  const [stdin, args] = [String(ioCase.stdin), ioCase.args.length > 0 ? ioCase.args : undefined];
  const written = new Set([...outline.numbers, ...numbersIn([stdin, args, expected, recording.output].join('\n'))]);
  const isFair = (answer: number | undefined): answer is number =>
    isByHand(answer, outline) && Math.abs(answer) <= LARGEST && !written.has(Math.abs(answer));
  const results = recording.calls.flatMap(({ result, to, from: _, ...place }): Found[] =>
    isFair(result) && outline.stops.some(({ file }) => file === place.file)
      ? [{ form: 'result', ...place, answer: String(result), steps: to }]
      : [],
  );
  return [
    // "The third time" and "the first call" need an order.
    ...(outline.hasOpenOrder ? [] : [...aboutValues(recording, outline, isFair), ...results]),
    ...(recording.isWhole ? aboutTheWay(recording, outline, isFair) : []),
  ]
    .filter(({ steps }) => steps >= FEWEST_STEPS)
    .map((found) => ({ ...found, stdin, args }));
}
