/** Takes one item's answer from a document, with the reasons to doubt that it is all of the answer and nothing else. */
import type { SectionNotice, Unread } from '../../core/notice.js';
import { ANSWERS_TITLE, readLabel } from '../../documents/labels.js';
import { markedIn, withoutMarks } from '../../documents/unread.js';
import { ownWords, POINTS, withoutImages } from '../own-words.js';
import { findIn } from './find.js';
import type { Marker } from './markers.js';
import { asSeen, type Range, type Span } from './seen.js';
import { isPreamble, type Outline, outlineOf, type Placed, sectionAt, sectionsOf } from './split.js';

export interface Wanted {
  section?: string | number;
  sections?: number;
  question?: string;
}

export interface Answer {
  text: string;
  /** All that stands in its place, with what `text` leaves out as ornament. */
  place: string;
  spans: Span[];
  unread: Unread[];
  /** Should its place be empty, other text may be meant for it. */
  mayBeElsewhere: boolean;
  /** `mixed`: it may well be, or hold, another's answer. `unsure`: it is likely right, but may be cut short or shifted. */
  bounds: 'clear' | 'unsure' | 'mixed';
}

export interface NoAnswer {
  /** It is `missing` only where nothing in the document could be it. */
  problem: 'missing' | 'ambiguous' | 'not-found';
  notice: SectionNotice;
  unread: Unread[];
}

/** These may belong to any answer. */
const UNPLACED: readonly Unread[] = ['page', 'floating'];
/** More labels than this are data, and slow to compare. */
const MOST_ANSWERS = 500;
/** A glyph that only its font can show. Word's bullets are such, and say nothing. */
const UNKNOWN_SYMBOL = /(?![\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc\uf076])\p{Co}|\ufffd/u;
/** A line that ends so may go on with the label of a question that it refers to. */
const ENDS_IN_REFERENCE = /\b(in|as|of|to|for|from|see|and|than|like|with)$/i;

function unreadIn({ lines, comments }: Outline, ranges: readonly Pick<Range, 'from' | 'to'>[]): Unread[] {
  const text = ranges.flatMap(({ from, to }) => lines.slice(from, to)).join('\n');
  const kinds = markedIn(text);
  const inside = comments.filter(({ line }) => ranges.some(({ from, to }) => line >= from && line < to));
  if (inside.some((comment) => ownWords(comment.text) !== '')) kinds.push('comment');
  if (withoutImages(text) !== text) kinds.push('picture');
  if (UNKNOWN_SYMBOL.test(text)) kinds.push('symbol');
  return [...new Set(kinds)];
}

/** A document, and what became of all that the rubric wants from it. */
interface Sheet extends Outline {
  claimed: (Placed & Pick<Wanted, 'question'>)[];
  /** The numbers of the answers that were not found. */
  lost: string[];
}

/** `peers` are all that the rubric wants from this document. */
export function takeAnswer(text: string, wanted: Wanted, peers: readonly Wanted[] = []): Answer | NoAnswer {
  const sheet: Sheet = { ...outlineOf(text), claimed: [], lost: [] };
  if (wanted.section !== undefined && sheet.starts.length > MOST_ANSWERS) {
    return { text: '', place: '', spans: [], unread: [], mayBeElsewhere: true, bounds: 'mixed' };
  }
  for (const peer of wanted.section === undefined ? [] : peers) {
    const place = findIn(sheet, peer.section, peer.sections);
    if (!('problem' in place)) sheet.claimed.push({ ...place, question: peer.question });
    else if (place.problem === 'missing') sheet.lost.push(numberOf(peer) ?? '');
  }
  const everywhere = unreadIn(sheet, [{ from: 0, to: Infinity }]);
  const expected = expectedCount(sheet, wanted, peers);

  const found = findIn(sheet, wanted.section, wanted.sections);
  if ('problem' in found) {
    const mayHaveShifted = expected !== undefined && sheet.claimed.length > 0;
    const isUnproven = everywhere.length > 0 || mayHaveShifted || mayHold(sheet, numberOf(wanted));
    const problem = found.problem === 'missing' && isUnproven ? 'not-found' : found.problem;
    return { problem, notice: found.notice, unread: everywhere };
  }
  const place = found.ranges.map(({ from, to, headingLength }) =>
    sheet.lines.slice(from, to).join('\n').slice(headingLength),
  );
  const answer = {
    text: withoutMarks(found.text).trim(),
    // A level line is the usual way to set answers apart.
    place: place.join('\n').replace(/^-{3,}$/gm, ''),
    spans: found.ranges.map(sheet.spanOf),
    unread: [...new Set([...unreadIn(sheet, found.ranges), ...everywhere.filter((kind) => UNPLACED.includes(kind))])],
  };
  if (wanted.section === undefined) return { ...answer, mayBeElsewhere: false, bounds: 'clear' };

  const known = [found, ...sheet.claimed, ...sheet.starts.map((start) => sectionAt(sheet, start, sheet.starts))];
  const mayBeElsewhere =
    hasTextOutside(sheet, known, found.ranges[0]?.from ?? 0) ||
    mayAnswerInHeading(found.start, sheet.starts) ||
    hasNamesake(sheet, found.start) ||
    secondRun(sheet) !== undefined;
  const gathered = boundsIfGathered(sheet, found, wanted);
  if (
    gathered === 'mixed' ||
    isCutAtReference(sheet, found) ||
    isNumberedTwice(sheet) ||
    isJumbled(sheet) ||
    sheet.lost.some((number) => hides(found, number))
  ) {
    return { ...answer, mayBeElsewhere, bounds: 'mixed' };
  }
  const bounds = expected === undefined ? boundsByLabel(sheet, found, known) : boundsByCount(sheet, wanted, expected);
  return { ...answer, mayBeElsewhere, bounds: bounds === 'clear' ? gathered : bounds };
}

