/** What a page paints besides text, and where. */
import { getResolvedPDFJS } from 'unpdf';
import type { PdfPage } from './lines.js';

export type Matrix = number[];

export interface Box {
  left: number;
  right: number;
  bottom: number;
  top: number;
}

/** A `rule` is a level line, a `box` may be the setting for some text, and a `dot` may be a bullet. */
export type Graphic = Box & { kind: 'picture' | 'drawing' | 'symbol' | 'rule' | 'box' | 'dot' };

export interface Graphics {
  graphics: Graphic[];
  /** By font and character, in thousandths of the type size. */
  widths: Map<string, number>;
  /** How many were shown. pdf.js ends its list at an error, without a word. */
  characters: number;
}

/** Larger pictures are not decoded, which spares time and memory. The glyphs of a bitmap font are smaller. */
export const MOST_PIXELS = 20_000;
/** In points. */
const THICKEST_LINE = 3;
const LARGEST_BULLET = 7;
/** The points in each step of a path: move, line, cubic curve, quadratic curve and close. */
const POINTS_IN_STEP = [1, 1, 3, 2, 0];
/** A font with more glyphs that claim to be a space has lost their meanings, as in older Word's formulas. */
const MOST_SPACES = 2;
const STEPS_IN_ROUNDED_BOX = 12;

// pdf.js needs this to list a page's operators, and Node 20 lacks it.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length: number) {
      return this.slice(0, length);
    },
    writable: true,
    configurable: true,
  });
}

export function transformed([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: Matrix, x = 0, y = 0): [number, number] {
  return [a * x + c * y + e, b * x + d * y + f];
}

export function boxOf(matrix: Matrix, [x1, y1, x2, y2]: Iterable<number>): Box {
  const [[xa, ya], [xb, yb]] = [transformed(matrix, x1, y1), transformed(matrix, x2, y2)];
  return { left: Math.min(xa, xb), right: Math.max(xa, xb), bottom: Math.min(ya, yb), top: Math.max(ya, yb) };
}

/** One path may hold many figures, as all the lines of a table. Each is a list of steps, and a step is its points. */
function figuresIn(path: ArrayLike<number>, matrix: Matrix): [number, number][][][] {
  const figures: [number, number][][][] = [];
  for (let at = 0; at < path.length; ) {
    const step = path[at++] ?? 0;
    if (step === 0) figures.push([]);
    const points = Array.from({ length: POINTS_IN_STEP[step] ?? 0 }, () => transformed(matrix, path[at++], path[at++]));
    if (points.length > 0) figures.at(-1)?.push(points);
  }
  return figures;
}

function classify(steps: [number, number][][], fill: string | undefined): Graphic[] {
  const box = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  for (const [x, y] of steps.flat()) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.bottom, box.top] = [Math.min(box.bottom, y), Math.max(box.top, y)];
  }
  const [width, height] = [box.right - box.left, box.top - box.bottom];
  if (height <= THICKEST_LINE && width > height) return [{ ...box, kind: 'rule' }];
  if (width <= THICKEST_LINE || fill === '#ffffff') return [];
  if (Math.max(width, height) <= LARGEST_BULLET) return [{ ...box, kind: 'dot' }];
  const isOnEdge = ([x, y]: [number, number]) =>
    Math.min(x - box.left, box.right - x, y - box.bottom, box.top - y) <= 1;
  const isSlanted = steps.some(([[x, y] = [0, 0], curved], at) => {
    const [fromX = x, fromY = y] = steps[at - 1]?.at(-1) ?? [];
    return !curved && Math.min(Math.abs(x - fromX), Math.abs(y - fromY)) > 1;
  });
  const isBox = steps.length <= STEPS_IN_ROUNDED_BOX && steps.flat().every(isOnEdge) && !isSlanted;
  return [{ ...box, kind: isBox ? 'box' : 'drawing' }];
}

/** `toPage` turns the file's coordinates into those of the page as it is shown. */
export async function readGraphics(page: PdfPage, toPage: Matrix): Promise<Graphics> {
  const { OPS, AnnotationMode, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const graphics: Graphic[] = [];
  const widths = new Map<string, number>();
  let state = { matrix: toPage, fill: '#000000', font: '' };
  let [characters, textMatrix] = [0, [1, 0, 0, 1, 0, 0]];
  /** By font, the glyphs that say that they are spaces. */
  const blanks = new Map<string, Set<number>>();
  const saved: (typeof state)[] = [];

  // A picture fills the unit square, so it comes after a transform that stretches that square to the picture's size.
  // pdf.js leaves out a picture that it does not decode, and then that transform, with nothing painted, is its trace.
  let isUnpainted = false;
  function notePicture(): void {
    const box = boxOf(state.matrix, [0, 0, 1, 1]);
    const isLarge = Math.min(box.right - box.left, box.top - box.bottom) > THICKEST_LINE;
    if (isUnpainted && isLarge) graphics.push({ ...box, kind: 'picture' });
    isUnpainted = false;
  }
  function transform(matrix: Matrix): void {
    notePicture();
    state = { ...state, matrix: Util.transform(state.matrix, matrix) };
    isUnpainted = true;
  }
  function noteGlyph(glyph: { unicode: string; width: number; originalCharCode: number }): void {
    widths.set(state.font + glyph.unicode, glyph.width);
    characters += glyph.unicode.trim().length;
    if (glyph.unicode !== ' ') return;
    const codes = (blanks.get(state.font) ?? new Set()).add(glyph.originalCharCode);
    blanks.set(state.font, codes);
    if (codes.size <= MOST_SPACES || glyph.originalCharCode === [...codes][0]) return;
    const [x, y] = transformed(state.matrix, ...transformed(textMatrix));
    graphics.push({ left: x, right: x, bottom: y, top: y, kind: 'symbol' });
  }

  fnArray.forEach((operator, at) => {
    const args = argsArray[at];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(state);
    if (operator === OPS.paintFormXObjectBegin && args[0]) transform(args[0]);
    if (operator === OPS.transform) transform(args);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) {
      notePicture();
      state = saved.pop() ?? state;
    }
    if (operator === OPS.setFillRGBColor) state = { ...state, fill: args[0] };
    if (operator === OPS.setFillColorN) state = { ...state, fill: 'pattern' };
    if (operator === OPS.setFont) state = { ...state, font: args[0] };
    if (operator === OPS.beginText) textMatrix = [1, 0, 0, 1, 0, 0];
    if (operator === OPS.setTextMatrix) textMatrix = args[0];
    if (operator === OPS.moveText || operator === OPS.setLeadingMoveText) {
      textMatrix = Util.transform(textMatrix, [1, 0, 0, 1, ...args]);
    }
    if (operator === OPS.showText) {
      isUnpainted = false;
      for (const glyph of args[0]) if (typeof glyph?.unicode === 'string') noteGlyph(glyph);
    }
    if (operator === OPS.constructPath && args[0] !== OPS.endPath) {
      isUnpainted = false;
      const fill = [OPS.fill, OPS.eoFill].includes(args[0]) ? state.fill : undefined;
      for (const figure of figuresIn(args[1][0] ?? [], state.matrix)) graphics.push(...classify(figure, fill));
    }
  });
  notePicture();
  return { graphics, widths, characters };
}
