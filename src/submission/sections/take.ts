/** Takes one item's answer from a document, with the reasons to doubt that it is all of the answer and nothing else. */
import type { SectionNotice, Unread } from '../../core/notice.js';
import { readLabel } from '../../documents/labels.js';
import { markedIn, withoutMarks } from '../../documents/unread.js';
import { POINTS, withoutImages } from '../own-words.js';
import { findIn } from './find.js';
import type { Marker } from './markers.js';
import type { Span } from './seen.js';
import { isPreamble, type Outline, outlineOf, type Placed, sectionAt, sectionsOf } from './split.js';

export interface Wanted {
  section?: string | number;
  sections?: number;
}

export interface Answer {
  text: string;
  spans: Span[];
  unread: Unread[];
  /** Should its place be empty, other text may be meant for it. */
  mayBeElsewhere: boolean;
  /** `unclear`: it may well be, or hold, another's answer. `likely`: it may be cut short, or shifted. */
  bounds: 'clear' | 'likely' | 'unclear';
}

export interface NoAnswer {
  /** It is `missing` only where nothing in the document could be it. */
  problem: 'missing' | 'ambiguous' | 'not-found';
  notice: SectionNotice;
  unread: Unread[];
}

/** These may belong to any answer. */
const UNPLACED: readonly Unread[] = ['page', 'floating'];
/** A glyph that only its font can show. Word's bullets are such, and say nothing. */
const UNKNOWN_SYMBOL = /(?![\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc\uf076])\p{Co}/u;

function unreadIn(text: string): Unread[] {
  const kinds = markedIn(text);
  if (withoutImages(text) !== text) kinds.push('picture');
  if (UNKNOWN_SYMBOL.test(text)) kinds.push('symbol');
  return [...new Set(kinds)];
}

/** `peers` are all that the rubric wants from this document. */
export function takeAnswer(text: string, wanted: Wanted, peers: readonly Wanted[] = []): Answer | NoAnswer {
  const outline = outlineOf(text);
  const { lines, starts } = outline;
  const all = peers.map((peer) => ({ number: numberOf(peer), found: findIn(outline, peer.section, peer.sections) }));
  const claimed = all.flatMap(({ found }) => ('problem' in found ? [] : found));
  const everywhere = unreadIn(lines.join('\n'));
  const expected = expectedCount(outline, wanted, peers);

  const found = findIn(outline, wanted.section, wanted.sections);
  if ('problem' in found) {
    const number = numberOf(wanted);
    const previous = claimed.findLast(({ start }) => Number(start?.label?.number) < Number(number));
    const neighbours = previous ? [previous] : number && expected === undefined ? [] : claimed;
    const mayBeThere =
      everywhere.length > 0 ||
      (expected !== undefined && claimed.length > 0) ||
      hasTextOutside(outline, claimed, 0) ||
      neighbours.some((section) => section.text.includes('\n')) ||
      claimed.some((section) => hides(section, number));
    const problem = found.problem === 'missing' && mayBeThere ? 'not-found' : found.problem;
    return { problem, notice: found.notice, unread: everywhere };
  }

  const place = found.ranges.flatMap((range) => lines.slice(...range)).join('\n');
  const isWhole = wanted.section === undefined;
  const lost = all.filter((peer) => 'problem' in peer.found && peer.found.problem === 'missing');
  const isMixed = isNumberedTwice(outline) || lost.some(({ number }) => hides(found, number));
  const known = [...claimed, ...starts.map((start) => sectionAt(outline, start, starts))];
  return {
    text: withoutMarks(found.text).trim(),
    spans: found.ranges.map((range) => outline.spanOf(...range)),
    unread: [...new Set([...unreadIn(place), ...everywhere.filter((kind) => UNPLACED.includes(kind))])],
    mayBeElsewhere:
      !isWhole &&
      (hasTextOutside(outline, [found, ...known], found.ranges[0]?.[0] ?? 0) ||
        mayAnswerInHeading(found.start, starts) ||
        hasNamesake(outline, found.start)),
    bounds: isWhole ? 'clear' : isMixed ? 'unclear' : boundsOf(outline, found, known, wanted, expected),
  };
}

/** The text of an answer that was taken earlier, from its spans. */
export function textAt(document: string, spans: readonly Span[]): string {
  const parts = spans.map(({ start, end }) => {
    const outline = outlineOf(document.slice(start, end));
    const [first] = outline.markers;
    return first?.line === 0 ? sectionAt({ ...outline, markers: [] }, first, []).text : outline.lines.join('\n');
  });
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

function boundsOf(
  outline: Outline,
  found: Placed,
  known: Placed[],
  wanted: Wanted,
  expected?: number,
): Answer['bounds'] {
  const { starts } = outline;
  if (expected !== undefined) {
    const sections = sectionsOf(outline);
    if (sections.length === expected) return 'clear';
    const isTitle = ({ text, start }: Placed) => (start ? text === '' : /^(\S+ ){0,3}\S*[^\s.!]$/.test(text));
    const isGuess = starts.length === 0 && wanted.sections === undefined;
    return sections.length < expected || isGuess || sections.slice(0, expected).some(isTitle) ? 'unclear' : 'likely';
  }
  const end = found.ranges.at(-1)?.[1] ?? 0;
  const next = starts.find(({ line }) => line >= end);
  const isRepeat = starts.some((other) => other !== next && other.label && other.label.number === next?.label?.number);
  const mayGoOn = next !== undefined || /\?\W*$/.test(found.text);
  return isRepeat || found.start?.mayBeListItem || (mayGoOn && hasTextOutside(outline, known, end, next?.line))
    ? 'likely'
    : 'clear';
}

function hasTextOutside({ lines, starts }: Outline, sections: readonly Placed[], from: number, to = Infinity): boolean {
  const ranges = sections.flatMap((section) => section.ranges);
  const isTitle = (line: string, at: number) =>
    at < (starts[0]?.line ?? Infinity) ? /^#+ /.test(line) || isPreamble(line, true) : /^[\s=*_-]*$/.test(line);
  return lines.some(
    (line, at) =>
      at >= from && at < to && !ranges.some(([start, end]) => at >= start && at < end) && !isTitle(line, at),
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
  // After a 1, a plain 2 is an item of a list. A 1 with no 2 after it may be a slip for one.
  if (start?.label?.number === `${before}` && hasPlain(before) && !hasPlain(before + 1)) return true;
  return labels.some((label) => label.number === number && (label.word !== '' || !hasPlain(before)));
}

/** The questions, or the instructions, come first, and the answers follow the last of them with the same numbers. */
function isNumberedTwice({ lines, markers, starts }: Outline): boolean {
  const last = starts.at(-1);
  const inner = markers.filter(({ line, label }) => label && line > (last?.line ?? 0));
  const [first] = inner;
  if (!last?.label || !first || starts.length < 2) return false;
  if (first.label?.word === 'answer')
    return (
      first.label.number !== last.label.number &&
      first.label.number === starts[0]?.label?.number &&
      !markers.some(({ line, label }) => line < last.line && label?.word === 'answer')
    );
  if (!starts.every(({ label }) => inner.some((other) => other.label?.number === label?.number))) return false;
  const above = lines.slice(0, first.line).findLastIndex(Boolean);
  if (/^\W*(my )?(answers|solutions)\W*$/i.test(lines[above] ?? '')) return true;
  const isOwnList = above === last.line ? !/\?\W*$/.test(last.rest) : /:\W*$/.test(lines[above] ?? '');
  return first.label?.style === last.label.style && !last.label.word && !isOwnList;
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
