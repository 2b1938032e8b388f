/** How release 0.2 told the fault of an io case or a unit test. */
import type { Fault } from '../../checks/kinds.js';
import type { Stopped } from '../../checks/stopped.js';
import { type Block, prose } from '../../core/finding.js';
import { placeOf } from '../../core/measurement.js';
import type { RunFault } from '../../faults/fault.js';
import { messageOf } from '../../report/measured/compiler.js';
import { describeEnd } from '../../report/measured/endings.js';
import { listed, quoteSource, remark } from '../../report/measured/listings.js';
import { OUTPUT_FAULTS, sideBySide } from '../../report/measured/output.js';
import { describeRunFault } from '../../report/measured/run-faults.js';
import { type Beside, sentences, type Told, type Words, wordsFor } from '../../report/measured/words.js';
import { explainDiagnostics } from './compiler.js';

const STDERR = 'Its error messages (stderr)';
const PRINTED = 'Your code printed';

const FAULTS: Partial<Words<Fault, Told, Beside>> = {
  ...OUTPUT_FAULTS,
  'program-stopped': ({ end }, beside) => stopped('The program', end, beside),
  'test-stopped': ({ end }, beside) => stopped('The test', end, beside),
  'file-not-written': ({ file }) => [`The program did not write the file ${file}.`],
  'output-rejected': ({ partlyRight }, shown) => [
    partlyRight ? 'The output is only partly right.' : 'The output is not right.',
    ...listed('The checker printed', shown.stdout),
    ...listed('Why', shown.message),
    ...sideBySide(shown),
  ],
  'wrong-exit-status': ({ status, expected, and }, beside) => {
    const [wrongOutput, ...details] = and ? tellFault(and, beside) : [];
    const meaning = !and && 'The exit status is the number that main returns, or that you pass to exit.';
    return [
      sentences(`The program ended with exit status ${status}, where ${expected} was expected.`, wrongOutput),
      ...remark(causeIn(beside) ?? meaning),
      ...details,
      ...listed(STDERR, beside.stderr),
    ];
  },
  'void-main': ({ at }) => [
    `${placeOf(at)} says "void main", so the exit status can be any number. Write "int main", and end it with "return 0;".`,
  ],
  'main-without-return': ({ at }) => [
    `main (${placeOf(at)}) ends without a return, so the exit status can be any number. End it with "return 0;".`,
  ],

  'assertion-false': ({ condition, place }, { stdout }) => [
    `This check was false: ${condition} (${place}).`,
    ...listed(PRINTED, stdout),
  ],
  'check-failed': ({ message }, shown) => [
    message || 'A check failed.',
    ...listed('The test says', shown.message),
    ...listed(PRINTED, shown.stdout),
  ],
  'exited-during-test': ({ status }, { stdout, stderr }) => [
    `The test never reached its end: your code ended the whole program, with exit status ${status}. A function should return to its caller.`,
    ...listed(PRINTED, stdout),
    ...listed(STDERR, stderr),
  ],
  'test-not-run': (_, { stdout, stderr }) => [
    'With your code, the tests ended without running this one to the end.',
    ...listed(PRINTED, stdout),
    ...listed(STDERR, stderr),
  ],
  'not-defined': ({ name }) => [
    `It needs ${name}, which your code does not define. ${name.includes('(') ? 'Check the spelling, the parameters, and the class or namespace.' : 'Check the spelling, and that it is not static.'}`,
  ],
  'file-does-not-compile': ({ file }, beside) => [
    `It does not compile with your ${file}.`,
    ...(beside.cause?.kind === 'error' ? explainDiagnostics([beside.cause], beside) : []),
  ],
  'test-does-not-compile': (error) => [
    `It does not compile with your code (${messageOf(error)}). Compare your file names and declarations with those in the assignment.`,
  ],
  error: (error, beside) => [
    'Your code does not compile, so the functions in that file are missing.',
    ...explainDiagnostics([error], beside),
  ],
  warning: (warning, beside) => ['The compiler gave a warning.', ...explainDiagnostics([warning], beside)],
};

export function tellFault(fault: Fault, beside: Beside): Told {
  const told = wordsFor(FAULTS as Words<Fault, Told, Beside>, fault, beside);
  if (told) return told;
  const { at, also = [] } = fault as RunFault;
  const places = new Map([at ?? [], also].flat().map((place) => [placeOf(place), place]));
  return [describe(fault), ...[...places.values()].slice(0, 4).flatMap((place) => quoteSource(place, beside))];
}

const describe = (fault: Fault) => describeRunFault(fault).replace(/\b1 byte\b/, '1 bytes');

const inFull = ([brief, ...details]: Told): Block[] => [prose(brief), ...details];

const causeIn = (beside: Beside) => beside.cause && tellFault(beside.cause, beside)[0];

function stopped(subject: string, end: Stopped['end'], beside: Beside): Told {
  const { cause, stdout, stderr } = beside;
  const { what, causes } =
    end.kind === 'by-sanitizer'
      ? { what: 'was stopped by the sanitizer, which checks it for faults while it runs' }
      : describeEnd(end);
  if (cause?.kind === 'leak') return [`${subject} ${what}. ${describe(cause)}`];
  const hasCrashed = end.kind === 'crashed' || end.kind === 'by-sanitizer';
  return [
    `${subject} ${what}.`,
    ...(cause ? inFull(tellFault(cause, beside)) : remark(causes)),
    ...listed(hasCrashed ? 'Before the crash it printed' : 'It printed', stdout),
    ...listed(STDERR, stderr),
  ];
}
