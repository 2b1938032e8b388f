import type { Graded } from '../core/finding.js';

export const resultsOf = (finding: Graded): { facts: string } => ({ facts: finding.facts ?? '' });

export const tellResults = ({ facts }: { facts: string }, isBrief = false): string =>
  isBrief ? facts.replace(/\n[\s\S]*/, '') : facts;
