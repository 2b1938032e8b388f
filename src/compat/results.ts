/**
 * What release 58571eb told a model of a measured item and of the build. Its verdicts are found by a hash of that text,
 * so not one character here may change, and nothing here may use a live sentence.
 */
import type { Item } from '../assignment/assignment.js';
import type { Moment } from '../checks/dialogue.js';
import type { Fault, Headline, StandIn } from '../checks/kinds.js';
import type { Stream } from '../checks/output/expectation.js';
import type { Shown } from '../checks/shown.js';
import type { Graded } from '../core/finding.js';
import { failedCases, faultsOfItem, type Location, type Measurement, unpack } from '../core/measurement.js';
import type { Listed, Notice } from '../core/notice.js';
import type { Memory, RunFault } from '../faults/fault.js';
import type { Diagnostic } from '../toolchain/diagnostics.js';
import type { RunEnd } from '../toolchain/endings.js';

/** A kind that the release did not have has no entry, and no verdict to find. */
type Frozen<Typed extends { kind: string }> = {
  [Kind in Typed['kind']]?: string | ((found: Typed & { kind: Kind }, measured: Measurement) => string);
};

function textOf<Typed extends { kind: string }>(
  table: Frozen<Typed>,
  found: { kind: string },
  measured?: Measurement,
): string {
  const entry: unknown = table[found.kind as Typed['kind']];
  return typeof entry === 'function' ? entry(found, measured) : String(entry ?? '');
}

const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const shorten = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}…` : text);
const percent = (fraction: number) => `${Math.floor(fraction * 1000 + 1e-6) / 10}%`;
const quoted = (text: string | null) => (text === null ? 'nothing' : JSON.stringify(text));
const more = (lines = 0) => (lines > 0 ? `\n… ${plural(lines, 'more line')}` : '');
const place = ({ file, line }: Location) => `${file}:${line}`;
const where = (at?: Location) => (at ? ` at ${place(at)}` : '');
const lead = (at?: Location) => (at ? `${place(at)}: ` : '');

function listOf(names: readonly string[], most: number, count = names.length): string {
  const shown = count > most ? [...names.slice(0, most), `${count - most} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

const SIGNALS: Record<string, string> = {
  SIGSEGV: 'crashed with a segmentation fault',
  SIGBUS: 'crashed with a bus error',
  SIGFPE: 'crashed with an arithmetic error',
  SIGABRT: 'aborted',
  SIGKILL: 'was killed',
};
const ENDS: Frozen<RunEnd | { kind: 'by-sanitizer' }> = {
  exited: ({ status }) => `ended with exit status ${status}`,
  crashed: ({ signal }) => `${SIGNALS[signal] ?? 'was stopped by a signal'} (${signal})`,
  'still-waiting-for-input': 'was still waiting for input when it should have ended',
  'timed-out': ({ wasWaiting, seconds }) =>
    `timed out: it was still ${wasWaiting ? 'waiting' : 'running'} after the time limit of ${plural(seconds, 'second')}`,
  'used-too-much-memory': ({ megabytes }) => `used more than the memory limit of ${megabytes} MB`,
  'printed-too-much': ({ megabytes }) => `wrote more than the output limit of ${megabytes} MB`,
  'by-sanitizer': 'was stopped by the sanitizer, which checks it for faults while it runs',
};

const WAITS = {
  lock: 'for a lock',
  condition: 'on a condition variable',
  semaphore: 'on a semaphore',
  barrier: 'at a barrier',
  thread: 'for another thread to end',
  call: 'in a call',
};
const MISUSES = {
  'unlock-not-held': 'unlocked a mutex that this thread did not hold',
  'lock-held': 'locked a mutex that this thread already held',
  'destroy-held': 'destroyed a mutex that was still locked',
  invalid: 'used a mutex that was never initialised, or was already destroyed',
  'read-while-written': 'used a lock for reading while it was held for writing',
  other: 'misused a thread or a lock',
};
const memory = ({ variable, onHeap, allocatedAt }: Memory, unknown = 'an array') =>
  variable ? `\`${variable}\`` : onHeap ? `the block allocated${where(allocatedAt) || ' for it'}` : unknown;

