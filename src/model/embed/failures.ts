import { messageOf } from '../../core/errors.js';
import { shorten } from '../../core/text.js';

export interface Failure {
  /** Cause and cure, as the end of a sentence about the model. */
  problem: string;
  /** Worth another try. */
  passing: boolean;
  waitSeconds?: number;
}

const LONGEST_WAIT_SECONDS = 60;

const CURES: Record<number, string> = {
  401: 'Check the key.',
  403: 'Check that the key may use this model.',
  404: 'Check textbook.embedder.name, and that base_url ends as the server expects (often in /v1).',
};

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export async function diagnose(error: unknown): Promise<Failure> {
  const { APIError } = await import('openai');
  if (!(error instanceof APIError) || error.status === undefined) {
    const cause = shorten(messageOf(rootCause(error)), 300);
    return { problem: `gave no usable answer (${cause}). Check base_url, and that the server is up.`, passing: true };
  }
  const answered = `answered "${shorten(error.message, 300)}".`;
  if (error.type === 'insufficient_quota') {
    return { problem: `${answered} The account's quota is spent: add credit, or use another key.`, passing: false };
  }
  if (error.status === 408 || error.status === 429 || error.status >= 500) {
    const asked = Number.parseFloat(error.headers?.get('retry-after') ?? '');
    const waitSeconds = asked >= 0 ? Math.min(asked, LONGEST_WAIT_SECONDS) : undefined;
    return { problem: `${answered} Try again later.`, passing: true, waitSeconds };
  }
  return { problem: `${answered} ${CURES[error.status] ?? 'Check textbook.embedder in the rubric.'}`, passing: false };
}
