import type { Assignment } from '../assignment/assignment.js';
import { DATA_BLOCK_RULE } from './data-block.js';

/** What more requests share comes earlier, so that a provider's cache, or the local model, reads it once. */
export function systemPrompt(
  { guidance }: Pick<Assignment['feedback'], 'guidance'>,
  assignment: string,
  instructions: string,
): string {
  return [
    `You are a teaching assistant. ${DATA_BLOCK_RULE}`,
    assignment,
    guidance && `Guidance from the instructor: ${guidance}`,
    instructions,
  ]
    .filter(Boolean)
    .join('\n\n');
}
