import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { grade, program } from '../support/cli.js';
import { completion, endpoint, failure, verdict } from '../support/endpoint.js';
import { BAD_REPLIES, PASSING_FAULTS, PERMANENT_FAULTS, WRAPPED_REPLIES } from './faults.js';

const CODE = program('');
const ITEM = { id: 'names', kind: 'judge', ask: 'Names are good.' };
const MET = verdict('met');

describe.each(['groq', 'openai'])('through the %s SDK', (provider) => {
  async function gradeAgainst(script, { model = {}, deadline = '60', code = CODE } = {}) {
    const server = await endpoint(script);
    const env = { ...server.env, GRADER_PROVIDER: provider, GRADER_API_KEY: 'test-key-1', GRADER_DEADLINE: deadline };
    return {
      ...(await grade([ITEM], code, { env, rubric: { model, feedback: { summary: false } } })),
      requests: server.requests,
    };
  }
  const once = (spoil) => (_, count) => (count === 1 ? spoil(MET) : MET);

  test.each(Object.entries(PASSING_FAULTS))('%s is tried again, at no cost in attempts', async (_, spoil) => {
    const { results, requests, audit } = await gradeAgainst(once(spoil), {
      model: { max_attempts: 1 },
      deadline: '12',
    });
    expect([results.score, requests.length, audit.exchanges[0].attempts[0].retries.length]).toEqual([10, 2, 1]);
    expect(requests[1]).toMatchObject({ url: '/v1/chat/completions', headers: { authorization: 'Bearer test-key-1' } });
  });

  test.each(Object.entries(PERMANENT_FAULTS))(
    '%s stops at once, and staff get the cure',
    async (_, [response, cure]) => {
      const { items, requests, audit, stdout } = await gradeAgainst(() => response);
      expect([items.names.state, requests.length]).toEqual(['pending', 1]);
      expect(audit.review[0].reason).toContain(cure);
      expect(JSON.stringify([audit, stdout])).not.toContain('test-key-1');
    },
  );

  // Replies are read the same way under both, so each SDK takes one of these lists.
  const [bad, wrapped] = provider === 'groq' ? [BAD_REPLIES, {}] : [{}, WRAPPED_REPLIES];

  test.each(Object.entries(bad))('%s is no verdict', async (_, spoil) => {
    const { results, audit } = await gradeAgainst(once(spoil));
    expect(results.score).toBe(10);
    expect(audit.exchanges[0].attempts.map(({ problem }) => problem)).toEqual([expect.any(String), undefined]);
  });

  test.each(Object.entries(wrapped))('%s is read', async (_, wrap) => {
    const { results, requests } = await gradeAgainst(() => wrap(MET));
    expect([results.score, requests.length]).toEqual([10, 1]);
  });

  test('refused parameters and a refused schema are given up, and params are sent as given', async () => {
    const fussy = ({ body }) => {
      const refused = ['temperature', 'max_completion_tokens'].find((name) => name in body);
      if (refused) return failure(400, { message: `Unsupported parameter: '${refused}'` });
      return body.response_format?.type === 'json_schema'
        ? failure(400, { message: 'This model does not support response_format' })
        : MET;
    };
    const { results, requests } = await gradeAgainst(fussy, {
      model: { max_attempts: 1, params: { reasoning_effort: 'low' } },
    });
    expect(results.score).toBe(10);
    expect(requests.at(-1).body).toMatchObject({
      max_tokens: expect.any(Number),
      reasoning_effort: 'low',
      response_format: { type: 'json_object' },
    });
    expect(requests.at(-1).prompt).toContain('"enum":["met","unmet"]');
  });

  test('an endpoint that never answers leaves the item pending', async () => {
    expect((await gradeAgainst(() => 'stall', { deadline: '3' })).items.names.state).toBe('pending');
  });

  test('a prompt that the server cut short decides nothing', async () => {
    const code = CODE + 'extern int filler;\n'.repeat(900);
    const { items, audit } = await gradeAgainst(() => completion(MET, { promptTokens: 4096 }), { code });
    expect(items.names.state).toBe('pending');
    expect(audit.review[0].reason).toContain('larger context');
  });
});

test('Retry-After is waited out', async () => {
  const arrivals = [];
  const server = await endpoint(() =>
    arrivals.push(performance.now()) === 1 ? failure(429, {}, { 'retry-after': '2' }) : MET,
  );
  await grade([ITEM], CODE, { env: server.env });
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(2000);
});

test('with 30% of over 500 requests spoilt at random, no grade is wrong and no zero is silent', async () => {
  const spoilers = Object.values({
    ...PASSING_FAULTS,
    ...BAD_REPLIES,
    ...WRAPPED_REPLIES,
    tooLarge: () => PERMANENT_FAULTS['a 413'][0],
  });
  const fates = fc.sample(fc.tuple(fc.noBias(fc.nat(99)), fc.noBias(fc.nat(spoilers.length - 1))), {
    seed: 11,
    numRuns: 2000,
  });
  const rightVerdict = (number) => (number % 3 === 0 ? 'unmet' : 'met');
  const server = await endpoint(({ prompt }, count) => {
    const reply = verdict(rightVerdict(Number(/Item number (\d+)/.exec(prompt)[1])));
    const [chance, which] = fates[count];
    return chance < 30 ? spoilers[which](reply) : reply;
  });
  const items = Array.from({ length: 420 }, (_, number) => ({
    id: `i${number}`,
    kind: 'judge',
    ask: `Item number ${number} holds.`,
  }));
  const { results, audit } = await grade(items, CODE, {
    env: { ...server.env, GRADER_DEADLINE: '20' },
    rubric: { model: { concurrency: 100 } },
  });

  expect(server.requests.length).toBeGreaterThan(500);
  const waiting = results.tests.filter(({ extra_data }) => extra_data.state === 'pending');
  expect(waiting.length).toBeLessThan(30);
  expect(audit.review.map(({ id }) => id)).toEqual(waiting.map(({ extra_data }) => extra_data.id));
  for (const [number, entry] of results.tests.entries()) {
    if (waiting.includes(entry)) expect(entry.output).toContain('provisional');
    else expect(entry.status).toBe(rightVerdict(number) === 'met' ? 'passed' : 'failed');
  }
});
