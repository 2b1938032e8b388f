/** C as text. Every function here keeps each line at its number. */

// The closing marks are optional, so that an unclosed one costs a single pass.
const COMMENT_OR_LITERAL =
  /\/\/(?:\\\n|[^\n])*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\[\s\S]|[^"\\\n])*"?|(?<!\b\d\w{0,40})'(?:\\[\s\S]|[^'\\\n])*'?/g;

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

export interface Stretch {
  kind: 'code' | 'comment' | 'literal';
  text: string;
}

/** Joined, the stretches give the source back. */
export function stretchesOf(source: string): Stretch[] {
  return source
    .split(new RegExp(`(${COMMENT_OR_LITERAL.source})`))
    .map((text, index) => ({ text, kind: index % 2 === 0 ? 'code' : isComment(text) ? 'comment' : 'literal' }));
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

/** Splits a file at the top level, by braces alone, so that it needs none of the file's headers. */
export function topLevelDeclarations(source: string): Declaration[] {
  const code = blankCommentsAndLiterals(source).replace(/^[ \t]*#(?:\\\n|.)*/gm, blank);
  const declarations: Declaration[] = [];
  let start: number | undefined;
  let bodyStart: number | undefined;
  let depth = 0;
  let previous = '';
  for (const { 0: mark, index } of code.matchAll(/\S/g)) {
    start ??= index;
    if (mark === '{' && depth++ === 0 && previous === ')') bodyStart = index;
    if (mark === '}') depth -= 1;
    if (depth === 0 && (mark === ';' || (mark === '}' && bodyStart !== undefined))) {
      declarations.push({ start, end: index + 1, bodyStart });
      start = bodyStart = undefined;
    }
    previous = mark;
  }
  return declarations;
}
