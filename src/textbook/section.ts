/** The textbook as the index holds it. A query is matched with small pieces, and is answered with their sections. */
import type { Page } from '../documents/document.js';
import type { Passage } from './passage.js';

/** About a paragraph, with the white space around it, so that pieces join to the text as it was. */
export interface Piece {
  text: string;
  tokens: number;
  /** On which it starts. */
  page: Page;
}

/** The text under one heading. A very long one makes several. */
export interface Section {
  id: string;
  source: string;
  /** Its heading and those above it, outermost first. */
  trail: readonly string[];
  pieces: Piece[];
}

/** Most sections are shorter, and are shown whole. */
export const PASSAGE_TOKENS = 500;

const NUMBERED = /^((?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)\.?\s+(.*)/;

/** "5.4 Comments" has the number "5.4" and the title "Comments". */
export function splitHeading(heading: string): { number?: string; title: string } {
  const [, number, title = heading] = NUMBERED.exec(heading) ?? [];
  return { number, title };
}

export const textOf = (pieces: readonly { text: string }[]): string =>
  pieces
    .map(({ text }) => text)
    .join('')
    .replace(/^ (?! )|^\n+/, '')
    .trimEnd();

export const titleOf = ({ trail }: Section): string => splitHeading(trail.at(-1) ?? '').title;

/** What the models read of a piece. The middle of a section may never name its subject, so its headings lead. */
export function withHeadings({ trail }: Section, { text }: Piece): string {
  const heading = trail.at(-1) ?? '';
  const body = text.startsWith(`${heading}\n`) ? text.slice(heading.length) : text;
  const titles = trail.slice(-2).map((each) => splitHeading(each).title);
  return `${titles.join(': ')}\n${body.trim()}`.trim();
}

/** One piece, and as many of its neighbours as fit. */
export function around(pieces: readonly Piece[], centre: number, mostTokens: number): Piece[] {
  let [from, to] = [centre, centre];
  let room = mostTokens - (pieces[centre]?.tokens ?? 0);
  const takes = (piece?: Piece) => {
    if (!piece || piece.tokens > room) return false;
    room -= piece.tokens;
    return true;
  };
  for (let size = -1; size < to - from; ) {
    size = to - from;
    if (takes(pieces[from - 1])) from -= 1;
    if (takes(pieces[to + 1])) to += 1;
  }
  return pieces.slice(from, to + 1);
}

/** The section, or as much as fits around the piece that matched. It cites that piece's page. */
export function passageOf(
  { id, source, trail, pieces }: Section,
  piece = 0,
  mostTokens = Infinity,
  score = 1,
): Passage {
  const text = textOf(around(pieces, piece, mostTokens));
  return { id, source, heading: trail.at(-1) ?? '', page: pieces[piece]?.page ?? null, text, score };
}

const ASIDE =
  /^(appendix \w+:? )?((programming|practice|review|chapter|self-test) )?(exercises?|problems|questions|quiz|bibliography|further reading|acknowledge?ments|thanks|copyright|index|.*\blicen[cs]e)( \d[\d.]*)?$/i;

/** Exercises and back matter use a subject's words without explaining it. */
export function isAside({ trail, pieces }: Section): boolean {
  const titles = trail.map((heading) => splitHeading(heading).title);
  // In a book on C++, "References" without years is a subject.
  const listsWorks = titles.some((title) => /^references$/i.test(title)) && /\b(19|20)\d\d\b/.test(textOf(pieces));
  return listsWorks || titles.some((title) => ASIDE.test(title));
}
