/** A page of answers as its writer sees it: with what was typed onto it, raised or struck out, and with its pictures. */
import type { Unread } from '../../core/notice.js';
import { labelOfLine, mayBeChoice } from '../labels.js';
import { type Box, boxOf, type Graphic, type Graphics, type Matrix, readGraphics, transformed } from './graphics.js';
import { type Line, type PdfPage, type Piece, type Row, readPieces, rowsOf, toLine } from './lines.js';
import { hasLabel, MARGIN, ReadingOrder, type Size } from './order.js';

type Thing = Box & { kind: Unread };

interface Annotation {
  subtype: string;
  rect: number[];
  hidden?: boolean;
  fieldType?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  buttonValue?: string;
  contentsObj?: { str: string };
  textContent?: string[];
}

interface Sheet extends Size {
  rows: Row[];
  typed: (Box & { text: string })[];
  things: Thing[];
}

const ANNOTATIONS: Record<string, Unread | null> = {
  Link: null,
  Popup: null,
  Text: 'comment',
  Caret: 'comment',
  Highlight: 'highlight',
  Underline: 'highlight',
  Stamp: 'picture',
  FileAttachment: 'object',
};
const TYPED_SIZE = 10;
/** The cosine of the steepest text that is read as level, at 10 degrees. */
const LEVEL = 0.985;
/** In points. The lines of a table keep further from its text. */
const SNUG = 5;

/** A line that goes through words and little else strikes them out. One that they were typed over is longer. */
function withoutStruck(row: Row, rules: readonly Box[], widths: Graphics['widths']): Piece[] {
  const crosses = (rule: Box, { y, size }: Piece) => rule.bottom > y + 0.12 * size && rule.top < y + 0.55 * size;
  const crossing = rules.filter((rule) => row.some((piece) => crosses(rule, piece)));
  if (crossing.length === 0) return row;
  const words = row.flatMap((piece) => {
    const widthOf = (text: string) => [...text].reduce((sum, each) => sum + (widths.get(piece.font + each) ?? 300), 0);
    const xAt = (index: number) => piece.x + (piece.width * widthOf(piece.text.slice(0, index))) / widthOf(piece.text);
    return [...piece.text.matchAll(/[\p{L}\d]+|\S/gu)].map(({ 0: text, index }) => {
      return { piece, index, end: index + text.length, left: xAt(index), right: xAt(index + text.length) };
    });
  });
  const struck = crossing.flatMap((rule) => {
    const under = words.filter(({ left, right }) => left + right > 2 * rule.left && left + right < 2 * rule.right);
    const covered = (under.at(-1)?.right ?? 0) - (under[0]?.left ?? 0);
    return Math.abs(rule.right - rule.left - covered) < row[0].size ? under : [];
  });
  return row.flatMap((piece) => {
    const own = struck.filter((word) => word.piece === piece);
    const isStruck = (at: number) => own.some(({ index, end }) => at >= index && at < end);
    const text = piece.text.replace(/\S/g, (each, at) => (isStruck(at) ? '' : each)).replace(/ +/g, ' ');
    return text.trim() ? { ...piece, text } : [];
  });
}

function withScripts(row: readonly Piece[]): Piece[] {
  let base = row[0];
  return row.map((piece) => {
    const rise = base && piece.size < 0.9 * base.size ? (piece.y - base.y) / base.size : 0;
    if (Math.abs(rise) >= 0.06) return { ...piece, script: rise > 0 ? '^' : '_' };
    base = piece;
    return piece;
  });
}

