import type { ServerResponse } from 'node:http';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { GraderFault } from '../../src/core/errors.js';
import { toUnitLength } from '../../src/model/embed/vectors.js';
import { embedderWith, embeddingServer, reply, wordCounts } from './course.js';

const answer = (status: number, body: unknown) => (response: ServerResponse) => reply(response, status, body);
const vectors = (...embeddings: number[][]) => answer(200, { data: embeddings.map((embedding) => ({ embedding })) });

afterEach(() => vi.unstubAllEnvs());

describe('a remote embedder', () => {
  it('asks for floats, in batches, and keeps the order', async () => {
    const server = await embeddingServer();
    const embedder = embedderWith({ provider: 'openai', baseUrl: server.baseUrl, apiKey: 'ours' });
    const texts = Array.from({ length: 40 }, (_, at) => `word${at}`);
    expect(await embedder.embed(texts)).toEqual(texts.map((text) => toUnitLength(wordCounts(text, 256))));
    expect(server.requests).toHaveLength(2);
    expect(server.requests[0]).toMatchObject({
      headers: { authorization: 'Bearer ours' },
      body: { model: 'text-embedding-3-small', encoding_format: 'float' },
    });
  });

  it('sends nothing from the environment', async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'leaked');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Token: leaked');
    const server = await embeddingServer();
    await embedderWith({ baseUrl: server.baseUrl }).embed(['a']);
    expect(JSON.stringify(server.requests)).not.toMatch(/leaked|authorization/);
  });

  it('tries again after a passing failure, but not for ever', async () => {
    const server = await embeddingServer();
    const embedder = embedderWith({ baseUrl: server.baseUrl });
    server.script.push(answer(429, {}), answer(503, {}), (response) =>
      response.writeHead(500, { 'retry-after': '0' }).end(),
    );
    expect(await embedder.embed(['a'])).toHaveLength(1);
    server.script.push(...Array(4).fill(answer(503, {})));
    await expect(embedder.embed(['a'])).rejects.toThrow(/503.*Try again later/);
  });

  it('tries again when the connection drops', async () => {
    const server = await embeddingServer();
    server.script.push((response) => response.destroy());
    expect(await embedderWith({ baseUrl: server.baseUrl }).embed(['a'])).toHaveLength(1);
  });

  it.each([
    [answer(401, { error: { message: 'sk-ours is wrong' } }), /\[key\] is wrong.*Check the key/],
    [answer(404, { error: { message: 'no such model' } }), /Check textbook\.embedder\.name/],
    [answer(429, { error: { message: 'spent', type: 'insufficient_quota' } }), /quota is spent/],
    [answer(400, { error: { message: 'Your credit balance is too low.' } }), /too low.*quota is spent/],
    [answer(400, { error: { message: 'Provider returned error', metadata: { raw: 'No floats' } } }), /400: No floats/],
    [answer(400, [{ error: { message: 'Bad', details: [{ reason: 'API_KEY_INVALID' }] } }]), /Check the key/],
    [answer(200, { error: { code: 402, message: 'No funds' } }), /No funds.*quota is spent/],
    [answer(200, { choices: [] }), /other than vectors/],
    [vectors([1, 0]), /1 vector for 2 texts/],
    [vectors([1, 0], [1, 0, 0]), /of 2 and 3 dimensions/],
    [vectors([1, 0], [0, 0]), /zeros/],
  ])('stops at once with the cause (%#)', async (scripted, message) => {
    const server = await embeddingServer();
    server.script.push(scripted);
    const embedding = embedderWith({ baseUrl: server.baseUrl, apiKey: 'sk-ours' }).embed(['a', 'b']);
    await expect(embedding).rejects.toThrow(GraderFault);
    await expect(embedding).rejects.toThrow(message);
    expect(server.requests).toHaveLength(1);
  });

  it.each<[string, (response: ServerResponse) => void]>([
    ['waiting to try again', (response) => response.writeHead(429, { 'retry-after': '50' }).end()],
    ['a stalled body', (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{')],
  ])('obeys the signal during %s', async (_, scripted) => {
    const server = await embeddingServer();
    server.script.push(scripted);
    const signal = AbortSignal.timeout(300);
    const error = await embedderWith({ baseUrl: server.baseUrl, signal })
      .embed(['a'])
      .catch((thrown) => thrown);
    expect(error).toBe(signal.reason);
  });

  it('says what it lacks', async () => {
    const { baseUrl } = await embeddingServer();
    await expect(embedderWith({ provider: 'openai', baseUrl }).embed(['a'])).rejects.toThrow('Set OPENAI_API_KEY');
    await expect(embedderWith({}).embed(['a'])).rejects.toThrow('base_url');
  });
});
