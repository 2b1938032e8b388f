/** Plain text and reST. Form feeds, where there are any, separate pages. */
import { asBoilerplate, type DocumentPart, heading, type Page, paragraph } from './document.js';

const UNDERLINED =
  /^(?:([=\-~^"*+#])\1{2,}[ \t]*\n)?(?=.{0,20}[\p{L}\d])(.{1,200})\n([=\-~^"*+#])\3{2,}[ \t]*(?:\n|$)/u;
const HASHED = /^(#{1,6}) +(\S.*)$/;
const NUMBERED = /^(?:(?:Chapter|Lecture|Part|Unit|Week) \d+\b|(\d+(?:\.\d+)*)\.? +\p{Lu}).{0,70}(?<![.,;:])$/u;
const NAVIGATION_DIRECTIVE = /^\.\. (toctree::|contents::|index::|_[^:]+:$)/;

export function paragraphsOf(text: string): string[] {
  return text
    .split(/\n(?:[^\S\n]*\n)+/)
    .map((block) => block.replace(/^\n+/, '').trimEnd())
    .filter(Boolean);
}

export function readPlainText(text: string): DocumentPart[] {
  // In reST a style of underline takes its level from the order of first appearance.
  const styles: string[] = [];
  let inDirective = false;

  function readBlock(block: string, page: Page): DocumentPart[] {
    inDirective = NAVIGATION_DIRECTIVE.test(block) || (inDirective && /^\s/.test(block));
    if (inDirective) return [asBoilerplate(paragraph(block, page))];
    const underlined = UNDERLINED.exec(block);
    if (underlined) {
      const [whole, over = '', title = '', under = ''] = underlined;
      if (!styles.includes(over + under)) styles.push(over + under);
      return [heading(title, styles.indexOf(over + under) + 1, page), paragraph(block.slice(whole.length), page)];
    }
    const [, hashes, title] = HASHED.exec(block) ?? [];
    if (hashes && title) return [heading(title, hashes.length, page)];
    const numbered = NUMBERED.exec(block);
    return [numbered ? heading(block, numbered[1]?.split('.').length ?? 1, page) : paragraph(block, page)];
  }

  const pages = text.split('\f');
  return pages.flatMap((content, at) =>
    paragraphsOf(content).flatMap((block) => readBlock(block, pages.length > 1 ? at + 1 : null)),
  );
}
