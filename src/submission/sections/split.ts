/** Splits a document into its answers: at labels, or else headings, or else plain numbers, or else blank lines. */
import { ANSWER_WORD, LABEL_WORDS } from '../../documents/labels.js';
import { withoutMarks } from '../../documents/unread.js';
import { BOLD_LEVEL, findMarkers, type Marker } from './markers.js';
import { asSeen, type Range, type Seen } from './seen.js';

export interface Section {
  /** Empty for a paragraph. */
  heading: string;
  text: string;
}

export interface Placed extends Section {
  start?: Marker;
  ranges: Range[];
}

export interface Outline extends Seen {
  markers: Marker[];
  /** Those that start whole answers. */
  starts: Marker[];
  /** Their numbers are not written in the text, but found by counting. */
  isCounted: boolean;
}

const TITLE = /\b(homework|hw|assignment|lab|project|answers|report|worksheet|problem set)(\b|\d)/i;
const BYLINE = /^[*_\s]*(name|student|author|by|date|id|sid|course|section|e-?mail)\b[^.]{0,60}$|^[=-]*$/i;

const BARE_NAME = /^(\p{Lu}\p{Ll}+ ){1,2}\p{Lu}\p{Ll}+$/u;
const ANSWER_HEADING = new RegExp(String.raw`^${ANSWER_WORD}( ?\d+\w?)?\W*(:|$)`, 'iu');
const ROMAN = ['i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix', 'x'];

/** "Answer", below a question, starts nothing new. */
const isAnswerHeading = ({ heading }: Marker) => ANSWER_HEADING.test(heading);

/** A bare name looks like a short answer, so it counts only where the caller allows. */
export const isPreamble = (line: string, mayBeName = false): boolean =>
  BYLINE.test(line) ||
  (TITLE.test(line) && line.length < 60 && !/[.!?]$/.test(line)) ||
  (mayBeName && BARE_NAME.test(line));

export function outlineOf(text: string): Outline {
  const seen = asSeen(text);
  const { lines } = seen;
  const markers = findMarkers(lines);
  const [labelled = []] = LABEL_WORDS.map((word) => labelledWith(word, markers)).filter((some) => some.length > 0);
  const headings = outerHeadings(markers, lines);
  const numbers = plainNumbers(markers);
  // Markdown shows a list of "1." as 1, 2, 3.
  const isAllOnes = numbers.length > 1 && numbers.every(({ label }) => label?.number === '1');
  const numbered = isAllOnes ? numbers : outerNumbers(numbers, lines);
  // One heading over numbered answers is their title.
  const isNumbered =
    numbered.length > 0 &&
    (headings.every(isAnswerHeading) || (headings.length === 1 && numbered.length > 1) || numbered[0] === headings[0]);
  const [first] = labelled;
  const isInsideHeading = first && !first.level && first.label?.word === 'part' && headings.length > 1;
  const isInsideNumber =
    (first?.label?.isLoose || /^(part|section)$/.test(first?.label?.word ?? '')) &&
    isNumbered &&
    numbered.some(
      (marker, at) => at > 0 && marker.line > (first?.line ?? 0) && (numbered[0]?.line ?? 0) < (first?.line ?? 0),
    );
  const starts = first && !isInsideHeading && !isInsideNumber ? labelled : isNumbered ? numbered : headings;
  const isCounted = isAllOnes && starts === numbered;
  if (isCounted) for (const [at, { label }] of starts.entries()) if (label) label.number = `${at + 1}`;
  const letters = starts.length === 0 ? lettered(lines) : [];
  return { ...seen, markers: [...markers, ...letters], starts: [...starts, ...letters], isCounted };
}

/** A document that is one list, from a) or from I. */
function lettered(lines: readonly string[]): Marker[] {
  const items = lines.flatMap((text, line) => {
    const [, heading, rest = ''] = /^\(?([a-z]|[ivx]{2,4})[.)](?: (.*)|$)/i.exec(text) ?? [];
    return heading ? { line, heading, rest } : [];
  });
  const runs = (names: string | string[]) => items.every(({ heading }, at) => heading.toLowerCase() === names[at]);
  const isFirst = lines.slice(0, items[0]?.line).every((line) => isPreamble(line, true));
  return items.length > 1 && isFirst && (runs('abcdefghijklmnopqrstuvwxyz') || runs(ROMAN)) ? items : [];
}

export function labelledWith(word: string, markers: readonly Marker[]): Marker[] {
  const all = markers.filter(({ label }) => label?.word === word);
  const firm = new Set(all.flatMap(({ label }) => (label?.isLoose ? [] : label?.number)));
  const numbers = new Set(all.map(({ label }) => label?.number));
  // Q1a is part of Q1, where there is a Q1.
  const isPart = (number = '') => /^\d+[a-z.]/.test(number) && numbers.has(`${Number.parseInt(number, 10)}`);
  return all.filter(({ label }) => !(label?.isLoose && firm.has(label.number)) && !isPart(label?.number));
}

