/** Finds passages that give the solution away, as a worked example from an earlier year may. */
import type { Assignment } from '../assignment/assignment.js';
import { isCSource } from '../core/files.js';
import { citationOf, type Passage } from './passage.js';

/** Tokens in a row. Idioms such as a loop's head are shorter. */
const RUN = 12;
const SHARE_OF_SOLUTION = 0.5;
/** A long solution spans many passages, so this many of its runs in one suffice. */
const MANY_RUNS = 80;
const FEWEST_RUNS = 10;

function runsIn(text: string): Set<string> {
  const tokens = text.replace(/\/\*.*?\*\/|\/\/[^\n]*|#\s*include[^\n]*/gs, ' ').match(/\w+|\S/g) ?? [];
  return new Set(tokens.slice(RUN - 1).map((_, at) => tokens.slice(at, at + RUN).join(' ')));
}

export function giveawayWarnings(assignment: Assignment, passages: readonly Omit<Passage, 'score'>[]): string[] {
  const handedOut = runsIn([...assignment.starter.values()].join('\n'));
  const programs = [...assignment.solution]
    .filter(([name]) => isCSource(name))
    .map(([, code]) => new Set([...runsIn(code)].filter((run) => !handedOut.has(run))));
  if (programs.length === 0) return [];
  const resembling = passages.filter(({ text }) => {
    const runs = [...runsIn(text)];
    return programs.some((program) => {
      const shared = runs.filter((run) => program.has(run)).length;
      return shared >= Math.max(FEWEST_RUNS, Math.min(MANY_RUNS, SHARE_OF_SOLUTION * program.size));
    });
  });
  return resembling.map(
    (passage) =>
      `"${citationOf(passage)}" in ${passage.source} nearly reproduces the solution, and feedback may send students to it.`,
  );
}
