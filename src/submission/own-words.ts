/** What a student wrote in an answer's place, apart from the question and the template around it. */
import { shorten } from '../core/text.js';
import { ANSWER_WORD } from '../documents/labels.js';
import { CODE } from './sections/seen.js';

const IMAGE =
  /!\[[^\]\n]{0,300}\](\((?:(?!!\[)[^)\n])*\)|\[[^[\]\n]*\]|\])(\{[^{}\n]*\})?|<(img|video|embed|object|iframe)\s[^<>]*(src|data)=[^<>]*>|<svg\b[\s\S]*?(<\/svg>|(?![\s\S]))/;
const CODE_OR_IMAGE = new RegExp(`(${CODE.source})|${IMAGE.source}`, 'gim');
export const POINTS = /[([] ?[\d.]+ ?(points?|pts?|marks?)\.? ?[)\]]/gi;
const TEMPLATE = [
  POINTS,
  new RegExp(
    String.raw`^(#+ ${ANSWER_WORD}:?$|[*_> ]{0,4}${ANSWER_WORD}( ?\d+)?(\*\*)?[:：](\*\*|[*_](?!\S))?|\*\*${ANSWER_WORD}\*\*$)`,
    'gimu',
  ),
  /^[*_[(<> ]{0,4}((type|write|put|enter) )?(your answer( (goes )?here)?|click (or tap )?here to enter text|todo)[*_\])>. ]*$/gim,
  /_{3,}|\.{6,}|…{2,}\.*|^[-*+] \[ \]|^```\w*$|<\/?(br|p|div|center) ?\/?>/gm,
];
/** Words and symbols. Quotes, stops and the marks of emphasis differ from one copy of a question to the next. */
const TOKEN = /[\p{L}\d]+|(?<!\*)\*(?!\*)|[^\s.,:;?!_`*"'‘’“”|>#\\–—-]/gu;
const FIRST_WORDS = 12;

/** Without the pictures that Markdown and HTML link to. */
export const withoutImages = (text: string): string => text.replace(CODE_OR_IMAGE, '$1');

const withoutTemplate = (text: string) => TEMPLATE.reduce((left, pattern) => left.replace(pattern, ' '), text);

export function ownWords(written: string, question = ''): string {
  const text = withoutTemplate(withoutImages(written));
  const fold = ([token]: RegExpMatchArray) => token.normalize('NFKC').toLowerCase();
  const asked = [...withoutTemplate(question).matchAll(TOKEN)].map(fold);
  const opening = [...text.matchAll(TOKEN)].slice(0, asked.length);
  const last = opening.map(fold).join(' ') === asked.join(' ') ? opening.at(-1) : undefined;
  const own = last ? text.slice(last.index + last[0].length).replace(/^[.:?!_`*"'’”]*( \?)?(\s+\|(?!\S))*/, '') : text;
  return withoutTemplate(own.trim())
    .replace(/^\|\s*$/gm, '')
    .trim();
}

export function firstWords(written: string, question?: string): string {
  const words = ownWords(written, question).split(/\s+/, FIRST_WORDS + 1);
  return shorten(words.slice(0, FIRST_WORDS).join(' ') + (words.length > FIRST_WORDS ? '…' : ''), 120);
}