/** A fraction's bar is as long as the longer of its halves, which the lines of a table and an underline are not. */
function isFractionBar(rule: Box, pieces: readonly Piece[]): boolean {
  const near = pieces.filter(({ x, width }) => x < rule.right && x + width > rule.left);
  const above = near.filter(({ y, size }) => y > rule.top && y - rule.top < 0.8 * size);
  const below = near.filter(({ y, size }) => y < rule.bottom && rule.bottom - y < 1.3 * size);
  const halves = [above, below].map((half) => ({
    left: Math.min(...half.map(({ x }) => x)) - rule.left,
    right: rule.right - Math.max(...half.map(({ x, width }) => x + width)),
  }));
  return halves.every(({ left, right }) => Math.abs(left - right) < 3) && halves.some(({ left }) => Math.abs(left) < 2);
}

/** A line or a box that fits some words says something of them: a bar above negates, and the rest may choose. */
function asDecoration({ kind, left, right, bottom, top }: Graphic, pieces: readonly Piece[]): Thing | undefined {
  const fitted = (isLevel: (piece: Piece) => boolean) => {
    const words = pieces.filter((piece) => isLevel(piece) && piece.x < right && piece.x + piece.width > left);
    const reaches = (end: number) => words.some(({ x, width }) => end > x - SNUG && end < x + width + SNUG);
    return reaches(left) && reaches(right) ? words : [];
  };
  const on = ({ y }: Piece, what: Unread) => ({ left, right, bottom: y, top: y, kind: what });
  const [barred] = fitted(({ y, size }) => kind === 'rule' && bottom > y + 0.55 * size && top < y + size);
  if (barred) return on(barred, 'equation');
  const marked = fitted(({ y, size }) =>
    kind === 'rule'
      ? bottom < y && top > y - 0.3 * size
      : kind === 'box' && y > bottom - 1 && y < top && top - bottom < 2 * size,
  );
  const [first] = marked;
  // "Q1: a or b" may be one piece, and then its label says nothing of the part that is marked.
  const isChoice = first && (left > first.x + SNUG || mayBeChoice(marked.map(({ text }) => text).join(' ')));
  return isChoice ? on(first, 'highlight') : undefined;
}

function unreadKind(graphic: Graphic, pieces: readonly Piece[], page: Size): Unread | undefined {
  const { kind, left, right, bottom, top } = graphic;
  if (kind === 'picture' || kind === 'drawing' || kind === 'symbol') return kind;
  if (kind === 'dot') {
    const isBullet = pieces.some(({ x, y, size }) => Math.abs(y - bottom) < size && x > left && x < right + 3 * size);
    return isBullet ? undefined : 'drawing';
  }
  if (kind === 'rule') return right - left < page.width / 2 && isFractionBar(graphic, pieces) ? 'equation' : undefined;
  // A wide, empty box is the space for an answer.
  const holdsText = pieces.some(({ x, y, width }) => x < right && x + width > left && y > bottom - 1 && y < top);
  return holdsText || right - left > page.width / 2 ? undefined : 'drawing';
}

function typedIn({
  subtype,
  fieldType,
  fieldValue,
  options,
  contentsObj,
  textContent,
}: Annotation): string | undefined {
  if (subtype === 'FreeText') return contentsObj?.str || textContent?.join('\n') || undefined;
  const shown = (value: string) => options?.find(({ exportValue }) => exportValue === value)?.displayValue ?? value;
  if (fieldType === 'Tx' || fieldType === 'Ch')
    return [fieldValue ?? []].flat().map(shown).join(', ') || textContent?.join('\n') || '';
  return fieldType === 'Btn' && (!fieldValue || fieldValue === 'Off') ? '' : undefined;
}

/** Puts a check box or a radio button among the words beside it. False, if it has no such place. */
function placeButton(
  { checkBox, radioButton, fieldValue, buttonValue }: Annotation,
  box: Box,
  rows: readonly Row[],
): boolean {
  const middle = (box.left + box.right) / 2;
  const row = rows.find((pieces) =>
    pieces.some(({ x, y, size }) => y > box.bottom - 3 && y < box.top && x > middle && x < box.right + 2 * size),
  );
  if (!(checkBox || radioButton) || !row || row.some(({ x, width }) => x < middle && x + width > middle)) return false;
  const isChosen = fieldValue && (radioButton ? fieldValue === buttonValue : fieldValue !== 'Off');
  const button = { ...row[0], text: isChosen ? '☒' : '☐', x: box.left, width: 0 };
  row.splice(
    row.findIndex(({ x }) => x > middle),
    0,
    button,
  );
  return true;
}

