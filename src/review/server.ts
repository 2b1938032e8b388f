/** Serves the review page to this machine alone, and only to whoever has its address. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import fs from 'fs-extra';
import * as z from 'zod';
import { GraderFault, messageOf, UsageError } from '../core/errors.js';
import { sha256 } from '../core/hash.js';
import { INSTALLATION } from '../core/installation.js';
import { MEGABYTE } from '../core/limits.js';
import { classPage } from '../report/class/class-page.js';
import { type Refusal, type Replies, type Request, Requests } from '../report/class/review-api.js';
import { StaleView } from './changes.js';
import { adjust, comment, decide, undo } from './deciding.js';
import { saveNote } from './notes.js';
import type { RubricTrials } from './rubric-trials.js';
import type { Session } from './session.js';
import { similarAnswers } from './similar-answers.js';

const HOST = '127.0.0.1';
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  // The address holds the token. `no-referrer` would also blank the Origin of the page's own requests.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};
/** A student's file is only ever data, whatever it holds. */
const BYTES = { 'content-type': 'application/octet-stream' };
const SCRIPT = {
  'content-type': 'text/javascript; charset=utf-8',
  'cache-control': 'private, max-age=86400',
  // This binds the PDF's worker alone, whose decoders for scans are WebAssembly.
  'content-security-policy': "default-src 'none'; script-src 'wasm-unsafe-eval'",
};
const VIEWERS = join(INSTALLATION, 'dist/page/viewers');

type Action = keyof typeof Requests;
type Response = [status: number, body: string | object, headers?: Record<string, string>];

export async function serve(
  session: Session,
  trials: RubricTrials,
  port = 0,
): Promise<{ address: string; close(): void }> {
  const token = randomBytes(24).toString('base64url');
  const actions: { [Each in Action]: (request: Request<Each>) => Promise<Replies[Each]> } = {
    decide: (request) => decide(session, request),
    adjust: (request) => adjust(session, request),
    comment: (request) => comment(session, request),
    undo: (request) => undo(session, request),
    sample: ({ size }) => session.drawBlindSample(size).then(() => ({})),
    example: ({ item, name }) => trials.addExample(item, name),
    note: (request) => saveNote(session, request),
    wording: ({ item }) => trials.describe(item),
    similar: ({ item }) => similarAnswers(session, item),
    estimate: (edit) => trials.estimate(edit),
    ask: (edit) => trials.ask(edit),
    keep: (edit) => trials.keep(edit).then(() => ({})),
  };
  const inTurn = <Result>(work: () => Promise<Result>) =>
    session.mutex.runExclusive(() => session.refresh().then(work));

  async function act<Each extends Action>(action: Each, data: unknown, since: number): Promise<Response> {
    const perform = () => actions[action](Requests[action].parse(data) as Request<Each>);
    // The model, or reading the whole class, may take minutes, in which staff go on deciding.
    const isSlow = ['ask', 'estimate', 'similar'].includes(action);
    const update = () => session.mutex.runExclusive(() => session.update(since));
    try {
      return [200, { reply: await (isSlow ? perform() : inTurn(perform)), update: await update() }];
    } catch (error) {
      if (!(error instanceof StaleView)) throw error;
      return [409, { message: error.message, changes: error.changes, update: await update() } satisfies Refusal];
    }
  }

  async function respond(request: IncomingMessage): Promise<Response> {
    const { host = '', origin } = request.headers;
    const { port: own } = server.address() as AddressInfo;
    if (![`${HOST}:${own}`, `localhost:${own}`].includes(host))
      return [403, 'This server answers only at its own address.'];
    if (origin !== undefined && origin !== `http://${host}`) return [403, 'This server answers only its own page.'];
    const { pathname, searchParams } = new URL(request.url ?? '/', `http://${host}`);
    if (!timingSafeEqual(Buffer.from(sha256(searchParams.get('token') ?? '')), Buffer.from(sha256(token))))
      return [403, 'Open the whole address that `rubricate review` printed, with its token.'];

    const since = Number(searchParams.get('since'));
    const route = `${request.method} ${pathname}`;
    const name = searchParams.get('name') ?? '';
    if (route === 'GET /') return [200, classPage(session.assignment.title ?? 'Review', [], `http://${host}/viewers/`)];
    if (route === 'GET /original') return [200, await session.original(name, searchParams.get('copy') ?? ''), BYTES];
    const file = /^GET \/viewers\/(\w[\w.-]*)$/.exec(route)?.[1];
    if (file && fs.existsSync(join(VIEWERS, file)))
      return [200, await fs.readFile(join(VIEWERS, file)), file.endsWith('.js') ? SCRIPT : BYTES];
    if (route === 'GET /class') return [200, await inTurn(async () => session.update(since))];
    if (route === 'GET /student') return [200, await session.mutex.runExclusive(() => session.detail(name))];
    const action = pathname.slice(1) as Action;
    if (request.method !== 'POST' || !Object.hasOwn(Requests, action)) return [404, 'There is no such page.'];
    if (!(Number(request.headers['content-length']) <= 4 * MEGABYTE)) return [413, 'The request is too large.'];
    return act(action, await json(request), since);
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await respond(request).catch(failure);
    const type = typeof body === 'object' ? 'application/json' : status === 200 ? 'text/html' : 'text/plain';
    response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8`, ...headers });
    response.end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  });
  await once(server.listen(port, HOST), 'listening').catch((error) => {
    throw error.code === 'EADDRINUSE'
      ? new UsageError(`Port ${port} is in use. Name another, or leave --port out.`)
      : error;
  });
  return {
    address: `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => void server.close().closeAllConnections(),
  };
}

function failure(error: unknown): Response {
  // What staff can type has a sentence of its own, which ends in a full stop.
  const sentenceOn = ({ message, path }: z.core.$ZodIssue) =>
    message.endsWith('.') ? message : `The request's "${path.join('.')}" is not valid. ${message}.`;
  if (error instanceof z.ZodError) return [400, [...new Set(error.issues.map(sentenceOn))].join(' ')];
  const isExplained = error instanceof UsageError || error instanceof GraderFault || error instanceof SyntaxError;
  if (!isExplained) console.error(error);
  return [isExplained ? 400 : 500, messageOf(error)];
}
