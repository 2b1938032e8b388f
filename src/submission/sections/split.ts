/** Splits a document into its answers: at labels, or else headings, or else plain numbers, or else blank lines. */
import { BOLD_LEVEL, findMarkers, LABEL_WORDS, type Marker } from './markers.js';

export interface Section {
  /** Empty for a paragraph. */
  heading: string;
  text: string;
}

export interface Outline {
  lines: string[];
  markers: Marker[];
  /** Those that start whole answers. */
  starts: Marker[];
}

const TITLE = /\b(homework|hw|assignment|lab|project|answers|report|worksheet|problem set)(\b|\d)/i;
const BYLINE = /^[*_\s]*(name|student|author|by|date|id|sid|course|section|e-?mail)\b[^.]{0,60}$|^[=-]*$/i;

const BARE_NAME = /^(\p{Lu}\p{Ll}+ ){1,2}\p{Lu}\p{Ll}+$/u;

export function outlineOf(text: string): Outline {
  const lines = text
    .replace(/^\ufeff|[\u200b]/g, '')
    .replace(/\u00a0/g, ' ')
    .replace(/<!--(?:(?!<!--)[\s\S])*?-->/g, '')
    .split(/\r\n?|[\n\f]/)
    .map((line) => line.trimEnd());
  const markers = findMarkers(lines);
  const [labelled = []] = LABEL_WORDS.map((word) => labelledWith(word, markers)).filter((some) => some.length > 0);
  const headings = outerHeadings(markers, lines);
  const numbered = outerNumbers(markers, lines);
  // One heading over numbered answers is their title.
  const isNumbered =
    numbered.length > 0 &&
    (headings.length === 0 || (headings.length === 1 && numbered.length > 1) || numbered[0] === headings[0]);
  const isInsideHeading =
    labelled[0] && !labelled[0].level && labelled[0].label?.word === 'part' && headings.length > 1;
  const starts = labelled.length > 0 && !isInsideHeading ? labelled : isNumbered ? numbered : headings;
  return { lines, markers, starts };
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
  const headings = markers.filter(({ level }) => level !== undefined);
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

/** Leaves out the items of lists inside answers, which start again from 1. */
function outerNumbers(markers: readonly Marker[], lines: readonly string[]): Marker[] {
  const numbers = markers.filter(({ label }) => label?.word === '');
  const alike = numbers.filter(({ label }) => label?.style === numbers[0]?.label?.style);
  const values = alike.map(({ label }) => Number(label?.number));
  const seen = new Set<number>();
  let inner: { next: number; isTight: boolean } | undefined;
  return alike.filter(({ line, level }, at) => {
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
    inner = startsList ? { next: 2, isTight: true } : undefined;
    if (!startsList) seen.add(value);
    return !startsList;
  });
}

/** It ends at the next of its `peers`, or at a heading no deeper than its own. */
export function sectionAt({ lines, markers }: Outline, start: Marker, peers: readonly Marker[]): Section {
  const endsIt = (other: Marker) =>
    peers.includes(other) ||
    (start.level !== undefined &&
      other.level !== undefined &&
      other.level <= start.level &&
      (!start.label || (other.level !== BOLD_LEVEL && !lines[other.line - 1])));
  const end = markers.find((other) => other.line > start.line && endsIt(other));
  const body = lines
    .slice(start.line + 1, end?.line)
    .join('\n')
    .replace(/^\s*(={3,}|-{3,})$|^(-{3,}|\*{3,})\s*$(?![\s\S])/m, '')
    .trim();
  // In a heading, what follows the label is a title, unless it is all there is and reads as a sentence.
  const rest = start.level === undefined || (body === '' && /[.!]$|(\S+\s+){5}/.test(start.rest)) ? start.rest : '';
  return { heading: start.heading, text: [rest, body].filter(Boolean).join('\n') };
}

/** `count` matters only where nothing but blank lines sets the answers apart: the last then takes what is left. */
export function sectionsOf(outline: Outline, count?: number): Section[] {
  if (outline.starts.length > 0) return outline.starts.map((start) => sectionAt(outline, start, outline.starts));
  const paragraphs = outline.lines
    .join('\n')
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.trim())
    .filter(Boolean);
  const isPreamble = (line: string) =>
    BYLINE.test(line) ||
    (TITLE.test(line) && line.length < 60 && !/[.!?]$/.test(line)) ||
    // A bare name looks like a short answer, so it goes only where there is a paragraph too many.
    (paragraphs.length > (count ?? Number.POSITIVE_INFINITY) && BARE_NAME.test(line));
  while (paragraphs.length > 1 && paragraphs[0]?.split('\n').every(isPreamble)) paragraphs.shift();
  const texts =
    count && paragraphs.length > count
      ? [...paragraphs.slice(0, count - 1), paragraphs.slice(count - 1).join('\n\n')]
      : paragraphs;
  return texts.map((text) => ({ heading: '', text }));
}