function sidewaysThing({ x, y, width, angle }: Piece): Thing {
  const ends = [x, y, x + width * Math.cos(angle), y + width * Math.sin(angle)];
  return { ...boxOf([], ends), kind: 'sideways' };
}

export async function readSheet(page: PdfPage): Promise<Sheet> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  // The viewport counts down from the top.
  const toPage: Matrix = transform.map((value, at) => (at === 5 ? height - value : at % 2 ? -value : value));
  const all = (await readPieces(page, '\ufffd')).map((piece) => {
    const [x, y] = transformed(toPage, piece.x, piece.y);
    return { ...piece, x, y, angle: piece.angle - (page.rotate * Math.PI) / 180 };
  });
  const pieces = all.filter(({ angle }) => Math.cos(angle) >= LEVEL);
  const things = all.filter(({ angle }) => Math.cos(angle) < LEVEL).map(sidewaysThing);
  const { graphics, widths, characters } = await readGraphics(page, toPage);
  const rules = graphics.filter(({ kind }) => kind === 'rule');
  const rows = rowsOf(pieces).map((row) => withScripts(withoutStruck(row, rules, widths)));
  const sheet: Sheet = { width, height, rows: rows.filter((row): row is Row => row.length > 0), typed: [], things };
  for (const graphic of graphics) {
    const kind = unreadKind(graphic, pieces, sheet);
    const thing = kind ? { ...graphic, kind } : asDecoration(graphic, pieces);
    if (thing) sheet.things.push(thing);
  }
  if (characters < 0.8 * pieces.reduce((sum, { text }) => sum + text.replaceAll(' ', '').length, 0)) {
    sheet.things.push({ left: 0, right: width, bottom: 0, top: height, kind: 'object' });
  }
  for (const annotation of (await page.getAnnotations()) as Annotation[]) {
    const [text, kind = 'drawing'] = [typedIn(annotation), ANNOTATIONS[annotation.subtype]];
    if (annotation.hidden || kind === null) continue;
    const box = boxOf(toPage, annotation.rect);
    if (placeButton(annotation, box, sheet.rows)) continue;
    if (text === undefined) sheet.things.push({ ...box, kind });
    else if (text.trim()) sheet.typed.push({ ...box, text: text.replace(/\r\n?/g, '\n').trim() });
  }
  return sheet;
}

/** Where answers stand in a table, only space sets a row's number apart. It gets a bar, as in a Word table. */
function markNumberedRows(rows: readonly Row[]): void {
  const numbered = rows.filter(
    ([first, next]) => /^\d{1,2}$/.test(first.text) && (!next || next.x - first.x - first.width > 0.7 * first.size),
  );
  const [model] =
    numbered.find((row) => {
      const [first, next = rows[rows.indexOf(row) + 1]?.[0]] = row;
      return next && !next.fixedWidth && next.x > first.x + first.size && next.y > first.y - first.size;
    }) ?? [];
  const column = numbered.filter(([{ x, size }]) => model && Math.abs(x - model.x) < size);
  const [top] = column;
  const labels = rows.map((row) => labelOfLine(toLine(row).text));
  if (!top || labels.some((label, at) => label && (label.word || at < rows.indexOf(top)))) return;
  const isRising = column.every(([{ text }], at) => Number(text) > Number(column[at - 1]?.[0].text ?? 0));
  const isInHeadings = rows.filter(([{ size }]) => size < top[0].size).length > rows.length / 2;
  if (isRising && !isInHeadings && column.length > 1) for (const [first] of column) first.text += ' |';
}

