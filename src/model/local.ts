/** A small open model, run in this process, one question at a time. */
import { availableParallelism } from 'node:os';
import { Mutex } from 'async-mutex';
import fs from 'fs-extra';
import type { ChatHistoryItem, GbnfJsonSchema, Llama, LlamaChat, LlamaGrammar } from 'node-llama-cpp';
import { GraderFault, messageOf } from '../core/errors.js';
import { MEGABYTE } from '../core/limits.js';
import type { Bar } from '../core/progress.js';
import type { Chat, ChatReply, ChatRequest, Message } from './chat.js';
import type { ChatOptions } from './open-chat.js';

type Runtime = typeof import('node-llama-cpp');

const LARGEST_CONTEXT = 16_384;
const ROOM_FOR_REPLY = 768;

export async function openLocal(options: ChatOptions): Promise<Chat['complete']> {
  const runtime = await import('node-llama-cpp').catch(() => {
    throw new GraderFault(
      'The local provider needs the optional package node-llama-cpp. Install it, or use another provider.',
    );
  });
  const modelPath = await findModel(runtime, options);
  const chat = await load(runtime, modelPath).catch((error) => {
    throw new GraderFault(`The local model ${options.name} could not be loaded (${messageOf(error)}).`);
  });
  const turn = new Mutex();
  let answered = 0;
  return (request) =>
    turn.runExclusive(async () => {
      const reply = await generate(chat, request);
      answered += 1;
      options.progress.note(`The local model has given reply ${answered}.`);
      return reply;
    });
}

async function findModel(runtime: Runtime, { name, modelsFolder, hubUrl, progress }: ChatOptions): Promise<string> {
  if (await fs.pathExists(name)) return name;
  const cure = 'Set GRADER_MODEL to a GGUF file, or to a name on Hugging Face such as OWNER/REPOSITORY:Q4_K_M.';
  if (!/^(hf:)?[\w][\w.-]*\/[\w.-]+([:/].+)?$/.test(name)) throw new GraderFault(`There is no file ${name}. ${cure}`);
  let bar: Bar | undefined;
  try {
    return await runtime.resolveModelFile(`hf:${name.replace(/^hf:/, '')}`, {
      directory: modelsFolder,
      endpoints: { huggingFace: hubUrl },
      cli: false,
      onProgress({ totalSize, downloadedSize }) {
        if (totalSize > 0) bar ??= progress.bar(`Downloading ${name}`, Math.ceil(totalSize / MEGABYTE), 'MB');
        bar?.update(Math.ceil(downloadedSize / MEGABYTE));
      },
    });
  } catch (error) {
    throw new GraderFault(`The local model ${name} could not be downloaded (${messageOf(error)}). ${cure}`);
  } finally {
    bar?.stop();
  }
}

async function load(runtime: Runtime, modelPath: string): Promise<LlamaChat> {
  const llama = await runtime.getLlama({ build: 'never', logLevel: runtime.LlamaLogLevel.disabled, maxThreads: 0 });
  const model = await llama.loadModel({ modelPath });
  // Its own default is at least four threads, which crawls on fewer CPUs.
  const threads = Math.min(availableParallelism(), Math.max(4, llama.cpuMathCores));
  const context = await model.createContext({ contextSize: { max: LARGEST_CONTEXT }, threads, flashAttention: true });
  return new runtime.LlamaChat({ contextSequence: context.getSequence() });
}

async function generate(chat: LlamaChat, request: ChatRequest): Promise<ChatReply> {
  const { model, context, chatWrapper } = chat;
  const history = [...request.messages, { role: 'assistant', content: '' } as const].map(historyItem);
  const input = chatWrapper.generateContextState({ chatHistory: history }).contextText.tokenize(model.tokenizer).length;
  const room = context.contextSize - input - 1;
  // The runtime would drop the start of the prompt instead.
  if (room < ROOM_FOR_REPLY) {
    throw new GraderFault(
      `The prompt has ${input} tokens, too many for the local model's ${context.contextSize}. Use a hosted model.`,
    );
  }
  const { response, metadata } = await chat.generateResponse(history, {
    grammar: await oneLineGrammar(model.llama, request.grammar as GbnfJsonSchema),
    maxTokens: Math.min(room, request.maxTokens),
    temperature: request.temperature,
    repeatPenalty: false,
    signal: request.deadline.signal,
  });
  const finish = metadata.stopReason === 'maxTokens' ? 'length' : 'stop';
  return { text: response, finish, tokens: { input, output: model.tokenize(response).length } };
}

/** Left to itself, a model spends a third of its tokens on indenting. */
async function oneLineGrammar(llama: Llama, schema: GbnfJsonSchema): Promise<LlamaGrammar> {
  const { grammar, stopGenerationTriggers } = await llama.createGrammarForJsonSchema<GbnfJsonSchema>(schema);
  const oneLine = grammar.replace(/^((?:comma-)?whitespace\S* ::= (?:"," )?).*/gm, '$1[ ]?');
  return llama.createGrammar({ grammar: oneLine, stopGenerationTriggers, trimWhitespaceSuffix: true });
}

function historyItem({ role, content }: Message): ChatHistoryItem {
  return role === 'assistant' ? { type: 'model', response: content ? [content] : [] } : { type: role, text: content };
}
