/**
 * Rubrics and students show a notation or describe a symptom, where a textbook names the concept. Small models do not
 * make that step, so a query is given the names as well.
 */
import type { FaultKind } from '../core/finding.js';

const NOTATION: [RegExp, string][] = [
  [/\w\+\+(?<!\bC\+\+)|\w--(?!\w)/, 'postincrement operator'],
  [/(?<!\w)(\+\+|--)\w\b/, 'increment operator'],
  [/\w->\w|\b[a-z]\.[a-z]{2,}\b/, 'referencing a structure field'],
  [/&&|\|\|/, 'logical operators'],
  [/ [&|^~] |\bcaret\b/, 'bitwise operators'],
  [/ (<<|>>) /, 'shift operators'],
  [/ % /, 'division and remainder'],
  [/ [<>]=? \w+ [<>]=? /, 'relational operators, comparisons'],
  [/[-+*/]= |\b(\w+) = \1 [-+*/] /, 'modifying assignment operators'],
  [/\w\[\w+\]\[\w+\]|\bmatri(x|ces)\b/, 'multidimensional arrays'],
  [/\b(int|char|double|float) ?\* ?\w/, 'pointer variable declarations'],
  [/\b[A-Z]{3,}\(/, 'macro arguments'],
];

const NAMED_CONSTANTS = /magic (number|value|constant)|(named|symbolic) constant|hard-?coded/i;

const WORDING: [RegExp, string][] = [
  [NAMED_CONSTANTS, 'a #define macro gives a symbolic name to a constant'],
  [/\bwarnings?\b|compiler('s)? (first )?(error|message)/i, 'compiling a program with -Wall, compiler errors'],
  [/\bindent/i, 'whitespace'],
  [/\brecord type/i, 'struct'],
  [/\bgeneric\b|\bany type\b/i, 'void pointer'],
  [/standard error/i, 'stderr, fprintf'],
  [/(visible|private|hidden) (to|from) .*\bfiles?\b/i, 'static function'],
  [/\bglobals?\b/i, 'file-scope variable'],
  [/segfault|segmentation fault/i, 'dereferencing an invalid pointer'],
  [/off[- ]by[- ]one|past the end|out of (range|bounds)/i, 'array bounds'],
  [/\b(on|from) the heap\b/i, 'malloc'],
];

const GOOD_NAMES =
  /\b(meaningful|descriptive|mnemonic|good|clear|cryptic|vague|well-chosen)\b[^.]{0,30}\bnam(es?|ing)\b|\bnames?\b[^.]{0,30}\b(meaningful|descriptive|says?|tells?|describes?|reflects?)\b/i;
const REPEATED_WORK =
  /repeat\w* (\w+ )?work|work (\w+ )?repeat|recomput|recalculat|\binvariant|strlen[^.]*\bcondition/i;

/**
 * Stock subjects that are worded with a book's commonest words. Every chapter has "variable" and "name" in it, though
 * the book may never say how to choose one. So where a query matches the first pattern, a piece must match the second.
 * The query for a fault is known by the fault's kind, whatever its wording.
 */
const STOCK_SUBJECTS: [RegExp, RegExp, FaultKind?][] = [
  [GOOD_NAMES, GOOD_NAMES],
  [REPEATED_WORK, REPEATED_WORK],
  [/\bcomments?\b/i, /\bcomment/i],
  [/\bindent/i, /\bindent|white ?space/i],
  [NAMED_CONSTANTS, /magic number|(named|symbolic) (constant|name)|^.*(#define|enumeration)/i],
  [
    /\b(does|do) one thing|\b(one|single) (job|task|purpose|responsibility)/i,
    /\b(one|single) (thing|job|task|purpose|responsibility)|decompos|modular/i,
  ],
  [
    /uninitiali[sz]ed/i,
    /uninitiali[sz]ed|(not|never|without|n.t) (\w+ )?initiali[sz]|(no|undefined|unpredictable|garbage) (initial )?values?|initiali[sz]\w+ (\w+ )?variables/i,
    'uninitialised',
  ],
  [
    /printf format|format string/i,
    /^(?=.*printf).*(format (string|specifier)|conversion specifi|placeholder|template|with printf)/is,
    'format',
  ],
  [/overflow with signed/i, /\bsigned\b[^.]*overflow|overflow[^.]*\bsigned\b|^.*overflow(?!.*unsigned)/i, 'overflow'],
];

/** The query, followed by a textbook's names for what it mentions. */
export function withTextbookTerms(query: string): string {
  const terms = [...NOTATION, ...WORDING].filter(([pattern]) => pattern.test(query)).map(([, term]) => term);
  return terms.length > 0 ? `${query} (${terms.join('; ')})` : query;
}

/** What a text on this query would say, where the query is on a stock subject. */
export const signsOf = (query: string, faultQueries: Readonly<Partial<Record<FaultKind, string>>>): RegExp[] =>
  STOCK_SUBJECTS.filter(([subject, , fault]) => (fault && faultQueries[fault] === query) || subject.test(query)).map(
    ([, sign]) => sign,
  );
