/** The student's code with the comments at their lines. It is plain text, since Gradescope has no comments at lines. */
import { type Block, listing, prose } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import { COMMENT_LABELS, type LineComment } from '../core/line-comment.js';
import { plural, shorten } from '../core/text.js';
import { MOST_CHARACTERS, MOST_IN_BLOCK } from './render.js';

const LINES_AROUND = 2;
const WIDEST_CODE = 160;
const WIDEST_COMMENT = 84;
/** Enough to work through. */
const MOST_COMMENTS = 40;
/** What is longer might be cut, with the rest of the output. */
const SAFE_LENGTH = MOST_CHARACTERS / 2;

/** A comment of staff's that the listing might not show, as where its file is not among `sources`, is told before it. */
export function codeListing(comments: readonly LineComment[], sources: ReadonlyMap<string, string>): Block[] {
  const listable = comments.filter(({ file }) => sources.has(file));
  const urgency = ({ kind }: LineComment) => ['clue', 'fault', 'error', 'staff'].indexOf(kind);
  const kept = new Set(listable.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, MOST_COMMENTS));
  const shown = listable.filter((comment) => kept.has(comment));
  const blocks = [...groupBy(shown, ({ file }) => file)].flatMap(([file, own]) =>
    inBlocks(rowsOf(own, sources.get(file) ?? '')).map((text, index) =>
      listing(index === 0 ? `Your ${file}, with comments` : `${file}, continued`, text),
    ),
  );
  const mayBeCut = blocks.reduce((length, { text }) => length + text.length, 0) > SAFE_LENGTH;
  const apart = comments.filter((comment) => comment.kind === 'staff' && (mayBeCut || !kept.has(comment)));
  const leftOut = listable.filter((comment) => comment.kind !== 'staff' && !kept.has(comment)).length;
  return [
    ...apart.map(({ file, line, text }) => prose(`${COMMENT_LABELS.staff}, on line ${line} of ${file}: ${text}`)),
    ...blocks,
    ...(leftOut > 0 ? [prose(`This listing leaves out ${plural(leftOut, 'more comment')}.`)] : []),
  ];
}

function rowsOf(comments: readonly LineComment[], source: string): string[] {
  const lines = source.replace(/\r?\n$/, '').split(/\r?\n/);
  const byLine = groupBy(comments, ({ line }) => Math.min(line, lines.length));
  const rows: string[] = [];
  const width = String(lines.length).length;
  const code = (number: number) =>
    `${String(number).padStart(width)} | ${shorten(lines[number - 1]?.replaceAll('\t', '    ') ?? '', WIDEST_CODE)}`.trimEnd();
  let next = 1;
  function showUpTo(last: number): void {
    for (; next <= Math.min(last, lines.length); next += 1)
      rows.push(code(next), ...(byLine.get(next) ?? []).flatMap((comment) => commentRows(comment, width)));
  }
  function skipTo(first: number): void {
    // A mark for one or two lines would save nothing.
    if (first - next > 2) {
      rows.push(`${' '.repeat(width)} : (${first - next} lines left out)`);
      next = first;
    }
  }
  for (const line of byLine.keys()) {
    skipTo(line - LINES_AROUND);
    showUpTo(line + LINES_AROUND);
  }
  skipTo(lines.length + 1);
  return rows;
}

function commentRows({ kind, text }: LineComment, width: number): string[] {
  const wrapped = `${COMMENT_LABELS[kind]}: ${text}`
    .split('\n')
    .flatMap(
      (paragraph) =>
        paragraph.match(new RegExp(`\\S.{0,${WIDEST_COMMENT - 1}}(?=\\s|$)|\\S{1,${WIDEST_COMMENT}}`, 'gu')) ?? [],
    );
  return wrapped.map((row, index) => `${index === 0 ? '^'.repeat(width + 2) : ' '.repeat(width + 2)} ${row.trimEnd()}`);
}

/** A longer block would be cut. */
function inBlocks(rows: readonly string[]): string[] {
  const blocks: string[] = [];
  for (const row of rows) {
    const last = blocks.at(-1);
    if (last !== undefined && last.length + row.length < MOST_IN_BLOCK) blocks[blocks.length - 1] = `${last}\n${row}`;
    else blocks.push(row);
  }
  return blocks;
}
