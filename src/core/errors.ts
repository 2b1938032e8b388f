/** Wrong usage or configuration. The message is the whole story, and the command exits with 2. */
export class UsageError extends Error {}

/** Something of ours failed, so an item is pending. The message tells staff the cause, and the cure if one is known. */
export class GraderFault extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The error, its cause, and so on down. */
export function causesOf(error: unknown): unknown[] {
  const causes = new Set([error]);
  for (const each of causes) if (each instanceof Error && each.cause) causes.add(each.cause);
  return [...causes];
}

/** `fetch` and the SDKs wrap the telling message in vague ones. */
export const rootMessageOf = (error: unknown): string => causesOf(error).map(messageOf).findLast(Boolean) ?? '';

/** Why an item could not be graded, for staff. */
export function causeOfFailure(error: unknown, deadline: AbortSignal): string {
  if (error instanceof GraderFault || error instanceof UsageError) return error.message;
  if (deadline.aborted) return 'The deadline came first. Grade again, or allow more time (GRADER_DEADLINE).';
  return `Rubricate itself failed: ${error instanceof Error ? error.stack : error}`;
}
