/** The cause of a wrong line of output, where the line itself shows it. docs/measurements.md has the counts. */
import type { OutputFault } from '../../checks/output/expectation.js';

type Differs = Extract<OutputFault, { kind: 'output-differs' }>;

const NUMBER = /-?\d+(?:\.\d+)?/g;

/** What a line has that the expected one lacks. A lone surrogate from DC80 on stands for a byte. */
const STRAYS: [stray: string, cause: string][] = [
  [
    '\udcff',
    'The output has the byte \\xFF, which is what EOF becomes when it is printed as a character. getchar returns EOF when the input has ended: it is a signal, and no part of the text.',
  ],
  [
    '\0',
    "The output has the byte \\x00, which a terminal does not show. It is the '\\0' that marks the end of a string, or an element that holds 0, and is no part of the text.",
  ],
  [
    '\b',
    'The output has a backspace (\\b). On a terminal it moves the cursor back, but it takes nothing out of what was printed, and is itself one more character.',
  ],
  ['/n', 'The output has /n, which is two ordinary characters. The sign for a newline starts with a backslash.'],
];

/** As text, since a double would take two long numbers for the same. */
const withoutPadding = (number = '') => number.replace(/(?<=^-?)0+(?=\d)/, '').replace(/\.0*$|(?<=\.\d*[1-9])0+$/, '');

/** The lines hold the same numbers, written in another way. */
function ofNumbers(expected: string, got: string): string | undefined {
  const [wanted, printed] = [expected.match(NUMBER) ?? [], got.match(NUMBER) ?? []];
  if (expected.replace(NUMBER, '0') !== got.replace(NUMBER, '0')) return undefined;
  if (wanted.some((number, index) => withoutPadding(number) !== withoutPadding(printed[index]))) return undefined;
  const index = wanted.findIndex((number, each) => number !== printed[each]);
  const [right, own] = [wanted[index], printed[index]];
  if (!right || !own) return undefined;
  const [places, ownPlaces] = [right, own].map((number) => number.split('.')[1]?.length ?? 0);
  const how =
    places === ownPlaces
      ? 'The zeros in front count, and a format can say how wide a number is and what fills the space.'
      : 'The number of digits after the point counts, and a format can say how many there are.';
  return `You printed ${own} where ${right} is expected. That is the same number, written in another way. ${how}`;
}

export function causeOfDifference({ expected, got, slip, line }: Differs): string | undefined {
  const stray = STRAYS.find(([text]) => got?.includes(text) && !expected?.includes(text));
  if (stray) return stray[1];
  if (slip === 'final-newline')
    return 'A line ends only where your program prints a newline. A terminal makes it easy to miss that the last one is not there.';
  if (expected === null || got === null) return undefined;
  if (/[ \t]\n?$/.test(got) && got.trimEnd() === expected.trimEnd() && got.length > expected.length)
    return 'Your line has a space or a tab after its last character. That often comes from printing one after every value, though none belongs after the last.';
  if (slip) return undefined;
  if (line === 1 && /\p{L} \p{L}/u.test(got) && !/\p{L}/u.test(expected))
    return 'Your first line has words, and the expected one has none. All that your program prints is compared, so a prompt or a label counts too.';
  return ofNumbers(expected, got);
}
