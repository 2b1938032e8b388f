import { DATA_BLOCK_RULE } from './data-block.js';
import type { Course } from './question.js';

function assignmentPart({ title, statement = '', outcomes = [] }: Partial<Course>): string {
  const aims =
    outcomes.length > 0 ? ['Learning outcomes:', ...outcomes.map((outcome) => `- ${outcome}`)].join('\n') : '';
  const body = [statement.trim() || title, aims].filter(Boolean).join('\n\n');
  return body && `# The assignment\n<assignment>\n${body}\n</assignment>`;
}

/** What more requests share comes earlier, so that a provider's cache, or the local model, reads it once. */
export function systemPrompt(course: Partial<Course>, instructions: string): string {
  return [
    `You are a teaching assistant. ${DATA_BLOCK_RULE}`,
    assignmentPart(course),
    course.guidance && `Guidance from the instructor: ${course.guidance}`,
    instructions,
  ]
    .filter(Boolean)
    .join('\n\n');
}
