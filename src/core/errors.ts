/** Wrong usage or configuration. The message is the whole story, and the command exits with 2. */
export class UsageError extends Error {}

/** Something of ours failed, so an item is pending. The message tells staff the cause, and the cure if one is known. */
export class GraderFault extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Why an item could not be graded, for staff. */
export function causeOfFailure(error: unknown, deadline: AbortSignal): string {
  if (error instanceof GraderFault || error instanceof UsageError) return error.message;
  if (deadline.aborted) return 'The deadline came first. Grade again, or allow more time (GRADER_DEADLINE).';
  return `Rubricate itself failed: ${error instanceof Error ? error.stack : error}`;
}
