/** Joins a page's lines into headings, prose and listings. */
import { asBoilerplate, type DocumentPart, heading, type Page, paragraph } from '../document.js';
import { markOf } from '../unread.js';
import type { Line } from './lines.js';

export interface Layout {
  headings: ReadonlyMap<Line, number>;
  boilerplate: ReadonlySet<Line>;
  /** The distance from one line of a paragraph to the next, in type sizes. */
  leading: number;
  /** Words that have a hyphen of their own, in lower case. */
  compounds: ReadonlySet<string>;
  /** The lines that start answers. */
  labelled: ReadonlySet<Line>;
}

const LIST_MARK = /^([•◦▪‣–*-]|\d+[.)]) /;
const QUESTION_LABEL = /^(q|question|part|problem|exercise|task|answer) ?\d+[a-z]?([.:)]|$)/i;
const BROKEN_WORD = /(?<!\p{L})(\p{L}+)-\n(\p{Ll}+)/gu;
/** A line break that does not follow a statement: not all code is set in type of a fixed width. */
const WRAP = /(?<![;{}]|\*\/)\n/g;

export function usualLeading(pages: readonly Line[][]): number {
  const drops = pages
    .flatMap((lines) => lines.slice(1).map((line, at) => ((lines[at]?.y ?? 0) - line.y) / line.size))
    .filter((drop) => drop > 0.9)
    .sort((a, b) => a - b);
  return drops[Math.floor(drops.length / 3)] ?? 1.2;
}

export function compoundsIn(pages: readonly Line[][]): Set<string> {
  return new Set(pages.flat().flatMap((line) => line.text.toLowerCase().match(/(?<!\p{L})\p{L}+-\p{L}+/gu) ?? []));
}

/** No word is broken next to one letter or an operator, so the hyphen in `n-k` or `high-low+1` is the writer's own. */
export function differencesIn(lines: readonly Line[]): string[] {
  const text = lines.map((line) => line.text).join('\n');
  return [...text.matchAll(BROKEN_WORD)].flatMap(({ 0: whole, 1: start = '', 2: end = '', index }) => {
    const around = text.charAt(index - 1) + text.charAt(index + whole.length);
    return start.length === 1 || end.length === 1 || /[+*=<>_[\]]/.test(around) ? `${start}-${end}`.toLowerCase() : [];
  });
}

function continues(above: Line, line: Line, layout: Layout): boolean {
  const drop = (above.y - line.y) / line.size;
  if (drop <= 0 || layout.boilerplate.has(above) !== layout.boilerplate.has(line)) return false;
  if (above.isAdded !== line.isAdded || above.isWhole || line.isWhole || layout.labelled.has(line)) return false;
  if (layout.headings.has(above) || layout.headings.has(line)) {
    return layout.headings.get(above) === layout.headings.get(line) && drop < 1.5 && !/^\d+\.\d/.test(line.text);
  }
  if (QUESTION_LABEL.test(line.text)) return false;
  // A listing runs on over a blank line.
  if (above.pitch && line.pitch) return drop < 2.5 * layout.leading;
  return drop < 1.15 * layout.leading && !LIST_MARK.test(line.text);
}

function joinListing(lines: readonly Line[]): string {
  const left = Math.min(...lines.map((line) => line.x));
  const indent = ({ x, pitch, size }: Line) => Math.min(Math.round((x - left) / (pitch || size / 2 || 1)), 80);
  return lines.map((line) => ' '.repeat(indent(line)) + line.text).join('\n');
}

function joinProse(lines: readonly Line[], compounds: Layout['compounds']): string {
  const fix = (_: string, start: string, end: string) =>
    compounds.has(`${start}-${end}`.toLowerCase()) ? `${start}-${end}` : start + end;
  return lines
    .map((line) => line.text)
    .join('\n')
    .replace(BROKEN_WORD, fix)
    .replace(WRAP, ' ');
}

export function partsOfPage(lines: readonly Line[], page: Page, layout: Layout): DocumentPart[] {
  const groups: [Line, ...Line[]][] = [];
  lines.forEach((line, at) => {
    const above = lines[at - 1];
    if (above && continues(above, line, layout)) groups.at(-1)?.push(line);
    else groups.push([line]);
  });
  return groups.flatMap((group) => {
    const level = layout.headings.get(group[0]);
    const isListing = group.filter((line) => line.pitch).length > group.length / 2;
    const text = isListing || group[0].isWhole ? joinListing(group) : joinProse(group, layout.compounds);
    const part = level ? heading(text, level, page) : paragraph(text, page);
    const marks = [...new Set(group.flatMap(({ unread = [] }) => unread))].map(markOf).join('');
    return [layout.boilerplate.has(group[0]) ? asBoilerplate(part) : part, ...(marks ? [paragraph(marks, page)] : [])];
  });
}
