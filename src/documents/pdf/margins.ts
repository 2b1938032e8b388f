/** Running heads and feet, known by recurring from page to page, and the page numbers that are printed in them. */
import type { Line } from './lines.js';

const NEARBY_PAGES = [-2, -1, 1, 2];
const MOST_LINES = 2;
const LONE_NUMBER = /^\W*(\d+|[ivxlc]+)\W*$/;
const CONTINUED = /^\(continue[sd]( (on|from) (the )?(next|previous) page)?\)$/i;

/** The outermost lines at the top and the foot, where white space sets them apart. */
function marginLines(lines: readonly Line[], bodySize: number): Line[] {
  const downward = lines.toSorted((a, b) => b.y - a.y);
  return [downward, downward.toReversed()]
    .flatMap((inward) => {
      const last = inward
        .slice(0, MOST_LINES)
        .findIndex((line, at) => Math.abs(line.y - (inward[at + 1]?.y ?? Infinity)) > 1.7 * line.size);
      return inward.slice(0, last + 1);
    })
    .filter((line) => LONE_NUMBER.test(line.text) || line.size <= 1.05 * bodySize);
}

function numbersIn({ text }: Line): number[] {
  const found = [/(\d+) ?(?:of|\/) ?\d+$/, /(\d{1,5})\W{0,3}$/, /^\W*(\d+)\b/].map((form) => form.exec(text)?.[1]);
  return found.filter((digits) => digits !== undefined).map(Number);
}

export interface Margins {
  running: Set<Line>;
  /** For each page: as printed, or as its neighbours imply, or else its position. */
  numbers: number[];
}

export function findMargins(pages: readonly Line[][], bodySize: number): Margins {
  const margins = pages.map((lines) => marginLines(lines, bodySize));
  const running = new Set(pages.flat().filter((line) => CONTINUED.test(line.text)));
  const printed = new Map<number, number>();

  margins.forEach((lines, page) => {
    for (const line of lines) {
      const peers = NEARBY_PAGES.flatMap((step) =>
        (margins[page + step] ?? []).filter((peer) => Math.abs(peer.y - line.y) < 2).map((peer) => ({ peer, step })),
      );
      const number = numbersIn(line).find((candidate) =>
        peers.some(({ peer, step }) => numbersIn(peer).includes(candidate + step)),
      );
      const repeats = !line.pitch && /\p{L}/u.test(line.text) && peers.some(({ peer }) => peer.text === line.text);
      if (number !== undefined) printed.set(page, number);
      if (number !== undefined || repeats || (LONE_NUMBER.test(line.text) && peers.length > 0)) running.add(line);
    }
  });

  // Pages before the first printed number count back from it, for as long as that gives a page.
  const [firstPage = 0, firstNumber = 1] = [...printed][0] ?? [];
  let offset = firstNumber - firstPage;
  const numbers = pages.map((_, page) => {
    offset = (printed.get(page) ?? page + offset) - page;
    return page + offset > 0 ? page + offset : page + 1;
  });
  return { running, numbers };
}