/** The text of an answer that was taken earlier, from its spans. */
export function textAt(document: string, spans: readonly Span[]): string {
  const parts = spans.map(({ start, end }) => asSeen(document.slice(start, end)).lines.join('\n'));
  return withoutMarks(parts.join('\n\n')).trim();
}

const numberOf = ({ section }: Wanted) => readLabel(`${section}`.trim())?.number;

/** How many answers there should be, where they are told apart only by counting. */
function expectedCount({ starts, isCounted }: Outline, wanted: Wanted, peers: readonly Wanted[]): number | undefined {
  const isNumbered = starts.length > 0 && starts.every(({ label }) => label) && !isCounted;
  const positionOf = (peer: Wanted) => Number(isCounted ? numberOf(peer) : peer.section) || [];
  if (isNumbered || [wanted].flatMap(positionOf).length === 0) return undefined;
  const positions = new Set(peers.flatMap(positionOf));
  return wanted.sections ?? (positions.size > 1 ? Math.max(...positions) : undefined);
}

function boundsByCount(outline: Outline, wanted: Wanted, expected: number): Answer['bounds'] {
  const sections = sectionsOf(outline);
  // A picture between paragraphs may be an answer, or part of one.
  if (outline.starts.length === 0 && outline.lines.some((line) => line && !withoutMarks(line))) return 'mixed';
  if (sections.length === expected) return 'clear';
  const isTitle = ({ text, start }: Placed) => (start ? text === '' : /^(\S+ ){0,3}\S*[^\s.!]$/.test(text));
  // `sections` is the instructor's word that the last answer takes the paragraphs that are left.
  const isGuess = outline.starts.length === 0 && wanted.sections === undefined;
  return sections.length < expected || isGuess || sections.slice(0, expected).some(isTitle) ? 'mixed' : 'unsure';
}

function boundsByLabel(sheet: Sheet, { text, start, ranges }: Placed, known: readonly Placed[]): Answer['bounds'] {
  const end = ranges.at(-1)?.to ?? 0;
  const next = sheet.starts.find(({ line }) => line >= end);
  const isRepeat = (other: Marker) => other !== next && other.label && other.label.number === next?.label?.number;
  const mayGoOn = (next !== undefined || /\?\W{0,4}$/.test(text)) && hasTextOutside(sheet, known, end, next?.line);
  const mayHoldNext = text.includes('\n') && sheet.lost.includes(`${Number(start?.label?.number) + 1}`);
  return sheet.starts.some(isRepeat) || [start, next].some((each) => each?.mayBeListItem) || mayGoOn || mayHoldNext
    ? 'unsure'
    : 'clear';
}

/** Whether an answer that was not found may be in text that no item claims, or follow another without a label. */
function mayHold(sheet: Sheet, number: string | undefined): boolean {
  const { claimed } = sheet;
  const above = claimed.filter(({ start }) => !(Number(start?.label?.number) > Number(number)));
  const neighbours = number ? above.slice(-1) : above;
  return (
    hasTextOutside(sheet, claimed, 0) ||
    neighbours.some(({ text }) => text.includes('\n')) ||
    claimed.some((section) => hides(section, number))
  );
}

function hasTextOutside({ lines, starts }: Outline, sections: readonly Placed[], from: number, to = Infinity): boolean {
  const ranges = sections.flatMap((section) => section.ranges);
  const isTitle = (line: string, at: number) =>
    at < (starts[0]?.line ?? Infinity) ? /^#+ /.test(line) || isPreamble(line, true) : /^[\s=*_-]*$/.test(line);
  return lines.some(
    (line, at) =>
      at >= from && at < to && !ranges.some((range) => at >= range.from && at < range.to) && !isTitle(line, at),
  );
}

