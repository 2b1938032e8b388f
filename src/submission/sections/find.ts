/** Picks one answer out of a document. It would sooner find none than the wrong one. */
import type { SectionNotice } from '../../core/notice.js';
import { shorten } from '../../core/text.js';
import { readLabel } from '../../documents/labels.js';
import { withoutMarks } from '../../documents/unread.js';
import type { Marker } from './markers.js';
import { labelledWith, type Outline, outlineOf, type Placed, rangeOf, sectionAt, sectionsOf } from './split.js';

const MOST_HEADINGS = 200;

export type Found = Placed | { problem: 'missing' | 'ambiguous'; notice: SectionNotice };

/** `wanted` is a heading or a position from 1. `count` is how many answers there should be. */
export const findSection = (text: string, wanted: string | number | undefined, count?: number): Found =>
  findIn(outlineOf(text), wanted, count);

export function findIn(outline: Outline, wanted: string | number | undefined, count?: number): Found {
  const whole = outline.lines.join('\n').trim();
  if (wanted === undefined || withoutMarks(whole).trim() === '') {
    return { heading: '', text: whole, ranges: [rangeOf(outline.lines, 0)] };
  }
  const isPosition = typeof wanted === 'number' || /^\d+$/.test(wanted);
  const matches = isPosition ? atPosition(outline, Number(wanted), count) : underHeading(outline, wanted);
  if (matches?.length === 1 && matches[0]) return matches[0];

  const notice: SectionNotice = {
    kind: 'no-section',
    wanted: isPosition ? Number(wanted) : wanted,
    matches: matches?.length,
    expected: count,
    headings: outline.starts.slice(0, MOST_HEADINGS).map(({ heading }) => shorten(heading, 60)),
    paragraphs: sectionsOf(outline).length,
  };
  return { problem: matches?.length === 0 ? 'missing' : 'ambiguous', notice };
}

/** Nothing, where an answer is left out or added and the others have no numbers. */
function atPosition(outline: Outline, position: number, count?: number): Placed[] | undefined {
  const { starts } = outline;
  if (starts.length > 0 && starts.every(({ label }) => /^\d+[a-z]?$/.test(label?.number ?? ''))) {
    return numbered(outline, starts, `${position}`);
  }
  const sections = sectionsOf(outline, count);
  return count !== undefined && sections.length !== count ? undefined : sections.slice(position - 1, position);
}

/** Q1a and Q1b together are Q1. */
function numbered(outline: Outline, peers: readonly Marker[], number: string): Placed[] {
  const sections = (isMatch: (own: string) => boolean) =>
    peers
      .filter(({ label }) => isMatch(label?.number ?? ''))
      .map((start) => sectionAt(outline, start, [...peers, ...outline.starts]));
  const exact = sections((own) => own === number);
  const parts = sections(
    (own) => own.startsWith(number) && /^\d+$/.test(number) && /^[a-z.]/.test(own.slice(number.length)),
  );
  return exact.length > 0 || parts.length === 0
    ? exact
    : [
        {
          heading: '',
          text: parts.map(({ text }) => text).join('\n\n'),
          ranges: parts.flatMap(({ ranges }) => ranges),
        },
      ];
}

const fold = (text: string) =>
  (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  ).join(' ');

function underHeading(outline: Outline, wanted: string): Placed[] {
  const { markers, starts } = outline;
  const label = readLabel(wanted.trim());
  if (label && fold(wanted.trim().slice(label.length)) === '') {
    const sameWord = label.word ? markers.filter((marker) => marker.label?.word === label.word) : [];
    // A heading such as "2.1 Task 1" has its label further on.
    const named = markers.filter(({ level, heading }) => level && fold(heading).endsWith(` ${fold(wanted)}`));
    if (sameWord.length === 0 && label.word && named.length > 0)
      return named.map((start) => sectionAt(outline, start, starts));
    if (sameWord.length === 0) return numbered(outline, starts, label.number);
    const outer = numbered(outline, labelledWith(label.word, markers), label.number);
    return outer.length > 0 ? outer : numbered(outline, sameWord, label.number);
  }

  const name = fold(wanted);
  const tests = [
    (heading: string) => heading === name,
    (heading: string) => ` ${heading} `.includes(` ${name} `),
    // "Task 1" must not find "Task 10".
    (heading: string) => !/\d$/.test(name) && heading.includes(name),
  ];
  const titleOf = ({ heading, rest, level }: Marker) =>
    level ? heading : `${heading} ${/^[^.:?]{0,60}(?=[:?]|$)/.exec(rest)?.[0] ?? ''}`;
  // A title that has the word in it stands over every answer, so it is no match.
  const inner = markers.filter(({ level, line }) => level && line >= (starts[0]?.line ?? 0));
  for (const test of name ? tests : []) {
    for (const pool of [starts, inner]) {
      const matches = pool.filter((marker) => test(fold(titleOf(marker))) || (marker.level && test(fold(marker.rest))));
      if (matches.length > 0) return matches.map((start) => sectionAt(outline, start, starts));
    }
  }
  // One heading over a numbered list was taken for a title.
  const titles = markers.filter(({ level, heading }) => level && fold(heading) === name);
  return titles.length > 0 ? titles.map((title) => sectionAt(outline, title, [])) : underPlainTitle(outline, name);
}

/** Plain text has no mark for a heading, so a line that says just that is one, and so is the next that looks like it. */
function underPlainTitle({ lines, markers, starts }: Outline, name: string): Placed[] {
  const TITLED = /^[*_\s]*(\p{L}[\p{L}\d ]{0,40}?)\??[*_]*(?:(:)[*_]*\s*(.*))?$/u;
  return lines.flatMap((line, at): Placed | [] => {
    const [, title = '', colon, rest = ''] = TITLED.exec(line) ?? [];
    if (name === '' || fold(title) !== name) return [];
    const looksAlike = (other: string, index: number) => {
      const match = TITLED.exec(other);
      return (
        match !== null &&
        match[2] === colon &&
        `${match[1]}`.split(' ').length <= 4 &&
        (!lines[index - 1] || Boolean(rest && match[3]))
      );
    };
    // A list that starts under the title is the answer's own.
    const hasList = markers.find(({ line: below, label }) => below > at && label)?.label?.number === '1';
    const peers = starts.filter(({ label }) => !hasList || label?.word !== '');
    const end = lines.findIndex(
      (other, index) =>
        index > at &&
        (peers.some((start) => start.line === index) || (index > at + (rest ? 0 : 2) && looksAlike(other, index))),
    );
    const to = end < 0 ? lines.length : end;
    return {
      heading: title,
      text: [rest, ...lines.slice(at + 1, to)].join('\n').trim(),
      ranges: [rangeOf(lines, at, to, rest)],
    };
  });
}