function outerHeadings(markers: readonly Marker[], lines: readonly string[]): Marker[] {
  const all = markers.filter(({ level }) => level !== undefined);
  const headings = all.every(isAnswerHeading) ? all : all.filter((marker) => !isAnswerHeading(marker));
  const [first, ...others] = headings;
  if (!first) return [];
  const intro = lines.slice(first.line + 1, others[0]?.line);
  const isAlone = others.length > 0 && others.every(({ level = 0 }) => level > (first.level ?? 0));
  const isBare = intro.every((line) => BYLINE.test(line));
  const isTitle =
    !first.label &&
    ((isAlone && (isBare || others.some(({ level }) => level !== BOLD_LEVEL))) ||
      (TITLE.test(first.heading) && (isBare || others.length === 0)));
  const body = isTitle ? others : headings;
  const outermost = Math.min(...new Set(body.map(({ level = 0 }) => level)));
  return body.filter(({ level }) => level === outermost);
}

/** Those that are written like the first. The rows of a table of figures come last. */
function plainNumbers(markers: readonly Marker[]): Marker[] {
  const numbers = markers.filter(({ label }) => label?.word === '');
  const isRow = ({ label }: Marker) => label?.style.includes('|');
  const hasProse = numbers.some((marker) => isRow(marker) && /\p{L}{2}\S* \S*\p{L}{2}/u.test(marker.rest));
  const first = numbers.find((marker) => hasProse || !isRow(marker)) ?? numbers[0];
  return numbers.filter(({ label }) => label?.style === first?.label?.style);
}

/** Leaves out the items of lists inside answers, which start again from 1. */
function outerNumbers(alike: readonly Marker[], lines: readonly string[]): Marker[] {
  const values = alike.map(({ label }) => Number(label?.number));
  const seen = new Set<number>();
  let inner: { next: number; isTight: boolean } | undefined;
  return alike.filter((marker, at) => {
    const { line, level, rest } = marker;
    const value = values[at] ?? 0;
    const followsBlank = !lines[line - 1];
    if (
      !level &&
      inner?.next === value &&
      (seen.has(value) || values.includes(value, at + 1) || (inner.isTight && !followsBlank))
    ) {
      inner = { next: value + 1, isTight: !followsBlank };
      return false;
    }
    const startsList =
      !level && value === 1 && at > 0 && (seen.has(1) || (values[at + 1] === 2 && (seen.has(2) || !followsBlank)));
    marker.mayBeListItem = !level && inner?.next === value && inner.isTight === !followsBlank;
    inner = startsList || /(^|\| )1[.)] /.test(rest) ? { next: 2, isTight: true } : undefined;
    if (!startsList) seen.add(value);
    return !startsList;
  });
}

/** It ends at the next of its `peers`, or at a heading no deeper than its own. */
export function sectionAt({ lines, markers }: Outline, start: Marker, peers: readonly Marker[]): Placed {
  const endsIt = (other: Marker) =>
    peers.includes(other) ||
    (start.level !== undefined &&
      other.level !== undefined &&
      other.level <= start.level &&
      !isAnswerHeading(other) &&
      (!start.label || (other.level !== BOLD_LEVEL && !lines[other.line - 1])));
  const end = markers.find((other) => other.line > start.line && endsIt(other));
  const body = lines
    .slice(start.line + 1, end?.line)
    .join('\n')
    .replace(/^\s*(={3,}|-{3,})$|^(-{3,}|\*{3,})\s*$(?![\s\S])/m, '')
    .trim();
  // In a heading, what follows the label is a title, unless it is all there is and reads as a sentence.
  const rest =
    start.level === undefined || (withoutMarks(body).trim() === '' && /[.!]$|(\S+\s+){5}/.test(start.rest))
      ? start.rest
      : '';
  // A picture adds no blank line to the text.
  const text = [rest, body.replace(/^(⟦\w+⟧\s*)+/, (marks) => marks.replace(/\s/g, ''))].filter(Boolean).join('\n');
  return { heading: start.heading, text, start, ranges: [rangeOf(lines, start.line, end?.line, rest)] };
}

/** `rest` is what follows the heading on its line. */
export function rangeOf(lines: readonly string[], from: number, to = lines.length, rest = lines[from] ?? ''): Range {
  return { from, to, headingLength: Math.max(0, lines[from]?.lastIndexOf(rest) ?? 0) };
}

/** `count` matters only where nothing but blank lines sets the answers apart: the last then takes what is left. */
export function sectionsOf(outline: Outline, count?: number): Placed[] {
  const { lines, starts } = outline;
  if (starts.length > 0) return starts.map((start) => sectionAt(outline, start, starts));
  // A picture goes with the paragraph above it.
  const firsts = lines.flatMap((line, at) => (withoutMarks(line) && !withoutMarks(lines[at - 1] ?? '') ? at : []));
  const paragraphAt = (from = 0, to = lines.length): Placed => {
    const text = lines
      .slice(from, to)
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
    return { heading: '', text, ranges: [rangeOf(lines, from, to)] };
  };
  const isIntro = (line: string) => isPreamble(withoutMarks(line), firsts.length > (count ?? Infinity));
  while (firsts.length > 1 && paragraphAt(firsts[0], firsts[1]).text.split('\n').every(isIntro)) firsts.shift();
  return firsts.slice(0, count || undefined).map((from, at, kept) => paragraphAt(from, kept[at + 1]));
}
