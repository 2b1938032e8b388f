/** Slides. A title is a heading; hidden slides and the speaker's notes, which students may not have, are not read. */
import { posix } from 'node:path';
import { DomUtils, parseDocument } from 'htmlparser2';
import { asBoilerplate, type DocumentPart, heading, paragraph } from './document.js';
import { openOfficeFile } from './office.js';

type Nodes = ReturnType<typeof parseDocument>['children'];

const TITLE_LEVELS: Record<string, number> = { ctrTitle: 1, title: 2 };
const MARGINALIA = ['ftr', 'hdr', 'dt', 'sldNum'];

const all = (names: string[], nodes: Nodes) => DomUtils.findAll((element) => names.includes(element.name), nodes);

function linesOf(nodes: Nodes): string[] {
  return all(['a:p'], nodes).map((line) =>
    all(['a:t', 'a:br'], [line])
      .map((run) => (run.name === 'a:br' ? '\n' : DomUtils.textContent(run)))
      .join(''),
  );
}

function readSlide(slide: Nodes, number: number): DocumentPart[] {
  const parts = all(['p:sp', 'a:tr'], slide).map((shape) => {
    if (shape.name === 'a:tr') {
      const cells = all(['a:tc'], [shape]).map((cell) => linesOf([cell]).join(' '));
      return paragraph(cells.join(' | '), number);
    }
    const text = linesOf([shape]).join('\n').trimEnd();
    const role = all(['p:ph'], [shape])[0]?.attribs.type ?? '';
    const level = TITLE_LEVELS[role];
    if (level) return heading(text, level, number);
    return MARGINALIA.includes(role) ? asBoilerplate(paragraph(text, number)) : paragraph(text, number);
  });
  // Shapes are stored back to front, so the title may be anywhere.
  return parts.toSorted((a, b) => Number(b.kind === 'heading') - Number(a.kind === 'heading'));
}

export async function readPptx(bytes: Buffer): Promise<DocumentPart[]> {
  const read = await openOfficeFile(bytes);
  const xml = async (path: string) => parseDocument(await read(path), { xmlMode: true }).children;
  const links = all(['Relationship'], await xml('ppt/_rels/presentation.xml.rels'));
  const targets = new Map(links.map(({ attribs }) => [attribs.Id, attribs.Target]));
  const presentation = await xml('ppt/presentation.xml');
  const first = Number(all(['p:presentation'], presentation)[0]?.attribs.firstSlideNum ?? 1);

  const parts: DocumentPart[] = [];
  for (const [at, { attribs }] of all(['p:sldId'], presentation).entries()) {
    const slide = await xml(posix.resolve('/ppt', targets.get(attribs['r:id']) ?? '').slice(1));
    const isHidden = ['0', 'false'].includes(all(['p:sld'], slide)[0]?.attribs.show ?? '');
    if (!isHidden) parts.push(...readSlide(slide, first + at));
  }
  return parts;
}
