/** A Word file as Word shows it with every change accepted. What is there and is not text leaves a mark. */
import { posix } from 'node:path';
import { codePoint } from 'dingbat-to-unicode';
import type { Unread } from '../../core/notice.js';
import { asBoilerplate, type DocumentPart, heading, paragraph } from '../document.js';
import { labelOfLine, mayBeChoice } from '../labels.js';
import { openOfficeFile } from '../office.js';
import { joinScripts, type Script, type Stretch } from '../scripts.js';
import { markedIn, markOf, withoutMarks } from '../unread.js';
import { equationText } from './equation.js';
import { startCounting } from './numbering.js';
import { childAt, childrenOf, type Element, isOn, parseXml, valueAt, within } from './xml.js';

const LISTING_STYLE = /^(source code|code|html preformatted|preformatted text)$/i;
/** Settings, what was deleted, and the codes behind fields. */
const UNSEEN = /Pr(Ex)?$|^(del|moveFrom|instrText|rt)$/;
/** Word draws these fields from their codes, and stores no result. */
const DRAWN_FIELD = /^\s*(EQ|SYMBOL|MACROBUTTON)\b/i;
const CHARACTERS: Record<string, string> = { tab: '\t', ptab: '\t', cr: '\n', noBreakHyphen: '\u2011' };
const UNREAD_ELEMENTS: Record<string, Unread> = {
  object: 'object',
  altChunk: 'object',
  subDoc: 'object',
  ddList: 'object',
  contentPart: 'drawing',
  commentReference: 'comment',
};
const SCRIPTS: Record<string, Script> = { superscript: '^', subscript: '_' };
const UNITS_PER_POINT = 12_700;
/** In points, below the top of the paragraph that holds it. A shape further off may stand under another question. */
const NEAR = { from: -6, to: 48 };
const MOST_TINT_IN_GREY = 24;
const MOST_HEADER_WORDS = 40;

interface Context {
  styles: ReadonlyMap<string | undefined, Element>;
  notes: Record<string, Element | undefined>;
  numberOf: ReturnType<typeof startCounting>;
}

/** What a paragraph holds: its own text, and then that of the shapes that hang on it. */
interface Content {
  stretches: Stretch[];
  shapes: DocumentPart[];
  /** The words that are underlined, boxed or shaded. */
  singledOut: string;
}

/** A style, and those that it is based on. */
function stylesFrom(id: string | undefined, { styles }: Context): Element[] {
  const chain: Element[] = [];
  for (let style = styles.get(id); style && !chain.includes(style); style = styles.get(valueAt(style, 'basedOn'))) {
    chain.push(style);
  }
  return chain;
}

const inherited = (chain: readonly Element[], ...path: string[]) =>
  chain.map((each) => childAt(each, ...path)).find(Boolean);

/** Fonts such as Symbol put other shapes in the places of ordinary letters. */
const inFont = (font: string, code: number) => codePoint(font, code >= 0xf000 ? code - 0xf000 : code)?.string;

function isNear(shape: Element): boolean {
  const [position] = within(shape, 'positionV');
  if (position) {
    if (position.attributes.relativeFrom === 'line') return true;
    const offset = Number(childAt(position, 'posOffset')?.text ?? 0) / UNITS_PER_POINT;
    return position.attributes.relativeFrom === 'paragraph' && offset >= NEAR.from && offset <= NEAR.to;
  }
  const style = shape.children.map(({ attributes }) => attributes.style ?? '').join(';');
  const offset = /position-vertical:top/.test(style) ? 0 : Number(/margin-top:(-?[\d.]+)pt/.exec(style)?.[1] ?? 0);
  return !/vertical-relative:(page|margin)/.test(style) && offset >= NEAR.from && offset <= NEAR.to;
}

function readShape(shape: Element, content: Content, context: Context): void {
  if (shape.children.some(({ attributes }) => attributes.hr)) return;
  const boxes = within(shape, 'txbxContent');
  const isPicture = within(shape, 'blip').length + within(shape, 'imagedata').length > 0;
  const mark = markOf(isPicture ? 'picture' : 'drawing');
  if (!isNear(shape)) {
    content.shapes.push(paragraph(markOf('floating')));
  } else if (boxes.length > 0) {
    content.shapes.push(...boxes.flatMap((box) => readBlocks(box, context)));
    if (isPicture || boxes.length > 1) content.shapes.push(paragraph(mark));
  } else if (childAt(shape, 'anchor')) {
    content.shapes.push(paragraph(mark));
  } else {
    content.stretches.push({ text: mark });
  }
}

