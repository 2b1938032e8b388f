import { completion, failure } from '../support/endpoint.js';

/** Each is given the right reply, and spoils it. The next request may succeed. */
export const PASSING_FAULTS = {
  'a 429 with Retry-After': () => failure(429, { message: 'Rate limit reached' }, { 'retry-after': '1' }),
  'a 429 without': () => failure(429, { message: 'Please try again in 20ms.' }),
  'a 503': () => ({ status: 503, body: '<html>Bad gateway</html>' }),
  'a dropped connection': () => 'drop',
  'a stalled body': () => 'stall',
  'a 200 that is no completion': () => ({ status: 200, body: { error: { message: 'overloaded' } } }),
};

/** These use up an attempt. */
export const BAD_REPLIES = {
  json_validate_failed: () =>
    failure(400, { code: 'json_validate_failed', message: 'Failed', failed_generation: '{"verdict": ' }),
  'a cut-off reply': (reply) => completion(JSON.stringify(reply).slice(0, 90), { finish: 'length' }),
  'a refusal': () => completion(null, { refusal: 'I cannot help with that.' }),
  'an ignored schema': () => completion({ score: '10' }),
};

export const WRAPPED_REPLIES = {
  'fenced JSON': (reply) => `Here it is:\n\`\`\`json\n${JSON.stringify(reply, null, 2)}\n\`\`\`\nDone }`,
  'reasoning around it': (reply) => `<think>if (x) { maybe {"verdict": "other"}</think>${JSON.stringify(reply)}`,
};

/** With what staff are told. */
export const PERMANENT_FAULTS = {
  'a spent quota': [
    failure(429, { type: 'insufficient_quota', code: 'credit_balance_exhausted', message: 'No credit' }),
    'quota is spent',
  ],
  'a daily limit': [failure(429, { message: 'Tokens per day' }, { 'retry-after': '3600' }), 'outlasts the deadline'],
  'a 413': [failure(413, { message: 'Request too large' }), 'longer requests'],
  'a retired model': [failure(404, { code: 'model_not_found', message: 'Gone' }), 'GRADER_MODEL'],
  'a wrong key': [failure(401, { message: 'Incorrect key: test-key-1' }), '401: Incorrect key: [key]). Check the key'],
  "Gemini's list of errors": [
    { status: 400, body: [{ error: { message: 'Unknown name "flavour"' } }] },
    'Unknown name "flavour"',
  ],
};
