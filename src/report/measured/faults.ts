/** The words for every kind of fault. */

import type { Construct } from '../../assignment/assignment.js';
import type { Fault } from '../../checks/kinds.js';
import type { Stopped } from '../../checks/stopped.js';
import { type Block, prose } from '../../core/finding.js';
import { type Location, placeOf } from '../../core/measurement.js';
import type { RunFault } from '../../faults/fault.js';
import { explainDiagnostics, messageOf } from './compiler.js';
import { describeEnd } from './endings.js';
import { tellMostWork } from './growth.js';
import { LINT_FAULTS } from './lint.js';
import { listed, quoteSource, remark } from './listings.js';
import { OUTPUT_FAULTS, sideBySide } from './output.js';
import { describeRunFault } from './run-faults.js';
import { type Beside, sentences, type Told, type Words, wordsFor } from './words.js';

const CONSTRUCTS: Record<Construct, string> = {
  goto: 'goto',
  globals: 'a global variable',
  recursion: 'recursion',
  loops: 'a loop',
};
const STDERR = 'Its error messages (stderr)';
const PRINTED = 'Your code printed';

const FAULTS: Words<Exclude<Fault, RunFault>, Told, Beside> = {
  ...OUTPUT_FAULTS,
  ...LINT_FAULTS,
  'program-stopped': ({ end }, beside) => stopped('The program', end, beside),
  'test-stopped': ({ end }, beside) => stopped('The test', end, beside),
  'most-work': tellMostWork,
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
    `${placeOf(at)}: main is declared void, so the exit status can be any number. Write "int main", and end it with "return 0;".`,
  ],
  'main-without-return': ({ at }) => [
    `${placeOf(at)}: main ends without a return, so the exit status can be any number. End it with "return 0;".`,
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

  'case-does-not-compile': ['It does not compile.'],
  'fault-at-unknown-line': [
    'We found an error in your code, but could not tell on which line. That can happen if the program closes stderr.',
  ],
  'could-not-be-checked': ({ of, end }, beside) => [
    `Your code ${end.kind === 'exited' ? 'failed this test, or ended with the wrong exit status' : describeEnd(end).what}, so its use of ${of} could not be checked. Fix that first.`,
    ...remark(causeIn(beside)),
  ],

  'test-failed': ({ partlyPassed }, { message }) => [
    partlyPassed ? 'It passed in part.' : '',
    ...listed('The check says', message),
  ],
  'test-never-ended': ['', ...listed('The check says', { text: 'The tests stopped before this one ended.' })],
  'test-not-reported': [
    'It gave no result. The usual causes are a crash, a call of exit, and code that does not compile with the test.',
  ],
  'test-skipped': (_, { message }) => [
    'It was skipped with your code, and it runs with correct code.',
    ...listed('The check says', message),
  ],
  'run-failed': ({ end }) => [`The run ${describeEnd(end).what}.`],
  'report-cut-off': ({ end }) => [`The check of your code ${describeEnd(end).what}.`],

  'forbidden-name': ({ name, at }, beside) => breach(`${name} may not be used in this assignment`, at, beside),
  'forbidden-header': ({ name, at }, beside) => breach(`${name} may not be included in this assignment`, at, beside),
  'forbidden-construct': ({ construct, name, at }, beside) =>
    breach(`${CONSTRUCTS[construct]}${name ? ` (${name})` : ''} is not allowed here`, at, beside),
  'function-too-long': ({ name, lines, limit, at }, beside) =>
    breach(`${name} has ${lines} lines of code, and the limit is ${limit}`, at, beside),
  'nesting-too-deep': ({ name, depth, limit, at }, beside) =>
    breach(`${name} nests loops and conditions ${depth} deep, and the limit is ${limit}`, at, beside),
  'required-function-missing': ({ name }) => [
    `This assignment requires the function ${name}, which your code neither calls nor defines.`,
  ],
  'required-construct-missing': ({ construct }) => [
    `This assignment requires ${CONSTRUCTS[construct]}, and your code has none.`,
  ],
};

export function tellFault(fault: Fault, beside: Beside): Told {
  const told = wordsFor(FAULTS, fault, beside);
  if (told) return told;
  const { at, also = [] } = fault as RunFault;
  const others = new Map(also.map((place) => [placeOf(place), place]));
  if (at) others.delete(placeOf(at));
  return [
    describeRunFault(fault),
    ...(beside.traced ?? quoteSource(at, beside)),
    ...[...others.values()].slice(0, 3).flatMap((place) => quoteSource(place, beside)),
    ...remark(beside.why),
  ];
}

/** A sanitizer or valgrind found it. */
export const isRunFault = (fault: Fault): fault is RunFault => !Object.hasOwn(FAULTS, fault.kind);
export const isStopped = (fault: Fault): fault is Stopped =>
  fault.kind === 'program-stopped' || fault.kind === 'test-stopped';

export const inFull = ([brief, ...details]: Told): Block[] => [prose(brief), ...details];

const causeIn = (beside: Beside) => beside.cause && tellFault(beside.cause, beside)[0];

function breach(what: string, at: Location | undefined, beside: Beside): Told {
  return [`${at ? `${placeOf(at)}: ` : ''}${what}.`, ...quoteSource(at, beside)];
}

function stopped(subject: string, end: Stopped['end'], beside: Beside): Told {
  const { cause, stdout, stderr, traced = [], why } = beside;
  const { what, causes } =
    end.kind === 'by-sanitizer'
      ? { what: 'was stopped by the sanitizer, which checks it for faults while it runs' }
      : describeEnd(end);
  if (cause?.kind === 'leak') return [`${subject} ${what}. ${describeRunFault(cause)}`, ...remark(why)];
  const isLoopKnown = end.kind === 'timed-out' && traced.length > 0;
  const hasCrashed = end.kind === 'crashed' || end.kind === 'by-sanitizer';
  return [
    `${subject} ${what}.`,
    ...(cause ? inFull(tellFault(cause, beside)) : [...traced, ...remark(why ?? (!isLoopKnown && causes))]),
    ...listed(hasCrashed ? 'Before the crash it printed' : 'It printed', stdout),
    ...listed(STDERR, stderr),
  ];
}
