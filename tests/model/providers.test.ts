import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { grade, program, readOutcome, rubricate, rubricOf, workspace } from '../support/cli.js';
import { completion, endpoint, failure, verdict } from '../support/endpoint.js';

const CODE = program('');
const MET = verdict('met');
const ask = (id) => ({ id, kind: 'judge', ask: `Item ${id} holds.` });
const idIn = ({ prompt }) => /Item (\S+) holds/.exec(prompt)[1];
const withUsage = (usage) => ({ status: 200, body: { ...completion(MET).body, usage } });
const envFor = (server, provider) => ({ ...server.env, GRADER_PROVIDER: provider, GRADER_API_KEY: 'test-key-1' });

/** One item for each script, which is given the request and how many its item has made. */
async function gradeAgainst(provider, scripts, { model = {}, env = () => ({}), code = CODE } = {}) {
  const sent = Object.fromEntries(Object.keys(scripts).map((id) => [id, []]));
  const server = await endpoint((request) => scripts[idIn(request)](request, sent[idIn(request)].push(request)));
  const graded = await grade(Object.keys(scripts).map(ask), code, {
    env: { ...envFor(server, provider), ...env(server) },
    rubric: { model, feedback: { summary: false } },
  });
  const { review, exchanges } = graded.audit;
  return {
    ...graded,
    sent,
    pending: Object.keys(scripts).filter((id) => graded.items[id].state === 'pending'),
    reason: (id) => review.find((entry) => entry.id === id).reason,
    exchange: (id) => exchanges.find(({ items }) => items.includes(id)),
  };
}

const once = (response) => (_, count) => (count === 1 ? response : MET);
const studentIn = ({ prompt }) => Number(/student_(\d+)/.exec(prompt)[1]);

async function regradeClass(size, script, { provider = 'groq', model = {}, args = [] } = {}) {
  const server = await endpoint(script);
  const students = Array.from({ length: size }, (_, n) => [`class/s${n}/main.c`, program(`int student_${n};`)]);
  const rubric = rubricOf([ask('a')], { model, feedback: { summary: false } });
  const cwd = await workspace({ 'rubric.yaml': rubric, ...Object.fromEntries(students) });
  const run = await rubricate(['regrade', 'class', '--out', 'run', ...args], { cwd, env: envFor(server, provider) });
  const stateOf = async (_, n) => (await readOutcome(join(cwd, `run/s${n}`))).items.a.state;
  return { ...run, server, states: () => Promise.all(students.map(stateOf)) };
}

test("one student's 403, and another's 400 about a schema, change nothing for the other 38", async () => {
  const { server, states } = await regradeClass(
    40,
    (request) => {
      if (studentIn(request) === 1) return failure(403, { message: 'Flagged by moderation' });
      return studentIn(request) === 2
        ? failure(400, { message: 'Bad schema, temperature or api key in the text' })
        : MET;
    },
    { args: ['--jobs', '4'] },
  );
  expect((await states()).flatMap((state, n) => (state === 'graded' ? [] : n))).toEqual([1, 2]);
  const others = server.requests.filter((request) => studentIn(request) !== 2);
  expect(others).toHaveLength(39);
  for (const { body } of others)
    expect(body).toMatchObject({ temperature: 0, response_format: { type: 'json_schema' } });
});

test('a hung request among quick ones is tried again, and one that is only slow is answered', async () => {
  let hasHung = false;
  const { server, states } = await regradeClass(3, async (request) => {
    if (studentIn(request) === 1) await sleep(3000);
    if (studentIn(request) > 0 || hasHung) return MET;
    hasHung = true;
    return 'stall';
  });
  expect(await states()).toEqual(['graded', 'graded', 'graded']);
  expect(server.requests.map(studentIn).sort()).toEqual([0, 0, 1, 2]);
});

test("Groq's empty generation gets a larger limit", async () => {
  const empty = failure(400, { code: 'json_validate_failed', message: 'Failed', failed_generation: '' });
  const { pending, sent } = await gradeAgainst('groq', {
    a: ({ body }) => (body.max_completion_tokens < 8000 ? empty : MET),
  });
  expect([pending, sent.a.map(({ body }) => body.max_completion_tokens)]).toEqual([[], [2048, 4096, 8192]]);
});

