/** C and C++ as text. Every function here keeps each line at its number. */
import { isUtf8 } from 'node:buffer';

// The closing marks are optional, so that an unclosed one costs a single pass.
const COMMENT_OR_LITERAL = new RegExp(
  [
    /\/\/(?:\\\n|[^\n])*/,
    /\/\*[\s\S]*?(?:\*\/|$)/,
    /\b(?:u8|[uUL])?R"(?<mark>[^\s()\\]{0,16})\([\s\S]*?(?:\)\k<mark>"|$)/,
    /"(?:\\[\s\S]|[^"\\\n])*"?/,
    // Inside a number, a quote separates digits.
    /'(?<!\b\d[\w']{0,40}')(?:\\[\s\S]|[^'\\\n])*'?/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

/** Changes a source as text, and leaves the bytes of its strings as they were saved. */
export function editSource(content: Buffer, edit: (source: string) => string): Buffer {
  const encoding = isUtf8(content) ? 'utf8' : 'latin1';
  return Buffer.from(edit(content.toString(encoding)), encoding);
}

export const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

const isComment = (token: string) => token.startsWith('/');

/** Keeps every offset too. */
export function blankComments(source: string): string {
  return source.replace(COMMENT_OR_LITERAL, (token) => (isComment(token) ? blank(token) : token));
}

/** Leaves only code: no comments, and nothing between quotes. Keeps every offset too. */
export function blankCommentsAndLiterals(source: string): string {
  return source.replace(COMMENT_OR_LITERAL, blank);
}

/** What a file includes in quotes, in lower case and without folders. */
export function includedNames(content: Buffer): string[] {
  const includes = blankComments(String(content)).matchAll(/^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"/gm);
  return [...includes].map(([, written = '']) => written.replace(/.*[/\\]/, '').toLowerCase());
}

export const holdsMain = (content?: Buffer): boolean => /\bmain\s*\(/.test(blankCommentsAndLiterals(String(content)));

export interface Stretch {
  kind: 'code' | 'comment' | 'literal';
  text: string;
}

/** Joined, the stretches give the source back. */
export function stretchesOf(source: string): Stretch[] {
  const stretches: Stretch[] = [];
  let end = 0;
  for (const { 0: text, index } of source.matchAll(COMMENT_OR_LITERAL)) {
    stretches.push(
      { kind: 'code', text: source.slice(end, index) },
      { kind: isComment(text) ? 'comment' : 'literal', text },
    );
    end = index + text.length;
  }
  return [...stretches, { kind: 'code', text: source.slice(end) }];
}

/** Marks a line end that the preprocessor does not see. It is a noncharacter, so no text holds it. */
const HIDDEN_LINE_END = '\uffff';

/** Reads directives as the preprocessor does, however they are spelt, and drops comments on the way. */
export function dropDirectives(source: string, unwanted: (directive: string) => boolean): string {
  const lines = source
    .replaceAll('??/', '\\')
    .replace(/\\[ \t]*\n/g, HIDDEN_LINE_END)
    .split('\n');
  const spliced = lines.map((line) => moveHiddenEnds(line)).join('\n');
  const uncommented = spliced.replace(COMMENT_OR_LITERAL, (token) =>
    isComment(token) ? ` ${token.replace(/[^\n]/g, '').replaceAll('\n', HIDDEN_LINE_END)}` : token,
  );
  return uncommented
    .split('\n')
    .map((line) => {
      const whole = moveHiddenEnds(line);
      const directive = /^[\s\0]*(?:#|%:|\?\?=)[\s\0]*(.*)/s.exec(whole)?.[1];
      return directive !== undefined && unwanted(directive) ? blank(whole) : whole;
    })
    .join('\n');
}

function moveHiddenEnds(line: string): string {
  const parts = line.split(HIDDEN_LINE_END);
  return parts.join('') + '\n'.repeat(parts.length - 1);
}

export interface Declaration {
  start: number;
  end: number;
  /** Where a function's opening brace is. */
  bodyStart?: number;
}

const OPENS_SCOPE = /^(?:(?:inline\s+)?namespace\b[\w\s:]*|extern\s*)$/;
const ENDS_SIGNATURE = /\)\s*(?:(?:const|noexcept|override)\s*)*(?:->[^;={]*)?$/;

/**
 * Splits a file at the top level, by braces alone, so that it needs none of the file's headers.
 * What a namespace holds counts as top level.
 */
export function topLevelDeclarations(source: string): Declaration[] {
  const code = blankCommentsAndLiterals(source).replace(/^[ \t]*#(?:\\\n|.)*/gm, blank);
  const declarations: Declaration[] = [];
  let start: number | undefined;
  let bodyStart: number | undefined;
  let depth = 0;
  let parentheses = 0;
  for (const { 0: mark, index } of code.matchAll(/\S/g)) {
    start ??= index;
    if (depth === 0) parentheses += Number(mark === '(') - Number(mark === ')');
    if (parentheses > 0) continue;
    const head = depth === 0 && mark === '{' ? code.slice(Math.max(start, index - 300), index) : undefined;
    if ((head !== undefined && OPENS_SCOPE.test(head)) || (depth === 0 && mark === '}')) {
      start = undefined;
      continue;
    }
    if (head !== undefined && ENDS_SIGNATURE.test(head)) bodyStart = index;
    depth += Number(mark === '{') - Number(mark === '}');
    if (depth === 0 && (mark === ';' || (mark === '}' && bodyStart !== undefined))) {
      declarations.push({ start, end: index + 1, bodyStart });
      start = bodyStart = undefined;
    }
  }
  return declarations;
}

/** The functions that a source defines for other files to call. */
export function exportedFunctions(source: string): string[] {
  const code = blankComments(source);
  return topLevelDeclarations(code)
    .map(({ start, bodyStart = start }) => code.slice(start, Math.min(bodyStart, start + 500)))
    .flatMap((head) => (/\bstatic\b/.test(head) ? [] : (/([\w:~]+)\s*\(/.exec(head)?.[1] ?? [])));
}
