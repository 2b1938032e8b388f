/** Has LibreOffice Writer and pandoc write documents, as a student's own programs would. */
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { workspace } from '../support/cli.js';

/** One grey pixel. */
export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==';

const NAMESPACES = Object.entries({
  office: 'office',
  text: 'text',
  table: 'table',
  style: 'style',
  form: 'form',
  draw: 'drawing',
  fo: 'xsl-fo-compatible',
  svg: 'svg-compatible',
}).map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);

const style = (name, family, properties) =>
  `<style:style style:name="${name}" style:family="${family}"><style:${family}-properties ${properties}</style:style>`;
const level = (at, format, suffix) =>
  `<text:list-level-style-number text:level="${at}" style:num-format="${format}" style:num-suffix="${suffix}"/>`;
const onPage = 'style:vertical-pos="from-top" style:vertical-rel="page" style:horizontal-pos="from-left"';
const STYLES = [
  style('raised', 'text', 'style:text-position="super 58%"/>'),
  style('lowered', 'text', 'style:text-position="sub 58%"/>'),
  style('struck', 'text', 'style:text-line-through-style="solid"/>'),
  style('underlined', 'text', 'style:text-underline-style="solid"/>'),
  style('hidden', 'text', 'text:display="none"/>'),
  style('spaced', 'paragraph', 'fo:margin-bottom="8pt"/>'),
  style('question', 'paragraph', 'fo:line-height="20pt" fo:margin-bottom="100pt"/>'),
  style('column', 'paragraph', 'fo:break-before="column"/>'),
  style('top', 'table-cell', 'fo:border="0.5pt solid #000000" fo:padding="4pt"/>'),
  style('middle', 'table-cell', 'fo:border="0.5pt solid #000000" fo:padding="4pt" style:vertical-align="middle"/>'),
  style('columns', 'section', '><style:columns fo:column-count="2" fo:column-gap="20pt"/></style:section-properties>'),
  style('placed', 'graphic', `${onPage} style:horizontal-rel="page" style:wrap="run-through" fo:border="none"/>`),
  `<text:list-style style:name="outer">${level(1, '1', '.')}${level(2, 'a', ')')}</text:list-style>`,
  `<text:list-style style:name="inner">${level(1, '1', '.')}</text:list-style>`,
];

/** Pieces of a Writer document. */
export const odf = {
  p: (text, name = 'spaced') => `<text:p text:style-name="${name}">${text}</text:p>`,
  span: (name, text) => `<text:span text:style-name="${name}">${text}</text:span>`,
  /** Each such item goes on from the last. */
  item: (content) =>
    `<text:list text:style-name="outer" text:continue-numbering="true"><text:list-item>${content}</text:list-item></text:list>`,
  list: (texts) =>
    `<text:list text:style-name="inner">${texts.map((text) => `<text:list-item>${odf.p(text)}</text:list-item>`).join('')}</text:list>`,
  table(rows, name = 'top') {
    const cell = (content) => `<table:table-cell table:style-name="${name}">${content}</table:table-cell>`;
    const body = rows.map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`).join('');
    return `<table:table><table:table-column table:number-columns-repeated="${rows[0].length}"/>${body}</table:table>`;
  },
  columns: (content) => `<text:section text:style-name="columns" text:name="Columns">${content}</text:section>`,
  picture: `<draw:frame text:anchor-type="as-char" svg:width="120pt" svg:height="50pt"><draw:image><office:binary-data>${PNG}</office:binary-data></draw:image></draw:frame>`,
  plot: '<draw:polyline text:anchor-type="as-char" svg:width="120pt" svg:height="50pt" svg:viewBox="0 0 120 50" draw:points="0,50 40,40 80,25 120,0"/>',
  box: (content, place = 'text:anchor-type="as-char"') =>
    `<draw:frame ${place} svg:width="300pt"><draw:text-box fo:min-height="20pt">${content}</draw:text-box></draw:frame>`,
  /** `top` is in points from the top of the first page. */
  at: (left, top) =>
    `draw:style-name="placed" text:anchor-type="page" text:anchor-page-number="1" svg:x="${left}pt" svg:y="${top}pt"`,
  /** A form's fields, each as its value and its place. They come first in a document. */
  fields(fields) {
    const controls = fields.map(
      ([value], at) =>
        `<form:textarea form:name="f${at}" form:id="f${at}" form:value="${value}" form:current-value="${value}"/>`,
    );
    const shapes = fields.map(
      ([, place], at) => `<draw:control ${place} svg:width="300pt" svg:height="60pt" draw:control="f${at}"/>`,
    );
    return `<office:forms><form:form form:name="Form">${controls.join('')}</form:form></office:forms>${shapes.join('')}`;
  },
};

const PAGE = `<style:page-layout style:name="page"><style:page-layout-properties fo:page-width="612pt" fo:page-height="792pt" fo:margin="72pt"/></style:page-layout>`;
const flat = (body) =>
  `<?xml version="1.0" encoding="UTF-8"?><office:document ${NAMESPACES.join(' ')} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
  <office:automatic-styles>${STYLES.join('')}${PAGE}</office:automatic-styles>
  <office:master-styles><style:master-page style:name="Standard" style:page-layout-name="page"/></office:master-styles>
  <office:body><office:text>${body}</office:text></office:body></office:document>`;

const WITH_FORMS = 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"true"}}';

/**
 * Each source, by its name, is Markdown or the body of a Writer document. Each becomes a docx and a PDF, and Markdown
 * is kept as it is too. Starting Writer is slow, so it starts once for each format.
 */
export async function writeAll(sources): Promise<Record<string, Buffer>> {
  const folder = await workspace({ 'plot.png': Buffer.from(PNG, 'base64') });
  const [flats, words] = [[], []];
  for (const [name, source] of Object.entries(sources)) {
    const isWriters = source.startsWith('<');
    await fs.writeFile(join(folder, `${name}.${isWriters ? 'fodt' : 'md'}`), isWriters ? flat(source) : source);
    if (!isWriters) await execa('pandoc', [`${name}.md`, '-o', `${name}.docx`], { cwd: folder });
    (isWriters ? flats : words).push(`${name}.${isWriters ? 'fodt' : 'docx'}`);
  }
  const convert = (format, names) =>
    execa(
      'soffice',
      [`-env:UserInstallation=file://${folder}/profile`, '--headless', '--convert-to', format, ...names],
      {
        cwd: folder,
      },
    );
  await convert(WITH_FORMS, [...flats, ...words]);
  await convert('docx', flats);
  const written = (await fs.readdir(folder)).filter((name) => /\.(md|docx|pdf)$/.test(name));
  return Object.fromEntries(written.map((name) => [name, fs.readFileSync(join(folder, name))]));
}