const RUN_FAULTS: Frozen<RunFault> = {
  'null-pointer': 'used a NULL pointer',
  'bad-pointer':
    'used a pointer that points at no valid memory: it may be uninitialised, or an index may be far out of range',
  'stack-overflow': 'ran out of stack space, through recursion that never ends or a very large local array',
  'division-by-zero': 'divided by zero',
  'missing-return': 'reached the end of a function without returning a value',
  'double-free': 'freed the same memory twice',
  'bad-free': 'called free on a pointer that did not come from malloc',
  'mismatched-free':
    'released memory in the wrong way: new goes with delete, new[] with delete[], and malloc with free',
  'overlapping-copy': 'copied between a source and a destination that overlap',
  uninitialised: 'used a value that was never initialised',
  aborted: 'stopped itself, by a failed assert or a call of abort',
  terminated: 'was ended by std::terminate. The usual cause is a std::thread that is destroyed before it is joined',
  'unexplained-crash': 'crashed',
  leak: ({ bytes }) => `allocated memory that is never freed (a leak of ${bytes ?? 'some'} bytes)`,
  'use-after-free': ({ access, freedAt }) => `${access} memory that was already freed${where(freedAt)}`,
  'use-after-return': (fault) => `${fault.access} ${memory(fault)} after its function had returned`,
  'use-after-scope': (fault) => `${fault.access} ${memory(fault)} after its block had ended`,
  'out-of-bounds': ({ access, side, bytes, ...rest }) =>
    `${access} ${side === 'before' ? 'before the start' : 'past the end'} of ${memory(rest)}${bytes === undefined ? '' : `, which has ${bytes} bytes`}`,
  'index-out-of-bounds': ({ access, index, length, variable }) =>
    `${access} ${plural(index < 0 ? -index : index - length + 1, 'element')} ${index < 0 ? 'before' : 'past'} ${memory({ variable })}, which has ${length} (index ${index}; the last is ${length - 1})`,
  overflow: ({ expression, type }) => `computed ${expression}, which overflows the type ${type}`,
  'bad-array-size': ({ size }) => `declared an array of ${size} elements`,
  'uncaught-exception': ({ type, message }) =>
    `threw an exception that nothing caught (${type}${message ? `: ${message}` : ''})`,
  'undefined-behaviour': ({ message }) => `did something that C leaves undefined: ${message}`,
  'memory-misuse': ({ message }) => `misused memory (${message})`,
  'lock-misuse': ({ misuse }) => MISUSES[misuse],
  'data-race': ({ access, otherAccess, also, ...rest }) =>
    `${access} ${memory(rest, 'a shared variable')} while another thread ${otherAccess} it${where(also?.[0])}. That is a data race: hold the same lock in both places, or join the thread first`,
  'lock-order-inversion': ({ also = [] }) =>
    `took a lock while it held another, and ${also.length > 0 ? `at ${[...new Set(also.map(place))].join(' and ')}` : 'elsewhere'} it took them in the opposite order. Threads that do so at the same moment wait for each other for ever, which is a deadlock. Take locks in one order everywhere`,
  stuck: ({ waitsFor, othersWaitFor: waits, deadlock, also = [] }) => {
    const list = listOf([...new Set(waits.map((wait, index) => WAITS[wait] + where(also[index])))], 4);
    const others = list && ` ${plural(waits.length, 'other thread')} waited too, ${list}.`;
    return `waited ${WAITS[waitsFor]} and never went on.${others} ${deadlock ? 'No thread could go on, which is a deadlock' : 'The time ran out'}`;
  },
};

const SLIPS: Record<string, string> = {
  none: '',
  'final-newline': ' Only the newline at the very end is missing.',
  spacing: ' Only the spacing differs.',
  'letter-case': ' Only the letter case differs.',
  'spacing-and-letter-case': ' Only spacing and letter case differ.',
  'line-order': ' The lines are right, but in another order.',
  'extra-prompt':
    ' It ends as expected, but has extra text before that, such as a prompt. Print only what the assignment asks for.',
};
const CONSTRUCTS = { goto: 'goto', globals: 'a global variable', recursion: 'recursion', loops: 'a loop' };
const moment = (when: Moment) =>
  'afterTyping' in when
    ? `After ${quoted(when.afterTyping)} was typed,`
    : 'atStart' in when
      ? 'At the start,'
      : 'After the input ended,';
