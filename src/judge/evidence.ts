/** Checks that what the model quotes is really there. */
import type { Evidence } from '../core/finding.js';
import { isOwnWork, type ShownFile, type ShownLine, squeeze } from './listing.js';

export interface Claim {
  file: string;
  line: number;
  quote: string;
}

export interface Verified {
  evidence: Evidence;
  isOwnWork: boolean;
}

const GUTTER = /^\s*\d+( \(starter\))?\s*\|(?!\|)/gm;

/** Spacing aside. A wrong file or line is fixed, to the nearest place where the quote stands. */
export function verify(claim: Claim, files: readonly ShownFile[]): Verified | undefined {
  const wanted = squeeze(claim.quote.replace(GUTTER, ''));
  if (wanted === '') return undefined;
  const places = files.flatMap((file) => occurrences(wanted, file.lines).map((lines) => ({ file, lines })));
  const distance = ({ file, lines }: (typeof places)[number]) =>
    (file.name === claim.file ? 0 : 1e9) + Math.min(...lines.map(({ number }) => Math.abs(number - claim.line)));
  const [nearest] = places.sort((a, b) => distance(a) - distance(b));
  if (!nearest) return undefined;
  const numbers = nearest.lines.map(({ number }) => number);
  return {
    evidence: {
      file: nearest.file.path,
      line: Math.min(...numbers),
      lastLine: Math.max(...numbers),
      quote: claim.quote,
    },
    isOwnWork: /[\p{L}\d]/u.test(wanted) && nearest.lines.some(isOwnWork),
  };
}

/** The lines that each occurrence touches. */
function occurrences(wanted: string, lines: readonly ShownLine[]): ShownLine[][] {
  const owners = lines.flatMap((line) => Array<ShownLine>(squeeze(line.text).length).fill(line));
  const text = lines.map((line) => squeeze(line.text)).join('');
  const found: ShownLine[][] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) {
    found.push([...new Set(owners.slice(at, at + wanted.length))]);
  }
  return found;
}