test("Groq's spending limit is named, and stops the requests", async () => {
  const blocked = () => failure(400, { code: 'blocked_api_access', message: 'Access blocked' });
  const { reason, sent } = await gradeAgainst('groq', { a: blocked, b: blocked }, { model: { concurrency: 1 } });
  expect(reason('b')).toMatch(/spending limit: raise it/);
  expect(sent.a.length + sent.b.length).toBe(1);
});

test('an honest count near 2,048 gets a verdict, and a real cut does not', async () => {
  const counted = (promptTokens) => () => completion(MET, { promptTokens });
  const filler = (lines) => ({ code: CODE + 'extern int filler;\n'.repeat(lines) });
  const honest = await gradeAgainst('ollama', { a: counted(2040), b: counted(2048) }, filler(330));
  expect(countTokens(honest.sent.a[0].prompt)).toBeGreaterThan(2048 * 1.1);
  expect(honest.pending).toEqual([]);
  const cut = await gradeAgainst('ollama', { a: counted(3002) }, filler(950));
  expect(cut.reason('a')).toMatch(/only 3002 tokens.*OLLAMA_CONTEXT_LENGTH/);
});

test("OpenRouter's errors keep their message, and use no attempt", async () => {
  const error = { code: 502, message: 'Upstream is down' };
  const { pending, exchange, reason } = await gradeAgainst(
    'openrouter',
    {
      inside: once({ status: 200, body: { error } }),
      finish: once({
        status: 200,
        body: { choices: [{ finish_reason: 'error', message: { content: '{"ev' }, error }] },
      }),
      bare: once(completion('{"ev', { finish: 'error' })),
      credit: once(failure(402, { message: 'Credit is in flight' }, { 'retry-after': '1' })),
      flagged: () => ({ status: 200, body: { error: { code: 403, message: 'Flagged' } } }),
    },
    { model: { max_attempts: 1 } },
  );
  expect([pending, reason('flagged')]).toEqual([['flagged'], expect.stringMatching(/Flagged.*moderation/)]);
  expect(['inside', 'finish', 'bare', 'credit'].map((id) => exchange(id).attempts[0].retries)).toEqual([
    ['HTTP 502: Upstream is down'],
    ['HTTP 502: Upstream is down'],
    [expect.stringContaining('stopped with an error')],
    ['HTTP 402: Credit is in flight'],
  ]);
});

test.each([
  ['azure', failure(400, { code: 'content_filter', message: 'The prompt was filtered' })],
  ['gemini', { status: 200, body: { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] } }],
])("%s's content filter is named, and concerns one request", async (provider, response) => {
  const { pending, reason, sent } = await gradeAgainst(
    provider,
    { a: () => response, b: () => MET },
    { model: { concurrency: 1 } },
  );
  expect([pending, sent.a.length]).toEqual([['a'], 1]);
  expect(reason('a')).toMatch(/content filter.*Grade the item yourself/);
});

test("Gemini's thinking is counted, by --max-cost too", async () => {
  const thinking = () => withUsage({ prompt_tokens: 100, completion_tokens: 20, total_tokens: 2100 });
  const model = { price: { input: 0, output: 500 } };
  const { audit, exchange } = await gradeAgainst('gemini', { a: thinking }, { model });
  expect([audit.cost, exchange('a').attempts[0].tokens]).toEqual([1, { input: 100, output: 2000, reasoning: 1980 }]);
  const { server } = await regradeClass(8, thinking, { provider: 'gemini', model, args: ['--max-cost', '3.5'] });
  expect(server.requests).toHaveLength(3);
});

test("OpenAI's newer models are told where the shared part ends, and the cache has its own prices", async () => {
  const usage = {
    prompt_tokens: 900,
    completion_tokens: 100,
    total_tokens: 1000,
    prompt_tokens_details: { cached_tokens: 500, cache_write_tokens: 200 },
    completion_tokens_details: { reasoning_tokens: 80 },
  };
  const { audit, sent } = await gradeAgainst(
    'openai',
    { a: () => withUsage(usage) },
    {
      model: { price: { input: 1000, cached_input: 100, output: 2000 } },
      env: () => ({ GRADER_MODEL: 'gpt-5.6' }),
    },
  );
  expect(sent.a[0].body).toMatchObject({
    prompt_cache_options: { mode: 'explicit' },
    messages: [{ content: [{ prompt_cache_breakpoint: { mode: 'explicit' } }] }, { role: 'user' }],
  });
  expect(audit.cost).toBeCloseTo(0.2 + 0.05 + 0.25 + 0.2);
});

