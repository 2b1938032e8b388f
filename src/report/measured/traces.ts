/** What the debugger saw, in words. */
import { type Assignment, isVisible, itemsOf } from '../../assignment/assignment.js';
import type { Files } from '../../core/files.js';
import { type Block, listing, prose } from '../../core/finding.js';
import { type Location, placeOf } from '../../core/measurement.js';
import type { SubmissionRecord } from '../../core/record.js';
import { escapeCharacter, listOf, shorten } from '../../core/text.js';
import type { Call, Trace, TraceEvent, Value } from '../../core/trace.js';
import { remark } from './listings.js';
import { describeRunFault } from './run-faults.js';
import { sentences, type Words, wordsFor } from './words.js';

const MOST_IN_A_SENTENCE = 3;
const WIDEST_LINE = 200;
const CHARACTERS = new Map([
  [' ', 'a space'],
  ['\t', 'a tab'],
  ['\r', 'a carriage return'],
  ['\n', 'a newline'],
  ['`', 'a backquote'],
]);

/** An item's traces, as far as today's rubric lets a student see them. */
export function tracesOf(assignment: Assignment, record: SubmissionRecord, id: string): Trace[] {
  const isShown = (shown: string) => itemsOf(assignment).some((item) => item.id === shown && isVisible(item));
  const finding = record.findings.get(id);
  const traced = record.traced?.find((each) => each.id === id && each.finding === finding?.key);
  const cases = (finding?.state === 'graded' && finding.measured?.cases) || [];
  const show = assignment.repair?.show ?? 'none';
  return (traced && isShown(id) ? traced.traces : [])
    .filter((trace) => isShown(cases[trace.case]?.item ?? id))
    .map(({ departure, ...trace }): Trace => {
      if (!assignment.feedback.values) return { ...trace, values: [], event: withoutValues(trace.event) };
      if (!departure || show === 'none') return trace;
      return { ...trace, departure: { ...departure, repaired: show === 'fix' ? departure.repaired : undefined } };
    });
}

function withoutValues(event: TraceEvent): TraceEvent {
  if (event.kind === 'returned') return { ...event, arguments: [], result: undefined };
  if (event.kind !== 'fault') return event;
  return { ...event, firstCalls: event.firstCalls?.map((call) => ({ ...call, arguments: [] })) };
}

const code = (text: string) => `\`${text}\``;

function stateOf({ state, text = '' }: Value): string {
  return { set: text, 'never-set': 'never set', invalid: 'not in valid memory' }[state];
}

function when(values: readonly Value[]): string {
  const clauses = values.slice(0, MOST_IN_A_SENTENCE).map((value) => `${code(value.name)} was ${stateOf(value)}`);
  return clauses.length > 0 ? `, when ${listOf(clauses)}` : '';
}

const characterName = (character: string) =>
  CHARACTERS.get(character) ??
  `the ${code(/[\p{L}\p{N}\p{P}\p{S}]/u.test(character) ? character : escapeCharacter(character))}`;

const lineNear = (at: Location, other: Location) => (at.file === other.file ? `line ${at.line}` : placeOf(at));

/** `line` names the trace's line, as "line 7 of main.c" or as "this line". */
type Told = Trace & { line: string };

const lastOutput = (printedAt: Location | undefined, { at }: Told) =>
  printedAt && `Its last output came from ${lineNear(printedAt, at)}.`;

const EVENTS: Words<TraceEvent, string, Told> = {
  fault: ({ found }, { at }) => (found ? describeRunFault({ ...found, at }) : ''),
  unset: '',
  printed: ({ character = '', extra }, { line, values }) =>
    `${extra ? 'The first character too many' : 'The first wrong character'}, ${characterName(character)}, was printed by ${line}${when(values)}.`,
  ended: ({ lacksOutput, lastPrintedAt }, told) =>
    sentences(
      `Your program ended at ${told.line}${lacksOutput ? ', before it had printed all that was expected' : ''}.`,
      lacksOutput && lastOutput(lastPrintedAt, told),
    ),
  waited: ({ lastPrintedAt }, told) =>
    sentences(`Your program was waiting at ${told.line}${when(told.values)}.`, lastOutput(lastPrintedAt, told)),
  recursed: (_, { line, calls }) =>
    `Your program was still busy in ${code(calls[0]?.function ?? '')}, which starts at ${line} and was calling itself over and over.`,
  looped: ({ changing, repeats }, { line, values }) => {
    const still = `${listOf(changing.map(code), 4)} ${changing.length > 1 ? 'were' : 'was'} still changing`;
    const loop = `Your program did not leave the loop at ${line}.`;
    if (!repeats) return `${loop} There ${still}, so the loop may be too slow, or may miss its end.`;
    const stayed = values.slice(0, MOST_IN_A_SENTENCE).map((value) => `${code(value.name)} stayed ${stateOf(value)}`);
    const what =
      changing.length > 0 ? `Although ${still}, nothing in its condition was` : 'None of its variables was changing';
    return `${loop} ${what}, so it seems never to end${stayed.length > 0 ? `: ${listOf(stayed)}` : ''}.`;
  },
  returned: ({ function: name, arguments: given, result }, { line, values }) => {
    const parameters = given.map((value) => `${code(value.name)} = ${stateOf(value)}`);
    const shown = values.filter((value) => !given.some((each) => each.name === value.name && each.text === value.text));
    return sentences(
      `The test's last call of your code before that check was of ${code(name)}${given.length > 0 ? `, with ${listOf(parameters)}` : ''}.`,
      `It returned ${result === undefined ? '' : `${result} `}at ${line}${when(shown)}.`,
    );
  },
};