const stream = ({ when, file, onStderr }: Stream) =>
  when ? `${moment(when)} the output` : file ? `The file ${file}` : onStderr ? 'Standard error' : 'The output';
const exitedEarly = (status: number) =>
  `The test never reached its end: your code ended the whole program, with exit status ${status}. A function should return to its caller.`;

const UNEXPLAINED: Frozen<NonNullable<Diagnostic['cause']>> = {
  'no-source': ({ file }) => `there is no ${file} file to compile`,
  'not-made': ({ file }) => `the build ended without making ${file}`,
  'build-failed': 'the build failed',
  'compiler-out-of-time-or-memory':
    'the compiler ran out of time or memory. Look for an #include of something that is not a header, or a huge array or macro',
};

const FAULTS: Frozen<Fault> = {
  'program-stopped': ({ end }) => `The program ${textOf(ENDS, end)}.`,
  // The release did not see a course's sanitizer under a test, but only the status that it left.
  'test-stopped': ({ end }) =>
    end.kind !== 'by-sanitizer' ? `The test ${textOf(ENDS, end)}.` : end.forLeak ? 'A check failed.' : exitedEarly(1),
  'output-empty': (fault) => `${stream(fault)} is empty.`,
  'output-wrong': (fault) => `${stream(fault)} is not as expected.`,
  'output-unlike-pattern': (fault) => `${stream(fault)} does not have the expected form.`,
  'output-differs': (fault) => `${stream(fault)} differs at line ${fault.line}.${SLIPS[fault.slip ?? 'none']}`,
  'output-rejected': ({ partlyRight }) => `The output is ${partlyRight ? 'only partly' : 'not'} right.`,
  'file-not-written': ({ file }) => `The program did not write the file ${file}.`,
  'wrong-exit-status': ({ status, expected, and }) =>
    `The program ended with exit status ${status}, where ${expected} was expected.${and ? ` ${sentenceOf(and)}` : ''}`,
  'ended-without-waiting-for-input': ({ when }) =>
    `${moment(when)} the program should have waited for input, but it ended.`,
  'not-printed': ({ when, ended, slip }) =>
    `${moment(when)} the program ${ended ? 'ended' : 'waited for input'} without printing what was expected.${SLIPS[slip ?? 'none']}`,
  'assertion-false': ({ condition, place }) => `This check was false: ${condition} (${place}).`,
  'check-failed': ({ message }) => message || 'A check failed.',
  'exited-during-test': ({ status }) => exitedEarly(status),
  'not-defined': ({ name }) =>
    `It needs ${name}, which your code does not define. Check the spelling, ${name.includes('(') ? 'the parameters, and the class or namespace' : 'and that it is not static'}.`,
  'file-does-not-compile': ({ file }) => `It does not compile with your ${file}.`,
  'test-does-not-compile': ({ message, cause }) =>
    `It does not compile with your code (${message || textOf(UNEXPLAINED, Object(cause))}). Compare your file names and declarations with those in the assignment.`,
  'case-does-not-compile': 'It does not compile.',
  'fault-at-unknown-line': 'The checker found a fault, but its report was lost.',
  'could-not-be-checked': ({ of, end }) =>
    `The run ${end.kind === 'exited' ? 'did not reach its proper end' : textOf(ENDS, end)}, so its use of ${of} could not be checked.`,
  'test-failed': ({ partlyPassed }) => (partlyPassed ? 'It passed in part.' : ''),
  'run-failed': ({ end }) => `The run ${textOf(ENDS, end)}.`,
  'forbidden-name': ({ at, name }) => `${lead(at)}${name} may not be used in this assignment.`,
  'forbidden-header': ({ at, name }) => `${lead(at)}${name} may not be included in this assignment.`,
  'forbidden-construct': ({ at, construct, name }) =>
    `${lead(at)}${CONSTRUCTS[construct]}${name ? ` (${name})` : ''} is not allowed here.`,
  'function-too-long': ({ at, name, lines, limit }) =>
    `${lead(at)}${name} has ${lines} lines of code, and the limit is ${limit}.`,
  'nesting-too-deep': ({ at, name, depth, limit }) =>
    `${lead(at)}${name} nests loops and conditions ${depth} deep, and the limit is ${limit}.`,
  'required-function-missing': ({ name }) =>
    `This assignment requires the function ${name}, which your code neither calls nor defines.`,
  'required-construct-missing': ({ construct }) =>
    `This assignment requires ${CONSTRUCTS[construct]}, and your code has none.`,
};