function isSingledOut(run: Element): boolean {
  const fill = childAt(run, 'rPr', 'shd')?.attributes.fill ?? '';
  const channels = [...Buffer.from(fill, 'hex')];
  // Text that is pasted from a web page brings a white or grey ground with it.
  const isColoured = Math.max(...channels) - Math.min(...channels) > MOST_TINT_IN_GREY;
  return (
    isColoured || ['u', 'bdr'].some((name) => isOn(childAt(run, 'rPr', name)) && valueAt(run, 'rPr', name) !== 'nil')
  );
}

/** `formats` holds the run that the element is in, and the styles that apply to it. */
function readInline(element: Element, formats: Element[], content: Content, context: Context): void {
  const { name, attributes, children } = element;
  const format = (property: string) => inherited(formats, 'rPr', property);
  const add = (text: string, script?: Script) => void content.stretches.push({ text, script });
  if (DRAWN_FIELD.test(name === 'instrText' ? element.text : (attributes.instr ?? ''))) add(markOf('object'));
  if (UNSEEN.test(name)) return;
  if (name === 'r') {
    const own = [element, ...stylesFrom(valueAt(element, 'rPr', 'rStyle'), context), ...formats];
    if (['vanish', 'strike', 'dstrike'].some((property) => isOn(inherited(own, 'rPr', property)))) return;
    for (const child of children) readInline(child, own, content, context);
    if (isSingledOut(element))
      content.singledOut += childrenOf(element, 't')
        .map(({ text }) => text)
        .join('');
    // It may be how a choice is made.
    if (isOn(childAt(element, 'rPr', 'highlight')) && valueAt(element, 'rPr', 'highlight') !== 'white') {
      content.shapes.push(paragraph(markOf('highlight')));
    }
  } else if (name === 't' || name === 'sym') {
    const font = attributes.font ?? format('rFonts')?.attributes.ascii ?? '';
    const written = name === 't' ? element.text : String.fromCharCode(Number.parseInt(attributes.char ?? '', 16));
    const raised = Number(format('position')?.attributes.val ?? 0);
    add(
      written.replace(/\n/g, ' ').replace(/\S/g, (each) => inFont(font, each.charCodeAt(0)) ?? each),
      SCRIPTS[format('vertAlign')?.attributes.val ?? ''] ?? (raised >= 6 ? '^' : undefined),
    );
  } else if (name === 'br') {
    add('\n');
  } else if (name === 'oMath' || name === 'oMathPara') {
    add(equationText(element));
  } else if (name === 'drawing' || name === 'pict') {
    readShape(element, content, context);
  } else if (name === 'checkBox') {
    add(isOn(childAt(element, 'checked') ?? childAt(element, 'default')) ? '☒' : '☐');
  } else if (name === 'footnoteReference' || name === 'endnoteReference') {
    const note = context.notes[name]?.children.find((each) => each.attributes.id === attributes.id);
    add(` [${textOf(readBlocks(note, { ...context, notes: {} }), ' ')}]`);
  } else if (Object.hasOwn(UNREAD_ELEMENTS, name)) {
    add(markOf(UNREAD_ELEMENTS[name] as Unread));
  } else if (Object.hasOwn(CHARACTERS, name)) {
    add(`${CHARACTERS[name]}`);
  } else {
    // Alternatives show the same thing in several ways.
    const shown = name === 'AlternateContent' ? children.slice(0, 1) : children;
    for (const child of shown) readInline(child, formats, content, context);
  }
}

const textOf = (parts: readonly DocumentPart[], between: string) => parts.map(({ text }) => text).join(between);
const styleNameOf = (element: Element, { styles }: Context) => {
  const id = valueAt(element, 'pPr', 'pStyle');
  return valueAt(styles.get(id), 'name') ?? id ?? '';
};

function readParagraph(element: Element, context: Context): DocumentPart[] {
  const styleId = valueAt(element, 'pPr', 'pStyle');
  const styles = stylesFrom(styleId, context);
  const numbering = (name: string) => inherited([element, ...styles], 'pPr', 'numPr', name)?.attributes.val;
  const number = context.numberOf(numbering('numId') ?? '', numbering('ilvl'), styleId);
  const content: Content = { stretches: [], shapes: [], singledOut: '' };
  for (const child of element.children) readInline(child, styles, content, context);
  if (mayBeChoice(content.singledOut)) content.shapes.push(paragraph(markOf('highlight')));

  const style = styleNameOf(element, context);
  const written = joinScripts(content.stretches);
  if (LISTING_STYLE.test(style)) return [paragraph(written), ...content.shapes];
  // A picture before a label belongs to the answer above.
  const text =
    number +
    written
      .replace(/[ \t]+/g, ' ')
      .replace(/^((?:⟦\w+⟧ ?)+)(?=[^⟦\s])/gm, '$1\n')
      .trim();
  const level = Number(/^heading ?([1-6])$/i.exec(style)?.[1] ?? /^title$/i.test(style));
  const own = level
    ? [heading(withoutMarks(text), level), paragraph(markedIn(text).map(markOf).join(''))]
    : [paragraph(text.trimEnd())];
  return [...(/^toc/i.test(style) ? own.map(asBoilerplate) : own), ...content.shapes].filter((part) => part.text);
}

