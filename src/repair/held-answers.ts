/** Whether a program holds the visible cases' answers as constants. It reads text alone, so it can be asked of everyone. */
import type { IoCase } from '../assignment/assignment.js';
import { stretchesOf } from '../core/c-text.js';

const TOKEN = /\d+(?:\.\d+)?|[A-Za-z\x80-\xff]+|[^\s\w\x80-\xff]/g;
const NUMBER = /(?<![\w.])(\d+(?:\.\d*)?)[ulf]*(?![\w.])/gi;
const NOT_TEXT = /%[-+ #0]*\d*(?:\.\d*)?[hlzL]*[a-zA-Z]|\\./g;
/** What stands before and after a number that is printed, returned, stored or listed, and not computed with. */
const RESULT = [/(?:[(,{?:]|[^-+*/%&|^<>=!]=|return|<<)\s*-?\s*$/, /^\s*(?:[,;:)}]|<<)/] as const;
const COMPARED = { before: /(?:[=!]=|\bcase|cmp\s*\([^()]*)\s*-?\s*$/, after: /^\s*[=!]=/ };
const LISTED = /[{,]\s*-?\s*$/;
/** In characters, on each side of a constant. */
const CONTEXT = 40;
/** In bytes. Nobody types more into a program. */
const LONGEST_ANSWER = 2000;
const MOST_CASES = 200;
/** Any program may hold the numbers up to this. */
const LARGEST_USUAL = 2;

/** The tokens of a case that set it apart from the others. */
export interface Clue {
  input: string[];
  answer: string[];
  /** Those of the answer's tokens that every answer has. */
  labels: string[];
}

const tokensOf = (text: string) =>
  (text.match(TOKEN) ?? []).map((each) => (/^\d/.test(each) ? `${Number(each)}` : each));
const isUnusualNumber = (token: string) => Number(token) > LARGEST_USUAL || /\d\./.test(token);
const isWord = (token: string) => /^[A-Za-z\x80-\xff]{2}/.test(token);

export function cluesIn(cases: readonly IoCase[]): Clue[] {
  const byInput = new Map<string, string>();
  for (const { args, stdin, inputs, steps = [], stdout, outputs, comparison } of cases.slice(0, MOST_CASES)) {
    const typed = steps.flatMap((step) => (step.kind === 'send' ? step.line : []));
    const said = steps.flatMap((step) => (step.kind === 'expect' && step.comparison.mode !== 'regex' ? step.text : []));
    const written = comparison.mode === 'regex' ? [] : [...(stdout ? [stdout] : []), ...outputs.values()];
    const answer = [...written, ...said].map((bytes) => bytes.toString('latin1', 0, LONGEST_ANSWER)).join(' ');
    const read = [stdin, ...inputs.values()].map((bytes) => bytes.toString('latin1', 0, LONGEST_ANSWER));
    const input = [...args, ...typed, ...read].join(' ').trim();
    if (input && answer.trim() && answer.length < LONGEST_ANSWER) byInput.set(input, answer);
  }
  function withoutShared(texts: string[]): string[][] {
    const all = texts.map(tokensOf);
    const shared = all.reduce((left, tokens) => left.filter((token) => tokens.includes(token)), [...new Set(all[0])]);
    const isLabel = (token: string) => shared.includes(token) && !isUnusualNumber(token);
    return all.map((tokens) => [...new Set(tokens.every(isLabel) ? tokens : tokens.filter((each) => !isLabel(each)))]);
  }
  const inputs = withoutShared([...byInput.keys()]);
  const answers = [...byInput.values()];
  return withoutShared(answers).map((answer, index) => ({
    input: inputs[index] ?? [],
    answer,
    labels: tokensOf(answers[index] ?? '').filter((token) => !answer.includes(token)),
  }));
}

/** As tokens: those that stand where a result would, those that something must equal, and those in lists. */
function constantsIn(sources: Iterable<string>, isAnswerText = (_: string) => true) {
  const found = { results: new Set<string>(), compared: new Set<string>(), listed: new Set<string>() };
  function add(text: string, before: string, after: string, isResult: boolean): void {
    const isCompared = COMPARED.before.test(before) || COMPARED.after.test(after);
    for (const token of tokensOf(text)) {
      if (isCompared) found.compared.add(token);
      else if (isResult) found.results.add(token);
      if (LISTED.test(before) && /^\s*[,}]/.test(after)) found.listed.add(token);
    }
  }
  for (const stretches of [...sources].map(stretchesOf)) {
    for (const [index, { kind, text }] of stretches.entries()) {
      if (kind === 'literal') {
        const [before = '', after = ''] = [stretches[index - 1]?.text, stretches[index + 1]?.text];
        const inside = text.slice(1, -1).replace(NOT_TEXT, ' ');
        add(inside, before.slice(-CONTEXT), after, isAnswerText(inside));
      }
      for (const { 0: whole, 1: number = '', index: at } of kind === 'code' ? text.matchAll(NUMBER) : []) {
        const end = at + whole.length;
        const [before, after] = [text.slice(Math.max(0, at - CONTEXT), at), text.slice(end, end + CONTEXT)];
        add(number, before, after, RESULT[0].test(before) && RESULT[1].test(after));
      }
    }
  }
  return found;
}

/** Those of the clues' tokens that the sources hold. */
export function tokensHeld(clues: readonly Clue[], sources: Iterable<string>): string[] {
  const { results, compared } = constantsIn(sources);
  const tokens = new Set(clues.flatMap(({ input, answer }) => [...input, ...answer]));
  return [...tokens].filter((token) => results.has(token) || compared.has(token));
}

/**
 * `needed` are tokens that a right program holds too. Only a solution makes that list whole. Without one, any word may be
 * among a few that every program prints, such as "yes", and tells only where the program also looks for the case's input.
 */
export function holdsAnswers(
  clues: readonly Clue[],
  sources: Iterable<string>,
  needed: readonly string[],
  isWhole: boolean,
): boolean {
  // The 3 in a prompt such as "Enter 3 numbers" is no answer.
  const printed = new Set(clues.flatMap(({ answer, labels }) => [...answer, ...labels]));
  const isAnswerText = (text: string) =>
    tokensOf(text)
      .filter(isWord)
      .every((word) => printed.has(word));
  const { results, compared, listed } = constantsIn(sources, isAnswerText);
  const held = clues.filter(({ answer }) => answer.every((token) => results.has(token)));
  const isTelling = (token: string, isWordEnough: boolean) =>
    !needed.includes(token) && (isUnusualNumber(token) || (isWordEnough && isWord(token)));

  // A table that the task needs, as of the months, has rows for other inputs too.
  const inputs = new Set(clues.flatMap(({ input }) => input));
  const sought = [...compared].filter((token) => isTelling(token, true));
  const seeksCases = sought.filter((token) => inputs.has(token)).length > (2 / 3) * sought.length;
  const isKey = (token: string) => isTelling(token, true) && (compared.has(token) || listed.has(token));
  const keysOf = ({ input, answer }: Clue) =>
    input.filter((token) => isKey(token) && (compared.has(token) ? seeksCases : !answer.includes(token)));
  const valuesOf = ({ answer }: Clue) => answer.filter((token) => isTelling(token, isWhole));

  const distinct = (some: readonly Clue[], tokensIn: (clue: Clue) => string[]) =>
    new Set(some.map((clue) => tokensIn(clue).join()).filter(Boolean)).size;
  const keyed = held.filter((clue) => keysOf(clue).length > 0);
  const isTable = held.length >= (2 / 3) * clues.length;
  const isAllOneValue = isWhole && held.length === clues.length && distinct(held, (each) => each.answer) === 1;
  return (
    distinct(keyed, valuesOf) >= 2 ||
    (isTable && (distinct(held, valuesOf) >= (isAllOneValue ? 1 : 2) || distinct(keyed, keysOf) >= 2))
  );
}