test('a temperature that the model never takes is dropped once, and the record says so', async () => {
  const refusal = failure(400, { code: 'unsupported_value', param: 'temperature', message: 'Only 1 is supported' });
  const fussy = ({ body }) => ('temperature' in body ? refusal : MET);
  const { exchange, sent, pending } = await gradeAgainst(
    'openai',
    { a: fussy, b: fussy },
    { model: { concurrency: 1 } },
  );
  expect([pending, exchange('a').temperature, exchange('b').temperature]).toEqual([[], null, null]);
  expect(sent.a.length + sent.b.length).toBe(3);
  const own = await gradeAgainst('openai', { a: () => MET }, { model: { params: { temperature: 1 } } });
  expect(own.exchange('a').temperature).toBe(1);
});

const DEPLOYMENT = '/openai/deployments/grader/chat/completions?api-version=2024-10-21';

test.each([
  ['azure', DEPLOYMENT, DEPLOYMENT],
  ['', DEPLOYMENT.replace('/chat/completions', ''), DEPLOYMENT],
  ['azure', '/', '/openai/v1/chat/completions'],
])('Azure is reached as provider %j at %s', async (provider, given, path) => {
  const env = (server) => ({ GRADER_BASE_URL: server.url.replace('/v1', given) });
  const { pending, sent } = await gradeAgainst(provider, { a: () => MET }, { env });
  const [{ url, headers }] = sent.a;
  expect([pending, url, headers['api-key'], headers.authorization]).toEqual([[], path, 'test-key-1', undefined]);
});

test.each(['ollama', 'compatible'])('%s gets the output limit that Ollama reads', async (provider) => {
  expect((await gradeAgainst(provider, { a: () => MET })).sent.a[0].body.max_tokens).toBe(2048);
});

test('Anthropic, which ignores a schema, has it spelt out', async () => {
  const env = () => ({ GRADER_API_KEY: '', ANTHROPIC_API_KEY: 'own-key' });
  const [{ body, prompt, headers }] = (await gradeAgainst('anthropic', { a: () => MET }, { env })).sent.a;
  expect([body.response_format, headers.authorization]).toEqual([undefined, 'Bearer own-key']);
  expect(prompt).toContain('"enum":["met","unmet"]');
});

test('a long wait is shown, with its reason', async () => {
  const limited = (seconds) => failure(429, { message: 'Tokens per minute' }, { 'retry-after': seconds });
  const { stderr, states } = await regradeClass(3, (_, count) => (count === 1 ? limited('3') : MET));
  expect(await states()).toEqual(['graded', 'graded', 'graded']);
  expect(stderr.match(/Waiting.*/g)).toEqual([
    "Waiting 3.0 s for the provider's rate limit (HTTP 429: Tokens per minute).",
  ]);
  expect(stderr).not.toMatch(/\b0(\.0)? ?s left/);

  const server = await endpoint(() => limited('7200'));
  const cwd = await workspace({ 'rubric.yaml': rubricOf([ask('a')]), 'main.c': CODE });
  const run = await rubricate(['grade', 'main.c'], { cwd, env: server.env });
  expect(run.stderr).toContain("no time to wait 2.0 h for the provider's rate limit (HTTP 429: Tokens per minute)");
});

/** As OpenRouter passes on the answer of the provider behind it. */
const relayed = (status, raw) =>
  failure(status, { message: 'Provider returned error', code: status, metadata: { raw, provider_name: 'Upstream' } });
const NO_TEMPERATURE = { type: 'invalid_request_error', message: '`temperature` is deprecated for this model.' };
const NO_BALANCE = { type: 'invalid_request_error', message: 'Your credit balance is too low to access the API.' };
const each = (ids, script) => Object.fromEntries([...ids].map((id) => [id, script]));

