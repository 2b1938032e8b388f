import { distinctMutations, type Mutation, type Sources } from '../../mutation/edit.js';
import { conditionMutations, constantMutations, deletions, operatorMutations } from '../../mutation/operators.js';
import type { Outline } from '../../mutation/outline.js';
import { type Evidence, isThin } from '../fairness.js';
import { endsOfInput, misreadings, offByOne, wrongVariables } from './expressions.js';
import { missingLineBreaks, missingStatements, wrongStatus } from './statements.js';
import { textMutations } from './text.js';

/** The edits that can share one build, with the likelier kinds first. */
export function candidatesFor(sources: Sources, outlines: readonly Outline[], evidence: Evidence): Mutation[] {
  const texts = (outline: Outline) => textMutations(outline, evidence.answers);
  const kinds = [misreadings, wrongStatus, texts, missingLineBreaks, operatorMutations, constantMutations, endsOfInput];
  // Among so many, one would hit a single answer by chance.
  const guesses = isThin(evidence) ? [] : [conditionMutations, deletions, missingStatements, wrongVariables];
  const all = [...kinds, offByOne, ...guesses].flatMap((kind) => outlines.flatMap((outline) => [...kind(outline)]));
  return distinctMutations(sources, all);
}