/** What followed the sentence and the input. */
const AFTERWORDS: Frozen<Fault> = {
  'output-differs': ({ expected, got }) => `Expected ${quoted(expected)}, got ${quoted(got)}.`,
  'wrong-exit-status': ({ and }) => (and ? textOf(AFTERWORDS, and) : ''),
  'not-printed': ({ expected }) => `Expected ${quoted(expected)}.`,
  'check-failed': ({ detail }) => detail,
  'test-failed': ({ text, moreLines }) => text + more(moreLines),
  'test-never-ended': 'The tests stopped before this one ended.',
};

function sentenceOf(fault: Fault): string {
  const phrase = textOf(RUN_FAULTS, fault);
  const { at } = fault as RunFault;
  return phrase ? `${at ? `At ${place(at)} your` : 'Your'} code ${phrase}.` : textOf(FAULTS, fault);
}

const NOUNS = { cases: 'case', tests: 'test', memory: 'memory check', threads: 'thread check' };
const NOT_DONE = {
  cases: 'these cases could not run',
  tests: 'these tests could not run',
  memory: 'its use of memory could not be checked',
  threads: 'its use of threads could not be checked',
  rule: 'this rule could not be checked',
  probe: 'no input could be tried',
  script: 'this check could not run',
};
const passedOf = (measured: Measurement, noun: string) =>
  `${measured.cases.length - failedCases(measured).length} of ${plural(measured.cases.length, noun)}`;

/** `count` includes those that were not kept. */
function diagnostics(faults: Measurement['faults'], count: number): string {
  const each = faults.map(
    ({ at, kind, values }) =>
      `${lead(at)}${kind}: ${shorten(String(values.message || textOf(UNEXPLAINED, Object(values.cause))), 300)}`,
  );
  const lines = each.join('\n').replace(/\n$/, '').split('\n');
  const shown = lines.slice(0, 6).map((line) => shorten(line, 400));
  return shown.join('\n') + more(lines.length - 6 + count - faults.length);
}

const HEADLINES: Frozen<Headline> = {
  'cases-run': ({ of }, measured) => `${passedOf(measured, NOUNS[of])} passed.`,
  build: ({ errors, warnings }, { faults }) =>
    faults.length === 0
      ? 'It compiles without warnings.'
      : `${errors > 0 ? 'It does not compile:' : 'It compiles, with warnings:'}\n${diagnostics(faults, errors + warnings)}`,
  compilation: ({ command, errors, warnings, warningsForbidden }, { faults }) => {
    const firstError = faults.filter(({ kind }) => kind === 'error').slice(0, 1);
    if (errors > 0) return `Your code does not compile with ${command}. ${diagnostics(firstError, 1)}`;
    if (warnings === 0) return `Your code compiles with ${command}, without warnings.`;
    return `Your code compiles with ${command}, but with ${plural(warnings, 'warning')}. ${warningsForbidden ? 'This item asks for none.' : 'That costs nothing here, but a warning often points at a bug.'}`;
  },
  'warnings-switched-off': ({ file }) =>
    `${file} switches warnings off with a pragma. Remove it, and fix the warnings.`,
  'does-not-compile': (found) => `Your code does not compile, so ${NOT_DONE[found.for as keyof typeof NOT_DONE]}.`,
  'checker-switched-off': ({ of, where }) =>
    `Your code switches the ${of === 'threads' ? 'thread' : of} checker off (${where}), so this item earns nothing. Remove that, and submit again.`,
  'tests-missing': ({ file }) => `${file} is missing. Hand in your tests in a file of that name.`,
  'tests-too-large': ({ file, limit }) => `${file} is larger than the limit of ${limit} KB.`,
  'too-many-tests': ({ file, limit }) => `${file} has more than the limit of ${limit} tests.`,
  'tests-refused': (_, { shown }) => (shown as Shown).message?.text ?? '',
  'tests-do-not-compile': ({ file }) =>
    `${file} does not compile with the course's solution. Use only what the assignment describes.`,
  'tests-fail-on-correct-code': ({ tests }) =>
    `Your tests must pass on correct code, and ${listOf(tests, 8)} did not. Check the expected values against the assignment.`,
  'faulty-versions-tried': (_, measured) =>
    `Your tests pass on correct code, and catch ${passedOf(measured, 'faulty version')}.`,
  'no-failing-input': ({ tried }) =>
    `We tried ${plural(tried, 'input')}, and found none on which your program goes wrong.`,
  'failing-input-found': 'We found an input on which your program goes wrong.',
  'rule-kept': 'Your code keeps to this rule.',
  'rule-broken': ({ places }, measured) =>
    [
      `Your code breaks this rule in ${plural(places, 'place')}.`,
      ...faultsOfItem(measured)
        .map(unpack<Fault>)
        .map(sentenceOf),
    ].join('\n'),
  scored: ({ passed }, { shown }) =>
    typeof shown?.score === 'number'
      ? `The check gave ${percent(shown.score)}.`
      : { fully: 'Passed.', partly: 'Partly passed.', no: 'Not passed.' }[passed],
  'tests-cut-short':
    'The tests stopped before they had all run. The usual causes are a crash, and a call of exit in your code.',
  'script-stopped': ({ end }) => `The check of your code ${textOf(ENDS, end)}.`,
};

