import type { DocumentPart } from './document.js';

const LISTING_TITLE = /^((table of|brief|short|detailed) )?contents:?$|^((concept|subject|general) )?index$/i;
const LEADER = /(\. ?){4,}\s*(\d+|[ivxlc]+)(, \d+)*$/;
/** A title or a term, and perhaps its page: anything short that is not a sentence or a statement. */
const ENTRY = /^.{0,100}[^.;:{}]$/;

/** A line such as "Pointers . . . . 58". */
export const hasLeader = (line: string): boolean => LEADER.test(line.trimEnd().slice(-80));

function isMostly(part: DocumentPart, test: (line: string) => boolean): boolean {
  const lines = part.text.split('\n').flatMap((line) => line.trim() || []);
  return lines.filter(test).length > lines.length / 2;
}

/** Drops what a reader marked, and the contents and indexes that look alike in every format. */
export function withoutBoilerplate(parts: readonly DocumentPart[]): DocumentPart[] {
  let inListing = false;
  return parts.filter((part, at) => {
    if (part.kind === 'heading') {
      const next = parts[at + 1];
      // A section on an array's index has sentences.
      const isProse = next?.kind === 'paragraph' && !next.boilerplate && !isMostly(next, (line) => ENTRY.test(line));
      inListing = LISTING_TITLE.test(part.text) && !isProse;
    } else if (!part.boilerplate) {
      inListing &&= isMostly(part, (line) => ENTRY.test(line));
    }
    return !part.boilerplate && !inListing && !isMostly(part, hasLeader);
  });
}
