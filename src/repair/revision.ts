import { applied, type Mutation, type Sources } from '../mutation/edit.js';
import type { Slip } from '../mutation/slips.js';

/** The student's program, after some edits. */
export interface Revision {
  sources: Sources;
  /** One for each step that led here. */
  slips: Slip[];
}

export const revised = ({ sources, slips }: Revision, ...mutations: Mutation[]): Revision => ({
  sources: applied(
    sources,
    mutations.flatMap(({ edits }) => edits),
  ),
  slips: [...slips, ...mutations.map(({ slip }) => slip)],
});
