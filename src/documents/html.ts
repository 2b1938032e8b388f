import { DomUtils, ElementType, parseDocument } from 'htmlparser2';
import { asBoilerplate, type DocumentPart, heading, paragraph } from './document.js';

type Node = ReturnType<typeof parseDocument>['children'][number];
type Element = Extract<Node, { attribs: unknown }>;

const UNSEEN = /^(head|title|script|style|template|noscript|svg|button|select|iframe)$/;
const BLOCK =
  /^(p|div|h[1-6]|pre|li|[uod]l|d[td]|table|tr|caption|blockquote|section|article|main|body|aside|nav|header|footer|figure|figcaption|details|summary|hr)$/;
const NAVIGATION_ROLE = /^(navigation|banner|contentinfo|search|doc-toc|doc-index)$/;
const NAVIGATION_NAME =
  /(^|\s)(toc|toctree-wrapper|nav|navbar|navigation|nav-panel|navheader|navfooter|breadcrumbs?|sphinxsidebar|footer)(\s|$)/i;
const PERMALINK = /^\s*[¶#§\p{Co}]?\s*$/u;
/** What may stand between the links of a menu. */
const SIGNPOSTS = /\b(next|prev|previous|up)\b|[^\p{L}]/giu;

interface Setting {
  navigation: boolean;
  link: boolean;
  preformatted: boolean;
  /** In the page's own content, where a header is a title and not the site's banner. */
  content: boolean;
}

function isNavigation({ name, attribs }: Element, setting: Setting): boolean {
  if (name === 'nav' || NAVIGATION_ROLE.test(attribs.role ?? '')) return true;
  if (name === 'header' || name === 'footer') return !setting.content;
  return name !== 'body' && NAVIGATION_NAME.test(`${attribs.id ?? ''} ${attribs.class ?? ''}`);
}

function isUnseen(element: Element): boolean {
  const { name, attribs } = element;
  return UNSEEN.test(name) || 'hidden' in attribs || (name === 'a' && PERMALINK.test(DomUtils.textContent(element)));
}

export function readHtml(html: string): DocumentPart[] {
  const parts: DocumentPart[] = [];
  let run = { text: '', unlinked: '', linked: false };

  function endRun(setting: Setting, level?: number): void {
    const text = setting.preformatted ? run.text.replace(/^\n+/, '').trimEnd() : run.text.replace(/ +/g, ' ').trim();
    const isMenu = !level && !setting.preformatted && run.linked && run.unlinked.replace(SIGNPOSTS, '') === '';
    // A page's title is often in its header.
    const isBoilerplate = isMenu || (setting.navigation && level !== 1);
    const part = level ? heading(text, level) : paragraph(text);
    if (text) parts.push(isBoilerplate ? asBoilerplate(part) : part);
    run = { text: '', unlinked: '', linked: false };
  }

  let loneItems = 0;
  /** Numbered questions with text between them are often exported as lists of one item each. */
  function numberOf(item: Element): string {
    const list = item.parent;
    if (list?.type !== ElementType.Tag || list.name !== 'ol' || (list.parent as Element | null)?.name === 'li')
      return '';
    const siblings = list.children.filter((child) => child.type === ElementType.Tag);
    return `${siblings.length > 1 ? siblings.indexOf(item) + 1 : ++loneItems}. `;
  }

  function visit(node: Node, outer: Setting): void {
    if (node.type === ElementType.Text) {
      run.text += outer.preformatted ? node.data : node.data.replace(/[ \t\n]+/g, ' ');
      if (outer.link) run.linked = true;
      else run.unlinked += node.data;
    }
    if (node.type !== ElementType.Tag || isUnseen(node)) return;
    const { name } = node;
    const setting = {
      navigation: outer.navigation || isNavigation(node, outer),
      link: outer.link || (name === 'a' && 'href' in node.attribs),
      preformatted: outer.preformatted || name === 'pre',
      content: outer.content || /^(main|article|section)$/.test(name),
    };
    // Word wraps each cell's text in a paragraph, and a row reads best as one.
    const isCellText = name === 'p' && node.parent?.type === ElementType.Tag && /^t[dh]$/.test(node.parent.name);
    const isBlock = (BLOCK.test(name) && !isCellText && !outer.preformatted) || setting.navigation !== outer.navigation;
    if (isBlock) endRun(outer);
    if (name === 'li' && isBlock) run.text = numberOf(node);
    if (name === 'br' || (BLOCK.test(name) && !isBlock && node.prev)) run.text += '\n';
    if (/^t[dh]$/.test(name) && run.text.trim()) run.text += ' | ';
    for (const child of node.children) visit(child, setting);
    if (isBlock) endRun(setting, /^h[1-6]$/.test(name) ? Number(name[1]) : undefined);
  }

  const page = { navigation: false, link: false, preformatted: false, content: false };
  for (const node of parseDocument(html, { recognizeSelfClosing: true }).children) visit(node, page);
  endRun(page);
  return parts;
}