/** Whether the answer with this number may start inside the section, under a label that was not recognised as one. */
function hides({ text, start }: Placed, number: string | undefined): boolean {
  const labels = text
    .split(/\n|\||(?<=[.!?;])\s/)
    .map((piece) => piece.replace(/^[^\p{L}\d]+/u, ''))
    .flatMap((piece) => readLabel(piece) ?? readLabel(piece.replace(/^\p{L}+\s*/u, '')) ?? [])
    .filter(({ word, isLoose }) => word || !isLoose);
  const hasPlain = (value: number) => labels.some((label) => label.word === '' && label.number === `${value}`);
  const before = Number(number) - 1;
  const isPart = /^(part|section)$/.test(start?.label?.word ?? '');
  // After a 1, a plain 2 is an item of a list. A 1 with no 2 after it may be a slip for one.
  if (start?.label?.number === `${before}` && hasPlain(before) && !hasPlain(before + 1)) return true;
  return labels.some((label) => label.number === number && (label.word !== '' || !hasPlain(before) || isPart));
}

/** The label within the last section from which all the numbers run again, if they do. */
function secondRun({ markers, starts }: Outline): Marker | undefined {
  const inner = markers.filter(({ line, label }) => label && line > (starts.at(-1)?.line ?? 0));
  const recurs = (start: Marker) => inner.some(({ label }) => label?.number === start.label?.number);
  return starts.length > 1 && starts.every(recurs) ? inner[0] : undefined;
}

/** The questions, or the instructions, come first, and the answers follow the last of them with the same numbers. */
function isNumberedTwice(outline: Outline): boolean {
  const [first, last] = [secondRun(outline), outline.starts.at(-1)];
  if (!first || !last) return false;
  const above = outline.lines.slice(0, first.line).findLastIndex(Boolean);
  const intro = outline.lines[above] ?? '';
  if (first.label?.word === 'answer' || ANSWERS_TITLE.test(intro)) return true;
  const isOwnList = above === last.line ? !/\?\W{0,4}$/.test(intro) : /:\W{0,4}$/.test(intro);
  return first.label?.style === last.label?.style && !last.label?.word && !isOwnList;
}

/** The questions may stand by themselves, with the answers to them gathered below the last. */
function boundsIfGathered(sheet: Sheet, found: Placed, wanted: Wanted): Answer['bounds'] {
  const { starts, claimed } = sheet;
  const known = [{ ...found, question: wanted.question }, ...claimed];
  const written = starts.map((start) => {
    const question = known.find((each) => each.start === start)?.question;
    return ownWords(withoutMarks(sectionAt(sheet, start, starts).text), question);
  });
  const below = written.pop()?.split(/\n+/) ?? [];
  const open = starts.filter((_, at) => /^$|\?\W{0,4}$/.test(written[at] ?? '.'));
  const isConcerned = [...open, starts.at(-1)].includes(found.start);
  if (open.length === 0 || !isConcerned || !below[0]) return 'clear';
  const answersAnother = (line: string) => {
    const number = /^\W*a ?(\d+)[*_]*[:.)]/i.exec(line)?.[1];
    return ANSWERS_TITLE.test(line) || (number !== undefined && open.some(({ label }) => label?.number === number));
  };
  if (below.some(answersAnother)) return 'mixed';
  return open.length === written.length && (open.length > 1 || below.length > 1) ? 'unsure' : 'clear';
}

/** Its label, or the next, is written unlike the one before, and may be the end of a sentence: "the same as in Q3." */
function isCutAtReference({ lines, starts }: Outline, { start }: Placed): boolean {
  return starts.some((each, at) => {
    const before = starts[at - 1];
    if (!before || ![before, each].some((marker) => marker === start) || each.level) return false;
    return (
      each.label?.style !== before.label?.style &&
      ENDS_IN_REFERENCE.test(lines.slice(0, each.line).findLast(Boolean) ?? '')
    );
  });
}

/** Where plain numbers recur, the lists inside answers were not told from the answers. One repeat may be a slip. */
function isJumbled({ starts }: Outline): boolean {
  const numbers = starts.flatMap(({ label }) => (label?.word === '' ? label.number : []));
  return numbers.length - new Set(numbers).size > 1;
}

/** "## Q1: O(n)" is an answer, where "## Q1: Running time" is a title like the others. */
function mayAnswerInHeading(start: Marker | undefined, starts: readonly Marker[]): boolean {
  const rest = start?.level && start.rest.replace(POINTS, '').trim();
  if (!rest) return false;
  return /[^\p{L}\s,'’?*-]/u.test(rest) || starts.some((other) => other.rest === '');
}

/** A label with the same number stands elsewhere, and is no item of a list. */
function hasNamesake({ markers }: Outline, start: Marker | undefined): boolean {
  const others = markers.filter((other) => other !== start && other.label?.word);
  return others.some(({ label, rest }) => rest !== '' && label?.number === start?.label?.number);
}
