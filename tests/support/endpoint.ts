import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const completion = (content, { finish = 'stop', refusal = null, promptTokens = 100 } = {}) => ({
  status: 200,
  body: {
    choices: [
      {
        finish_reason: finish,
        message: {
          role: 'assistant',
          refusal,
          content: typeof content === 'string' || content === null ? content : JSON.stringify(content),
        },
      },
    ],
    usage: { prompt_tokens: promptTokens, completion_tokens: 20 },
  },
});

export const failure = (status, error, headers = {}) => ({ status, headers, body: { error } });

export const verdict = (name, quote = 'int main', rest = {}) => ({
  evidence: [{ file: 'main.c', line: 1, quote }],
  reason: 'A scripted reason.',
  verdict: name,
  feedback: 'A scripted remark.',
  passages: [],
  ...rest,
});

const embeddingOf = (text) => ['name', 'loop', 'array', 'the'].map((word) => text.toLowerCase().split(word).length);

/**
 * A scripted OpenAI-style endpoint on loopback. `script` answers every request but the closing comment's and those
 * about a rubric's defects: with a reply for the model to give, a whole response, 'stall' or 'drop'.
 */
export async function endpoint(
  script = (_request, _count) => verdict('met'),
  comment = 'A scripted comment.',
  defects = (_request) => ({ defects: [] }),
) {
  const requests = [];
  const summaries = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST') return void response.writeHead(404).end();
    const body = await json(incoming);
    if (incoming.url.endsWith('/embeddings')) {
      const data = [body.input].flat().map((text, index) => ({ index, embedding: embeddingOf(text) }));
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
    }
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      body,
      prompt: body.messages.map(({ content }) => content).join('\n'),
    };
    const isSummary = request.prompt.includes('Write the closing comment.');
    const isAboutRubric = request.prompt.includes('List the defects');
    const count = isAboutRubric ? 0 : (isSummary ? summaries : requests).push(request);
    const answer = isAboutRubric ? defects(request) : isSummary ? { comment } : await script(request, count);
    if (answer === 'drop') return void response.destroy();
    if (answer === 'stall')
      return void response.writeHead(200, { 'content-type': 'application/json' }).write('{"choices": [');
    const { status, headers, body: reply } = answer.status ? answer : completion(answer);
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    server.closeAllConnections();
    await once(server.close(), 'close');
  });
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return { url, requests, summaries, env: { GRADER_BASE_URL: url, GRADER_MODEL: 'scripted' } };
}