test("the cause behind OpenRouter's own message is shown, and acted on", async () => {
  const wrapped = (error) => JSON.stringify({ error });
  const { pending, reason, exchange } = await gradeAgainst('openrouter', {
    json: () => relayed(400, wrapped({ message: 'At most one image is taken' })),
    object: () => relayed(400, { error: { code: 'context_length_exceeded', message: 'Too many tokens' } }),
    inside: () => ({ ...relayed(400, 'Plain words'), status: 200 }),
    busy: once(relayed(429, 'Busy upstream')),
    schema: ({ body }) =>
      body.response_format.type === 'json_schema' ? relayed(400, wrapped({ message: 'Invalid schema' })) : MET,
  });
  expect(pending.map(reason)).toEqual([
    expect.stringContaining('HTTP 400: At most one image is taken'),
    expect.stringMatching(/Too many tokens.*longer requests/),
    expect.stringContaining('HTTP 400: Plain words'),
  ]);
  expect(exchange('busy').attempts[0].retries).toEqual(['HTTP 429: Busy upstream']);
});

test.each([
  ['openrouter', 'openai/gpt-5.6', true],
  ['azure', 'gpt-5.6-mini', true],
  ['azure', 'gpt-35-turbo', false],
])('through %s, %s is told where the shared part ends: %s', async (provider, GRADER_MODEL, isTold) => {
  const [{ body }] = (await gradeAgainst(provider, { a: () => MET }, { env: () => ({ GRADER_MODEL }) })).sent.a;
  const mark = isTold ? { mode: 'explicit' } : undefined;
  expect([body.prompt_cache_options, body.messages[0].content[0].prompt_cache_breakpoint]).toEqual([mark, mark]);
});

test.each([
  ['anthropic', 'scripted', 'temperature', failure(400, NO_TEMPERATURE)],
  ['openrouter', 'anthropic/claude-x', 'temperature', relayed(400, JSON.stringify({ error: NO_TEMPERATURE }))],
  [
    'azure',
    'gpt-5.6',
    'prompt_cache_options',
    failure(400, { message: 'Unrecognized request argument supplied: prompt_cache_options' }),
  ],
])('through %s, a plain 400 from %s about %s costs one request', async (provider, GRADER_MODEL, field, refusal) => {
  const scripts = each('abcdef', ({ body }) => (field in body ? refusal : MET));
  const { pending, sent } = await gradeAgainst(provider, scripts, { env: () => ({ GRADER_MODEL }) });
  expect([pending, Object.values(sent).flat().length]).toEqual([[], 7]);
});

test.each([
  ['anthropic', failure(400, NO_BALANCE)],
  ['openrouter', relayed(400, JSON.stringify({ type: 'error', error: NO_BALANCE }))],
])('an empty balance at %s stops the requests of a class', async (provider, answer) => {
  const { server, states, stdout, stderr } = await regradeClass(4, () => answer, {
    provider,
    model: { concurrency: 1 },
  });
  expect([await states(), server.requests.length]).toEqual([Array(4).fill('pending'), 1]);
  expect(stdout + stderr).toMatch(/credit balance is too low.*add credit/);
});

test("a message that only quotes the words of an empty balance is one request's trouble", async () => {
  const quoting = () => failure(400, { message: `Bad text: "${NO_BALANCE.message}"` });
  const { pending } = await gradeAgainst('anthropic', { a: quoting, b: () => MET }, { model: { concurrency: 1 } });
  expect(pending).toEqual(['a']);
});

test('a name that a strict schema may not hold costs no second request', async () => {
  const [level, criterion] = ['says "why"', 'Two\nlines'];
  const server = await endpoint(({ body, prompt }) => {
    const { strict, schema } = body.response_format.json_schema;
    if (strict && /\\["n]/.test(JSON.stringify(schema)))
      return failure(400, { param: 'response_format', message: 'Invalid schema: not allowed in string literals' });
    if (!schema.properties.criteria) return prompt.includes('Item a holds') ? verdict(level) : MET;
    return { criteria: { [criterion]: { quote: 'It is freed', message: 'Yes.', pass: true } }, feedback: 'Good.' };
  });
  const items = [
    {
      ...ask('a'),
      levels: [
        { name: level, credit: 1 },
        { name: 'no', credit: 0 },
      ],
    },
    ask('b'),
    { id: 'c', kind: 'text', file: 'answer.md', question: 'Why?', rubric: { [criterion]: 'Says why.' } },
  ];
  const { results } = await grade(
    items,
    { 'main.c': CODE, 'answer.md': 'It is freed at the end.' },
    { env: envFor(server, 'openai') },
  );
  expect(results.score).toBe(10);
  expect(server.requests.map(({ body }) => body.response_format.json_schema.strict).sort()).toEqual([
    false,
    false,
    true,
  ]);
});
