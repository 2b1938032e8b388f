/** A small open model, run in this process, one question at a time. */
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import type { ChatHistoryItem, LlamaChat, Token } from 'node-llama-cpp';
import { GraderFault, messageOf } from '../../core/errors.js';
import type { Chat, ChatReply, ChatRequest, Message } from '../chat.js';
import type { ChatOptions } from '../open-chat.js';
import { loadRuntime } from './runtime.js';
import { writeReply } from './write.js';

const LARGEST_CONTEXT = 16_384;
const ROOM_FOR_REPLY = 768;

interface Waiting {
  request: ChatRequest;
  prompt: Token[];
  settle(reply: Promise<ChatReply>): void;
}

export async function openLocal(
  name: string,
  path: string,
  { progress, params }: ChatOptions,
): Promise<Chat['complete']> {
  const chat = await load(path, params.threads).catch((error) => {
    throw new GraderFault(`The local model ${name} could not be loaded (${messageOf(error)}).`);
  });
  const waiting: Waiting[] = [];
  const turn = new Mutex();
  let answered = 0;

  /** Reading a prompt takes most of the time, and the start that it shares with the last one is not read again. */
  async function answerNearest(): Promise<void> {
    // Questions that are asked together get to arrive.
    await nextTurn();
    const shared = waiting.map(({ prompt }) => chat.sequence.compareContextTokens(prompt).firstDifferentIndex);
    const [next] = waiting.splice(shared.indexOf(Math.max(...shared)), 1);
    if (!next) return;
    const reply = generate(chat, next);
    next.settle(reply);
    await reply.then(
      () => progress.note(`The local model has given ${++answered} of ${answered + waiting.length} replies.`),
      () => undefined,
    );
  }

  return (request) =>
    new Promise((settle) => {
      const { contextText } = chat.chatWrapper.generateContextState({ chatHistory: historyOf(request) });
      waiting.push({ request, prompt: contextText.tokenize(chat.model.tokenizer), settle });
      void turn.runExclusive(answerNearest);
    });
}

async function load(modelPath: string, statedThreads: unknown): Promise<LlamaChat> {
  const runtime = await loadRuntime();
  const llama = await runtime.getLlama({ build: 'never', logLevel: runtime.LlamaLogLevel.disabled, maxThreads: 0 });
  const model = await llama.loadModel({ modelPath });
  // Its own default is at least four threads, which crawls on fewer CPUs.
  const threads =
    typeof statedThreads === 'number'
      ? statedThreads
      : Math.min(availableParallelism(), Math.max(4, llama.cpuMathCores));
  const context = await model.createContext({ contextSize: { max: LARGEST_CONTEXT }, threads, flashAttention: true });
  return new runtime.LlamaChat({ contextSequence: context.getSequence() });
}

async function generate(chat: LlamaChat, { request, prompt }: Waiting): Promise<ChatReply> {
  const { model, context } = chat;
  const room = context.contextSize - prompt.length - 1;
  // The runtime would drop the start of the prompt instead.
  if (room < ROOM_FOR_REPLY) {
    throw new GraderFault(
      `The prompt has ${prompt.length} tokens, too many for the local model's ${context.contextSize}. Use a hosted model.`,
    );
  }
  const cached = chat.sequence.compareContextTokens(prompt).firstDifferentIndex;
  const reply = await writeReply(chat.sequence, prompt, { ...request, maxTokens: Math.min(room, request.maxTokens) });
  return { ...reply, tokens: { input: prompt.length, output: model.tokenize(reply.text).length, cached } };
}

function historyOf({ messages }: ChatRequest): ChatHistoryItem[] {
  const itemOf = ({ role, content }: Message): ChatHistoryItem =>
    role === 'assistant' ? { type: 'model', response: [content] } : { type: role, text: content };
  return [...messages.map(itemOf), { type: 'model', response: [] }];
}
