/** What the solution is asked before any student is graded. Its answers go into the zip, and it need not. */

import type { Assignment, Program } from '../assignment/assignment.js';
import type { Project } from '../toolchain/project.js';
import { growthInquiries } from './growth/samples.js';
import { scriptInquiries } from './script-witness.js';
import { suiteInquiries } from './unit.js';

export interface Inquiry<Seen = unknown> {
  /** The same in the zip as here, and no other inquiry's. */
  name: string;
  /** The items whose definitions the answer depends on, besides the solution. They are pending if it cannot be had. */
  items: string[];
  program: Program;
  /** As JSON. Nothing, where the solution has no answer. Rejects with a GraderFault where the failure is ours. */
  observe(solution: Project): Promise<Seen | undefined>;
  /** Such an answer goes into the zip, but is not taken from an earlier run. */
  mayChange?(seen: Seen): boolean;
  /** Puts the answer into the loaded rubric, and so into the keys of the findings that rest on it. */
  apply?(seen: Seen): void;
}

const SOURCES: ((assignment: Assignment) => Inquiry[])[] = [scriptInquiries, suiteInquiries, growthInquiries];

export const inquiriesOf = (assignment: Assignment): Inquiry[] => SOURCES.flatMap((source) => source(assignment));
