/** Rubrics describe what a program does, and textbooks name the concept. A large model makes that step, once for each query. */
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { askForProposal, proposalIn } from '../judge/proposal.js';
import type { Services } from '../pipeline/assessment.js';
import { keepRestatement, readRestatements } from '../textbook/restatements.js';

const Reply = z.object({ restated: z.string().trim().min(1) });

const SYSTEM = `You help to look up an item of a programming course's rubric in the course's textbook. Restate the item as one short sentence in the terms that a textbook would use for its subject, in the item's language. Name the concept, the construct or the library function, and leave out the story of the assignment. Stay with the item's own subject, even if a book on C or C++ is unlikely to cover it. Reply with one JSON object, whose "restated" is that sentence.`;

/** Resolves to how many were new, and to why the others stay as they were written, if any do. */
export async function restate(
  assignment: Assignment,
  queries: readonly string[],
  services: Pick<Services, 'chat' | 'deadline'>,
) {
  const known = readRestatements(assignment);
  const asker = { ...services, maxAttempts: assignment.model.max_attempts };
  const outcome: { count: number; failure?: string } = { count: 0 };
  async function ask(query: string): Promise<void> {
    const prompt = { id: 'restate', subject: [query], system: SYSTEM, material: [], task: `# The item\n${query}` };
    try {
      await keepRestatement(assignment, query, proposalIn(await askForProposal(prompt, Reply, asker), Reply).restated);
      outcome.count += 1;
    } catch (error) {
      if (!(error instanceof GraderFault)) throw error;
      outcome.failure = error.message;
    }
  }
  await Promise.all([...new Set(queries)].filter((query) => query && !known.has(query)).map(ask));
  return outcome;
}
