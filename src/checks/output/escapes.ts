/** The sequences by which a program sets a terminal's colours, cursor and title. A person sees none of their letters. */

export const ESCAPE = '\x1b';

const SEQUENCE = new RegExp(
  `${ESCAPE}(?:\\[[0-?]{0,64}[ -/]?[@-~]|\\][^\x07${ESCAPE}\n]{0,256}(?:\x07|${ESCAPE}\\\\)|[ -/]?[0-~])`,
  'g',
);

export const withoutEscapes = (text: string): string => text.replace(SEQUENCE, '');

/** The offset in `text` of what stands at `offset` once its escapes are gone. */
export function offsetWithEscapes(text: string, offset: number): number {
  let moved = offset;
  for (const { index, 0: sequence } of text.matchAll(SEQUENCE)) {
    if (index >= moved) break;
    moved += sequence.length;
  }
  return moved;
}
