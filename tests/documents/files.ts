/** Writes the smallest PDF, docx and pptx files that show what a test needs. */
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

export interface PdfLine {
  text: string;
  y: number;
  x?: number;
  size?: number;
  code?: boolean;
}

interface PdfExtras {
  /** The entries of /PageLabels, such as `0 << /S /r >>`. */
  labels?: string;
  bookmarks?: { title: string; page: number }[];
  /** For the first page: more operators, and the dictionaries of its annotations. */
  painted?: string;
  annotations?: string[];
}

/** A page with no lines holds a picture. */
export function pdf(pages: PdfLine[][], extras: PdfExtras = {}): Buffer {
  const { labels, bookmarks = [], painted = '', annotations = [] } = extras;
  const pageRef = (page: number) => `${4 + 2 * page} 0 R`;
  const markRef = (mark: number) => `${4 + 2 * pages.length + mark} 0 R`;
  // Code 1 is a glyph with no meaning.
  const font = (name: string) =>
    `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding << /Differences [1 /uni0002] >> >>`;
  const draw = ({ text, y, x = 72, size = 10, code }: PdfLine) =>
    `BT /${code ? 'C' : 'P'} ${size} Tf ${x} ${y} Td (${text.replace(/[()\\]/g, '\\$&')}) Tj ET`;
  const picture = 'q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q';
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R ${labels ? `/PageLabels << /Nums [${labels}] >>` : ''} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, page) => pageRef(page)).join(' ')}] >>`,
    `<< ${bookmarks.length > 0 ? `/First ${markRef(0)}` : ''} >>`,
    ...pages.flatMap((lines, page) => {
      const content = [...lines.map(draw), ...(page === 0 && painted ? [painted] : [])].join('\n') || picture;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${5 + 2 * page} 0 R ` +
          (page === 0 && annotations.length > 0 ? `/Annots [${annotations.join(' ')}] ` : '') +
          `/Resources << /Font << /P ${font('Helvetica')} /C ${font('Courier')} >> >> >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
    ...bookmarks.map(({ title, page }, mark) => {
      const next = mark + 1 < bookmarks.length ? `/Next ${markRef(mark + 1)}` : '';
      return `<< /Title (${title}) /Parent 3 0 R /Dest [${pageRef(page)} /Fit] ${next} >>`;
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, at) => {
    table += `${`${file.length}`.padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + trailer, 'latin1');
}

export function zip(files: Record<string, string | Buffer>): Promise<Buffer> {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

const WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

/** A line break in `text` is a soft one. */
export function wordParagraph(text: string, style?: string): string {
  const runs = text.split('\n').map((line) => `<w:t xml:space="preserve">${line}</w:t>`);
  const properties = style ? `<w:pPr><w:pStyle w:val="${style.replaceAll(' ', '')}"/></w:pPr>` : '';
  return `<w:p>${properties}<w:r>${runs.join('<w:br/>')}</w:r></w:p>`;
}

export function docx(...body: string[]): Promise<Buffer> {
  const styles = ['heading 1', 'heading 2', 'toc 1', 'Source Code'].map(
    (name) => `<w:style w:type="paragraph" w:styleId="${name.replaceAll(' ', '')}"><w:name w:val="${name}"/></w:style>`,
  );
  return zip({
    'word/document.xml': `<w:document ${WORD}><w:body>${body.join('')}</w:body></w:document>`,
    'word/styles.xml': `<w:styles ${WORD}>${styles.join('')}</w:styles>`,
  });
}

export interface Slide {
  /** Text by the type of its placeholder, in the order in which the shapes are stored. */
  shapes: Record<string, string>;
  hidden?: boolean;
}

/** The slides' files are numbered backwards, as after slides are moved about. */
export function pptx(slides: Slide[]): Promise<Buffer> {
  const target = (at: number) => `slides/slide${slides.length - at}.xml`;
  const shape = ([type, text]: [string, string]) => {
    const lines = text.split('\n').map((line) => `<a:p><a:r><a:t>${line}</a:t></a:r></a:p>`);
    return `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${type}"/></p:nvPr></p:nvSpPr><p:txBody>${lines.join('')}</p:txBody></p:sp>`;
  };
  const ids = slides.map((_, at) => `<p:sldId r:id="r${at}"/>`);
  const links = slides.map((_, at) => `<Relationship Id="r${at}" Target="${target(at)}"/>`);
  const parts = slides.map(({ shapes, hidden }, at) => [
    `ppt/${target(at)}`,
    `<p:sld${hidden ? ' show="0"' : ''}><p:spTree>${Object.entries(shapes).map(shape).join('')}</p:spTree></p:sld>`,
  ]);
  return zip({
    'ppt/presentation.xml': `<p:presentation><p:sldIdLst>${ids.join('')}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    ...Object.fromEntries(parts),
  });
}