/** A row reads best as one paragraph, unless the table only lays out the page. */
function readRow(row: Element, context: Context): DocumentPart[] {
  if (childAt(row, 'trPr', 'del')) return [];
  const cells = within(row, 'tc').map((cell) => readBlocks(cell, context));
  const isListItem = within(within(row, 'tc')[0], 'numPr').length > 0;
  if (isListItem || cells.flat().some(({ kind }) => kind === 'heading')) return cells.flat();
  const texts = cells.map((parts) => textOf(parts, '\n'));
  const first = texts.findIndex(Boolean);
  return first < 0 ? [] : [paragraph(texts.slice(first).join(' | ').replace(/\| +/g, '| ').trimEnd())];
}

function readBlocks(parent: Element | undefined, context: Context): DocumentPart[] {
  const parts: DocumentPart[] = [];
  let listing: DocumentPart | undefined;
  /** Where the end of a paragraph is deleted, it runs into the next. */
  let carried: Element[] = [];
  for (const element of parent?.children ?? []) {
    const { name, children } = element;
    if (name === 'p' && ['del', 'moveFrom', 'vanish'].some((end) => isOn(childAt(element, 'pPr', 'rPr', end)))) {
      carried = [...carried, ...children.filter((child) => child.name !== 'pPr')];
      if (element !== parent?.children.findLast((other) => other.name === 'p')) continue;
      parts.push(...readParagraph({ ...element, children: carried }, context));
    } else if (name === 'p') {
      const read = readParagraph({ ...element, children: [...carried.splice(0), ...children] }, context);
      const line = LISTING_STYLE.test(styleNameOf(element, context)) ? read[0] : undefined;
      if (listing && line) listing.text += `\n${read.shift()?.text}`;
      listing = line && (listing ?? line);
      parts.push(...read);
    } else if (name === 'tr') {
      parts.push(...readRow(element, context));
    } else if (/^(tbl|sdt|sdtContent|customXml|ins|moveTo)$/.test(name)) {
      listing = undefined;
      for (const part of readBlocks(element, context)) parts.push(part);
    } else {
      parts.push(...readParagraph({ ...element, children: [element] }, context));
    }
  }
  return parts.map((part) => ({ ...part, text: part.text.replace(/^\n+/, '').trimEnd() }));
}

export async function readDocx(bytes: Buffer): Promise<DocumentPart[]> {
  const read = await openOfficeFile(bytes);
  const optional = (path: string) => read(path).then(parseXml, () => undefined);
  async function linksOf(path: string): Promise<(type: string) => string[]> {
    const { dir, base } = posix.parse(path);
    const links = childrenOf(await optional(posix.join(dir, '_rels', `${base}.rels`)), 'Relationship');
    return (type) =>
      links.flatMap(({ attributes: { Type, Target = '' } }) =>
        Type?.endsWith(`/${type}`) ? posix.resolve('/', dir, Target).slice(1) : [],
      );
  }
  const [main = 'word/document.xml'] = (await linksOf(''))('officeDocument');
  const linked = await linksOf(main);
  const related = (type: string) => optional(linked(type)[0] ?? `word/${type}.xml`);

  const body = childAt(parseXml(await read(main)), 'body');
  if (!body) throw new Error('it has no body');
  const context: Context = {
    styles: new Map(childrenOf(await related('styles'), 'style').map((style) => [style.attributes.styleId, style])),
    notes: { footnoteReference: await related('footnotes'), endnoteReference: await related('endnotes') },
    numberOf: startCounting(await related('numbering')),
  };
  const parts = readBlocks(body, context);
  // Headers and footers hold names and page numbers, and are left out. One that may hold an answer leaves a mark.
  const margins = await Promise.all([...linked('header'), ...linked('footer')].map(optional));
  const mayAnswer = ({ text }: DocumentPart) =>
    parts.length === 0 || labelOfLine(text)?.word || text.split(' ').length > MOST_HEADER_WORDS;
  const isAnswerInMargin = margins.some((margin) => readBlocks(margin, context).some(mayAnswer));
  return isAnswerInMargin ? [paragraph(markOf('floating')), ...parts] : parts;
}