/** An editor may print a number beside each line. They count up from 1, and the labels of the answers come after them. */
function dropLineNumbers(sheets: readonly Sheet[]): void {
  const numbered: Row[] = [];
  for (const row of sheets.flatMap(({ rows }) => rows))
    if (row[0].text === `${numbered.length + 1}`) numbered.push(row);
  const labels = numbered.map((row) =>
    labelOfLine(
      row
        .slice(1)
        .map(({ text }) => text)
        .join(' '),
    ),
  );
  if (labels.filter((label, at) => label?.word && label.number !== `${at + 1}`).length < 2) return;
  for (const row of numbered) row.shift();
  for (const sheet of sheets) sheet.rows = sheet.rows.filter((row) => row.length > 0);
}

/** The upper parts of a formula stand above the label of its line, closer than a line of text would. They go after it. */
function lowerFormulas(lines: Line[]): void {
  for (const label of lines.filter(hasLabel)) {
    const isBeside = (line: Line) => !line.isWhole && !hasLabel(line) && line.x > label.x + label.size;
    const stacked = lines.filter(
      (line) => isBeside(line) && line.x < label.right + 2 * label.size && Math.abs(line.y - label.y) < label.size,
    );
    if (stacked.some(({ y }) => Math.abs(y - label.y) > 0.3 * label.size)) label.unread = ['equation'];
    const top = Math.max(label.y, ...stacked.map(({ y }) => y));
    const isRaised = (line?: Line) => line && isBeside(line) && line.y > label.y && line.y < top + 0.9 * label.size;
    const at = lines.indexOf(label);
    let first = at;
    while (isRaised(lines[first - 1])) first -= 1;
    lines.splice(first, 0, ...lines.splice(at, 1));
  }
}

/** For each page, its lines in order, and the things that come before the first. */
export function layOut(sheets: readonly Sheet[]): { lines: Line[]; unread: Unread[] }[] {
  dropLineNumbers(sheets);
  markNumberedRows(sheets.flatMap(({ rows }) => rows));
  const placeOf = ({ left, top }: Box) => `${Math.round(left)} ${Math.round(top)}`;
  const places = sheets.map(({ things }) => new Set(things.map(placeOf)));
  return sheets.map((sheet) => {
    const order = new ReadingOrder(sheet.rows.map(toLine), sheet);
    lowerFormulas(order.lines);
    const labelsBy = ({ bottom, top }: Box) =>
      order.lines.filter((line) => line.y >= bottom - 3 && line.y < top - 3 && hasLabel(line));
    for (const box of sheet.typed) {
      // A label may stand halfway down its field.
      const [label] = labelsBy(box).filter(({ right, isAdded }) => right <= box.left + 3 && !isAdded);
      const y = label?.y ?? Math.max(box.top - TYPED_SIZE - 2, box.bottom);
      order.insert({
        text: box.text,
        x: box.left,
        right: box.right,
        y,
        size: TYPED_SIZE,
        isAdded: true,
        isWhole: true,
      });
    }
    const isLogo = (thing: Thing) =>
      (thing.bottom > sheet.height * (1 - 1.5 * MARGIN) || thing.top < sheet.height * 1.5 * MARGIN) &&
      places.filter((others) => others.has(placeOf(thing))).length > 1;
    const unread: Unread[] = [];
    for (const thing of sheet.things.filter((each) => !isLogo(each))) {
      // What lies beside a label, or across several, may belong to any of them.
      const middle = order.lines[order.before({ x: thing.left, y: (thing.top + thing.bottom) / 2 })];
      const beside = labelsBy(thing);
      const isBesideOne = beside.length === 1 && beside.every(({ right }) => right <= thing.left + 3);
      for (const line of isBesideOne ? beside : [middle, ...beside]) {
        if (line) line.unread = [...new Set(line.unread).add(thing.kind)];
        else if (!unread.includes(thing.kind)) unread.push(thing.kind);
      }
    }
    return { lines: order.lines, unread };
  });
}
