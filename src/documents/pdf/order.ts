/**
 * Puts a page's lines in the order in which they are read. That is the order in which they are drawn, through columns
 * and the cells of tables, except for what was typed onto a finished page: it is drawn last, wherever it stands.
 */
import { labelOfLine } from '../labels.js';
import type { Line } from './lines.js';

export interface Size {
  width: number;
  height: number;
}

/** The share of the page's height, at the top and at the foot, where running heads stand. They may be drawn at any time. */
export const MARGIN = 0.09;
/** In type sizes: the widest spacing within a block, and the most by which a formula's lines go back up. */
const BLOCK_GAP = 2.6;
/** Each move searches the page, and a page with more lines is a figure. */
const MOST_LINES = 2000;

const isLevel = (a: Line, b: Pick<Line, 'y'>) => Math.abs(a.y - b.y) <= 0.6 * a.size;
export const hasLabel = ({ text }: Line): boolean => labelOfLine(text) !== undefined;

export class ReadingOrder {
  readonly lines: Line[] = [];
  /** Where the second column begins. */
  private gutter = Infinity;

  constructor(
    drawn: readonly Line[],
    private readonly page: Size,
  ) {
    for (let at = 0; at < drawn.length; ) {
      const block = blockAt(drawn, at);
      if (drawn.length > MOST_LINES || this.comesNext(block, drawn.slice(at))) this.lines.push(...block);
      else for (const line of block) this.insert({ ...line, isAdded: true });
      at += block.length;
    }
  }

  insert(line: Line): void {
    this.lines.splice(this.before(line) + 1, 0, line);
  }

  /** The index of the last line that is read before this place, or -1. */
  before(place: Pick<Line, 'x' | 'y'>): number {
    return this.lines.findLastIndex(
      (line) =>
        !this.isMarginal(line) &&
        (line.x < this.gutter || place.x >= this.gutter) &&
        (isLevel(line, place) ? line.x <= place.x : line.y > place.y),
    );
  }

  private isMarginal(line: Line): boolean {
    return Math.abs(line.y / this.page.height - 0.5) > 0.5 - MARGIN && !line.isAdded && !hasLabel(line);
  }

  /** `rest` is the block and all that is drawn after it. */
  private comesNext(block: readonly [Line, ...Line[]], rest: readonly Line[]): boolean {
    const [first] = block;
    const last = block.at(-1) ?? first;
    const isLabel = hasLabel(first);
    const passed = this.lines.filter(
      (line) =>
        (isLevel(line, first) ? isLabel && line.x >= first.x : line.y < first.y) &&
        !this.isMarginal(line) &&
        (line.x >= this.gutter || first.x < this.gutter),
    );
    const [highest] = passed;
    if (!highest || block.every((line) => this.isMarginal(line))) return true;
    const labels = passed.filter(hasLabel);
    const isFormula = !isLabel && labels.length === 0 && passed.every(({ y }) => first.y - y < BLOCK_GAP * first.size);
    if (isFormula) return true;
    if (passed.some(({ right }) => right > Math.max(first.x, last.x) + 1)) return false;

    const hasGap = (sizes: number) =>
      passed.some((line, at) => (passed[at - 1] ?? line).y - line.y > sizes * line.size);
    const lowest = passed.at(-1) ?? highest;
    const isNextCell = labels.length === 0 && !hasGap(BLOCK_GAP);
    // A cell may have its text in the middle, below the first line of the next cell.
    const isCentred =
      labels.length === 1 &&
      labels[0] === highest &&
      Math.abs(highest.y + lowest.y - first.y - last.y) < 2 * first.size &&
      !this.lines.some((line) => isLevel(line, first));
    if (isNextCell || isCentred) return true;

    // A column has questions of its own, or starts at the top and goes on from a column that is full.
    const hasOwnLabels = rest.some((line) => hasLabel(line) && wordOf(line) === wordOf(labels[0]));
    const isAtTop = !this.lines.some((line) => hasLabel(line) && line.y > first.y && !isLevel(line, first));
    const goesOn = labels.length === 0 || (isAtTop && !hasGap(2 * BLOCK_GAP) && !hasLabel(lowest));
    if (first.x < 0.3 * this.page.width || !(hasOwnLabels || goesOn)) return false;
    this.gutter = Math.max(...passed.map(({ right }) => right));
    return true;
  }
}

const wordOf = (line: Line | undefined) => labelOfLine(line?.text ?? '')?.word;

function blockAt(lines: readonly Line[], start: number): [Line, ...Line[]] {
  const block: [Line, ...Line[]] = [lines[start] as Line];
  for (const line of lines.slice(start + 1)) {
    const drop = (block.at(-1) ?? line).y - line.y;
    if (drop <= 0 || drop > BLOCK_GAP * line.size) break;
    block.push(line);
  }
  return block;
}