const STAND_INS: Frozen<StandIn> = {
  'hidden-test': 'a hidden test',
  'unnamed-test': 'a test',
  'numbered-test': ({ number }) => `test ${number}`,
  'end-of-tests': 'the end of the tests',
};

const contents = ({ first, count }: Listed) =>
  count > 0 ? `The upload holds ${listOf(first, first.length, count)}.` : 'The upload is empty.';

/** A compile item fails for these before anything is built. */
const UPLOADS: Frozen<Notice> = {
  'missing-file': ({ name, uploaded }) =>
    `${name} is missing. ${contents(uploaded)} Submit again with a file named ${name}.`,
  'ambiguous-file': ({ name, paths }) =>
    `${listOf(paths, 8)} differ, and each could be your ${name}, so none was used. Submit again with just one, named ${name}.`,
  'no-match': ({ globs, uploaded }) => {
    const kinds = globs.map((glob) => glob.replace('**/', ''));
    return `No file matches ${listOf(kinds, 5)}. ${contents(uploaded)} Submit your source files.`;
  },
};

export function formerFacts({ measured, notices = [] }: Graded, item?: Item): string {
  if (!measured) return notices.map((notice) => textOf(UPLOADS, notice)).join(' ');
  const reruns = item && 'workloads' in item ? item.workloads : [];
  const faultAt = (index = -1) => measured.faults[index] && unpack<Fault>(measured.faults[index]);
  const failed = failedCases(measured).slice(0, 3);
  const lines = failed.flatMap(({ standIn, item: from, input, ...each }) => {
    const name = standIn ? textOf(STAND_INS, standIn) : each.name;
    const [fault, cause] = [faultAt(each.fault), faultAt(each.cause)];
    if (!fault) return [];
    const title = from ? ` (${reruns.find(({ id }) => id === from)?.label})` : '';
    const leak = fault.kind === 'program-stopped' && cause?.kind === 'leak' ? ` ${sentenceOf(cause)}` : '';
    const typed = (each.shown as Shown).input?.transcript && input?.replaceAll('\x04', 'end of input');
    const given = input === undefined ? '' : `Input: ${quoted(typed ? shorten(typed, 100) : input)}. `;
    const named = measured.headline.kind === 'failing-input-found' ? 'this input' : name + title;
    return `Failed: ${named}. ${sentenceOf(fault)}${leak} ${given}${textOf(AFTERWORDS, fault)}`.trim();
  });
  const facts = [textOf(HEADLINES, unpack(measured.headline), measured), ...lines].join('\n');
  const { fullMarks }: Shown = measured.shown ?? {};
  if (!fullMarks) return facts;
  const standing = `Your result is ${percent(fullMarks.score)}, and ${percent(fullMarks.needed)} earns full marks.`;
  return measured.cases.length > 0 ? `${standing} ${facts}` : standing;
}

export const formerCompilerFacts = (build: Graded): string => formerFacts(build);
