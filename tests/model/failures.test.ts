import { expect, test } from 'vitest';
import { ErrorAnswer } from '../../src/model/client.js';
import { readFailure } from '../../src/model/failures.js';

test.each([
  [403, { message: 'Key limit exceeded (total limit).' }, 'spending-limit'],
  [429, { message: 'Rate limit exceeded: free-models-per-day. Add credits.' }, 'no-credit'],
  [429, 'Your team c03b has either used all available credits or reached its limit.', 'no-credit'],
  [
    429,
    { message: 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 342389.' },
    'too-long',
  ],
  [404, { message: 'No endpoints found matching your data policy.' }, 'account'],
  [400, { message: 'Restricted.', code: 'organization_restricted' }, 'account'],
  [
    400,
    { message: '`max_completion_tokens` must be less than or equal to `1024`, less than the `context_window`' },
    'rejected',
  ],
  // A provider may quote a student, who must not be able to stop the class's requests.
  [403, { message: 'Flagged: "Key limit exceeded"' }, 'forbidden'],
])('a %d with %j is read by what it says', (status, error, kind) => {
  expect(readFailure(new ErrorAnswer(status, JSON.stringify({ error }))).kind).toBe(kind);
});
