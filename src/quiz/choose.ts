/** Picks a student's questions: different from each other, and together as much work as everybody else's. */
import { inputKeyOf, type Question } from './questions.js';

/** The lines to trace for one question, about a minute and a half's work. */
const USUAL_STEPS = 10;

const subjectOf = (question: Question) =>
  'variable' in question ? question.variable : 'expression' in question ? question.expression : question.form;

/** It has only two likely answers, so it is a last resort. */
export const isGuessable = (question: Question): boolean =>
  question.form === 'comparison' || (question.form === 'branches' && question.lines.length < 3);

const wordingOf = (question: Question) =>
  JSON.stringify([subjectOf(question), question.line, 'visit' in question && question.visit]);

/** A choice among lines or truths has few answers, so on another input the same one may come again. */
const repeats = (one: Question, other: Question) =>
  one.answer === other.answer &&
  (inputKeyOf(one) === inputKeyOf(other) ||
    (!/branches|comparison/.test(one.form) && wordingOf(one) === wordingOf(other)));

/** In steps of tracing. */
function drawbacks(question: Question, chosen: readonly Question[]): number {
  const sharing = (part: (each: Question) => string) => chosen.filter((each) => part(each) === part(question)).length;
  const spent = chosen.reduce((sum, { steps }) => sum + steps, 0);
  return (
    Math.abs(spent + question.steps - USUAL_STEPS * (chosen.length + 1)) +
    (isGuessable(question) ? 24 : question.form === 'branches' ? 3 : 0) +
    (question.isCounter ? 16 : 0) +
    2 * sharing(({ form }) => form) +
    4 * sharing(subjectOf) +
    6 * sharing(({ answer }) => answer) +
    4 * sharing((each) => `${inputKeyOf(each)} ${subjectOf(each)}`)
  );
}

/** `chance` gives each question a number from 0 to 1, so that neighbours with like programs get other questions. */
export function choose(all: readonly Question[], count: number, chance: (question: Question) => number): Question[] {
  const chosen: Question[] = [];
  const chances = new Map(all.map((question) => [question, 2 * chance(question)]));
  while (chosen.length < count) {
    const cost = (question: Question) => drawbacks(question, chosen) + (chances.get(question) ?? 0);
    const [best] = all.filter((one) => !chosen.some((other) => repeats(one, other))).sort((a, b) => cost(a) - cost(b));
    if (!best) break;
    chosen.push(best);
  }
  return chosen.sort((a, b) => inputKeyOf(a).localeCompare(inputKeyOf(b)) || a.steps - b.steps);
}
