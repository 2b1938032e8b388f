/** Finds the passage that an item's `read` names: by heading, section number, page or file, or as it is cited. */
import { posix } from 'node:path';
import { closest } from 'fastest-levenshtein';
import { UsageError } from '../core/errors.js';
import { listOf } from '../core/text.js';
import { citationOf, type Passage, passageId } from './passage.js';
import { around, PASSAGE_TOKENS, type Piece, type Section, splitHeading, textOf } from './section.js';

interface Place {
  source: string;
  heading: string;
  pieces: Piece[];
}

/** Case, spacing and the punctuation between the parts of a name do not count. */
const normal = (name: string) =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['"`‘’“”]/g, '')
    .replace(/\b(p\.|page\b|slide\b)\s*/g, 'p. ')
    .replace(/[\s,:()]+/g, ' ')
    .trim();

/** Each place that a piece lies in: a key that tells it from others, its heading, and the names that it answers to. */
function* placesOf({ source, trail }: Section, { page }: Piece): Generator<[unknown[], string, string[]]> {
  const file = posix.basename(source);
  const withFile = (names: string[]) =>
    names.flatMap((name) => [name, `${file} ${name}`, `${source} ${name}`, `${name} ${file}`]);
  const own = trail.at(-1) ?? '';
  yield [[], '', [file, source]];
  for (const [depth, heading] of trail.entries()) {
    const { number, title } = splitHeading(heading);
    // A whole number by itself is a page.
    const numbers = number ? [`section ${number}`, `chapter ${number}`, ...(number.includes('.') ? [number] : [])] : [];
    const within = trail.slice(0, depth).map((outer) => `${outer} ${heading}`);
    yield [trail.slice(0, depth + 1), heading, withFile([heading, title, ...numbers, ...within])];
  }
  if (page === null) return;
  yield [[page, 'page'], own, withFile([`${page}`, `p. ${page}`])];
  if (own) yield [[page, trail], own, withFile([`${own} p. ${page}`, `${splitHeading(own).title} p. ${page}`])];
}

function passageAt({ source, heading, pieces }: Place): Passage {
  const text = textOf(around(pieces, 0, PASSAGE_TOKENS));
  return { id: passageId(source, text), source, heading, page: pieces[0]?.page ?? null, text, score: 1 };
}

/** The shortest entry for `read` that names this passage's section and no other, if one does. */
export function pinFor({ source, heading, page }: Passage, sections: readonly Section[]): string | undefined {
  const places = page === null ? [heading] : [heading, `${heading} p. ${page}`];
  const pins = ['', posix.basename(source), source].flatMap((file) =>
    places.map((place) => [file, place.trim()].filter(Boolean).join(': ')),
  );
  return pins.find((pin) => pin && placesNamed(pin, sections).length === 1);
}

function placesNamed(pin: string, sections: readonly Section[]): Place[] {
  const wanted = normal(pin);
  const places = new Map<string, Place>();
  for (const section of sections) {
    for (const piece of section.pieces) {
      for (const [key, heading, names] of placesOf(section, piece)) {
        if (!names.some((name) => normal(name) === wanted)) continue;
        const id = JSON.stringify([section.source, key]);
        const place = places.get(id) ?? { source: section.source, heading, pieces: [] };
        places.set(id, place);
        place.pieces.push(piece);
        // A chapter and its first section may have one title.
        break;
      }
    }
  }
  return [...places.values()];
}

export function findPinned(pin: string, sections: readonly Section[]): Passage {
  const [found, ...others] = placesNamed(pin, sections).map(passageAt);
  if (!found) {
    const headings = sections.flatMap(({ trail }) => trail);
    const nearest =
      headings.length > 0 && /\p{L}{3}/u.test(pin) ? ` The nearest heading is "${closest(pin, headings)}".` : '';
    throw new UsageError(`read: the textbook has no heading or page "${pin}".${nearest}`);
  }
  if (others.length > 0) {
    const choices = [found, ...others].map((passage) => `"${citationOf(passage)}" in ${passage.source}`);
    throw new UsageError(
      `read: "${pin}" could be ${listOf(choices, 4)}. Put the file's name or the chapter's heading before it, ` +
        `as in "${posix.basename(found.source)}: ${pin}".`,
    );
  }
  return found;
}
