import type { Item } from '../assignment/assignment.js';
import type { Graded } from '../core/finding.js';

export const formerFacts = (finding: Graded, _: Item): string => finding.facts ?? '';
export const formerCompilerFacts = (build: Graded): string => build.facts ?? '';
