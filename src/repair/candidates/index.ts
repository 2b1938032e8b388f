import { distinctMutations, type Mutation, type Sources } from '../../mutation/edit.js';
import { conditionMutations, constantMutations, deletions, operatorMutations } from '../../mutation/operators.js';
import type { Outline } from '../../mutation/outline.js';
import { type Given, hasFewAnswers } from '../fairness.js';
import { endsOfInput, misreadings, offByOne, wrongVariables } from './expressions.js';
import { missingLineBreaks, missingStatements, wrongStatus } from './statements.js';
import { textMutations } from './text.js';

/** The edits that can share one build, with the likelier kinds first. */
export function candidatesFor(sources: Sources, outlines: readonly Outline[], given: Given): Mutation[] {
  const texts = (outline: Outline) => textMutations(outline, given.answers);
  const kinds = [misreadings, wrongStatus, texts, missingLineBreaks, operatorMutations, constantMutations, endsOfInput];
  // These kinds make so many edits that one would give a single expected answer by chance.
  const guesses = hasFewAnswers(given) ? [] : [conditionMutations, deletions, missingStatements, wrongVariables];
  const all = [...kinds, offByOne, ...guesses].flatMap((kind) => outlines.flatMap((outline) => [...kind(outline)]));
  return distinctMutations(sources, all);
}
