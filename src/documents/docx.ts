import mammoth from 'mammoth';
import type { DocumentPart } from './document.js';
import { readHtml } from './html.js';
import { openOfficeFile } from './office.js';

const LISTING_STYLES = ['Source Code', 'Code', 'HTML Preformatted', 'Preformatted Text'];
const STYLES = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name^='toc'] => nav > p:fresh",
  ...LISTING_STYLES.map((style) => `p[style-name='${style}'] => pre:separator('\\n')`),
];

/** By way of HTML, which keeps the headings and the soft line breaks that mammoth's raw text loses. */
export async function readDocx(bytes: Buffer): Promise<DocumentPart[]> {
  // mammoth itself unpacks without a limit.
  await openOfficeFile(bytes);
  const withoutPictures = mammoth.images.imgElement(async () => ({ src: '' }));
  const { value } = await mammoth.convertToHtml({ buffer: bytes }, { styleMap: STYLES, convertImage: withoutPictures });
  return readHtml(value);
}