/** `named` words a place. */
function neverSetSentence(
  { name, declaredAt, usedAt, isPart }: NonNullable<Trace['neverSet']>,
  named: (at: Location) => string,
): string {
  const declared = /^\w+$/.test(name) ? 'It is declared' : 'It is a part of the variable that is declared';
  const origin = declaredAt
    ? `${declared} at ${named(declaredAt)}`
    : 'It lies in memory that your code allocated or was given';
  return sentences(
    `The result depends on ${isPart ? 'a part of ' : ''}${code(name)}${isPart ? ' that' : ', which'} was never set.`,
    `${origin}${usedAt ? `, and ${named(usedAt)} reads it before anything is stored in it` : ''}.`,
    'Until then it holds whatever was in that memory, so your program may work on your machine and fail on another.',
  );
}

function ordinal(number: number): string {
  const ending = { one: 'st', two: 'nd', few: 'rd' }[
    new Intl.PluralRules('en', { type: 'ordinal' }).select(number) as string
  ];
  return `${number}${ending ?? 'th'}`;
}

function departureSentence({ visit, value, repaired }: NonNullable<Trace['departure']>, line: string): string {
  const moment = `Just before ${line} ${visit > 1 ? `runs for the ${ordinal(visit)} time` : 'first runs'}`;
  const other = repaired
    ? `With the small change, it is ${stateOf(repaired)}.`
    : 'That is the first value that the small change would alter.';
  return `${moment}, ${code(value.name)} is ${stateOf(value)}. ${other}`;
}

const lineOf = ({ file, line }: Location) => `line ${line} of ${file}`;

function callLine({ function: name, at, times }: Call, index: number): string {
  return `${index === 0 ? 'in' : 'called from'} ${name}, ${placeOf(at)}${times ? ` (${times} calls in a row)` : ''}`;
}

/** A fault's own sentence is the finding's, and is left to the caller. */
export function traceBlocks(trace: Trace, sources: Files<string>): Block[] {
  const { event, at, values, calls, neverSet, departure } = trace;
  const text = sources.get(at.file)?.split(/\r?\n/)[at.line - 1];
  const isInSentence = values.length <= MOST_IN_A_SENTENCE && ['printed', 'waited', 'returned'].includes(event.kind);
  const isListed = values.length > 0 && !isInSentence && !(event.kind === 'looped' && event.repeats);
  const firstCalls = ((event.kind === 'fault' && event.firstCalls) || []).map(
    (call) => `${call.function}${call.arguments.length > 0 ? `, where ${listOf(call.arguments.map(valueLine))}` : ''}`,
  );
  const unset = remark(neverSet && neverSetSentence(neverSet, lineOf));
  return [
    ...(event.kind === 'unset' ? unset : remark(wordsFor(EVENTS, event, { ...trace, line: lineOf(at) }))),
    ...(text === undefined ? [] : [listing(at.file, `${String(at.line).padStart(4)} | ${shorten(text, WIDEST_LINE)}`)]),
    ...(isListed ? [listing('The values there', values.map(valueLine).join('\n'))] : []),
    ...(calls.length > 1 ? [listing('The calls that led there', calls.map(callLine).join('\n'))] : []),
    ...(firstCalls.length > 0
      ? [listing('The recursion began with these calls, and none of them returned', firstCalls.join('\n'))]
      : []),
    ...(event.kind === 'unset' ? [] : unset),
    ...(departure ? [prose(departureSentence(departure, lineOf(departure.at)))] : []),
  ];
}

const valueLine = (value: Value) =>
  `${value.name} ${value.state === 'set' ? '=' : value.state === 'invalid' ? 'is' : 'was'} ${stateOf(value)}`;

/** For a listing, where each stands at its line. */
export function traceComments(trace: Trace): { at: Location; text: string }[] {
  const { event, at, values, neverSet, departure } = trace;
  const atFault = event.kind === 'fault' && values.length > 0 && `Here ${when(values).slice(', when '.length)}.`;
  const text = sentences(wordsFor(EVENTS, event, { ...trace, line: 'this line' }), atFault);
  const unsetAt = neverSet?.usedAt ?? neverSet?.declaredAt;
  const named = (place: Location) =>
    unsetAt && placeOf(place) === placeOf(unsetAt) ? 'this line' : lineNear(place, unsetAt ?? at);
  return [
    ...(text ? [{ at, text }] : []),
    ...(neverSet && unsetAt ? [{ at: unsetAt, text: neverSetSentence(neverSet, named) }] : []),
    ...(departure ? [{ at: departure.at, text: departureSentence(departure, 'this line') }] : []),
  ];
}
