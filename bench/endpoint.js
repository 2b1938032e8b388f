import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const UNMET = { pass: false, quote: '', message: 'Scripted.' };

/** A scripted endpoint on loopback that takes one second over each reply. It measures the grader, and judges nothing. */
export async function slowEndpoint() {
  const prompts = [];
  const server = createServer(async (request, response) => {
    const { messages, response_format } = await json(request);
    const { verdict, criteria } = response_format.json_schema.schema.properties;
    if (prompts.length < 100) prompts.push(messages.map(({ content }) => content).join('\n'));
    const reply = {
      evidence: [{ file: 'main.c', line: 1, quote: 'int main' }],
      criteria: criteria && Object.fromEntries(criteria.required.map((name) => [name, UNMET])),
      ...{ reason: 'Scripted.', verdict: verdict?.enum[0], feedback: 'Scripted.', comment: 'Scripted.', passages: [] },
    };
    await sleep(1000);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ finish_reason: 'stop', message: { content: JSON.stringify(reply) } }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return { prompts, env: { GRADER_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` } };
}
