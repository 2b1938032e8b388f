/** Makes a GGUF file of one of IBM's Granite 3 models while it downloads, for a hub that has only the original weights. */
import { open } from 'node:fs/promises';
import PQueue from 'p-queue';
import * as z from 'zod';
import type { OnBytes } from '../download.js';
import { array, count, flag, integer, layOut, real, string, type Value } from './gguf.js';
import { F32, Q4_0, Q8_0 } from './quantize.js';
import { downloadJson, listTensors, type StoredTensor } from './safetensors.js';

/** From the keys of config.json to GGUF's. */
const COUNTS = {
  num_hidden_layers: 'block_count',
  max_position_embeddings: 'context_length',
  hidden_size: 'embedding_length',
  intermediate_size: 'feed_forward_length',
  num_attention_heads: 'attention.head_count',
  num_key_value_heads: 'attention.head_count_kv',
  vocab_size: 'vocab_size',
};
const REALS = {
  rope_theta: 'rope.freq_base',
  rms_norm_eps: 'attention.layer_norm_rms_epsilon',
  attention_multiplier: 'attention.scale',
  embedding_multiplier: 'embedding_scale',
  residual_multiplier: 'residual_scale',
  logits_scaling: 'logit_scale',
};
const TENSOR_NAMES: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  q_proj: 'attn_q',
  k_proj: 'attn_k',
  v_proj: 'attn_v',
  o_proj: 'attn_output',
  gate_proj: 'ffn_gate',
  up_proj: 'ffn_up',
  down_proj: 'ffn_down',
};
const TOKEN_TYPES = { normal: 1, control: 3 };
const DOWNLOADS_AT_ONCE = 4;

const Config = z.looseObject({
  model_type: z.literal('granite'),
  hidden_size: z.number(),
  num_attention_heads: z.number(),
  bos_token_id: z.number(),
  eos_token_id: z.number(),
});
const Tokenizer = z.object({
  added_tokens: z.array(z.object({ id: z.number(), content: z.string() })),
  model: z.object({ vocab: z.record(z.string(), z.number()), merges: z.array(z.array(z.string())) }),
});
const TokenizerConfig = z.object({ chat_template: z.string() });

export async function convertGranite(folderUrl: string, path: string, show: OnBytes): Promise<void> {
  const ending = new AbortController();
  const json = (name: string) => downloadJson(`${folderUrl}/${name}`, ending.signal);
  const config = Config.parse(await json('config.json'));
  const settings = {
    ...modelSettings(config),
    ...tokenizerSettings(Tokenizer.parse(await json('tokenizer.json'))),
    'tokenizer.chat_template': string(TokenizerConfig.parse(await json('tokenizer_config.json')).chat_template),
  };
  const { header, tensors } = layOut(settings, (await listTensors(folderUrl, ending.signal)).map(renamed));

  const file = await open(path, 'w');
  const total = tensors.reduce((sum, { bytes }) => sum + bytes, 0);
  const queue = new PQueue({ concurrency: DOWNLOADS_AT_ONCE });
  let received = 0;
  show(received, total);
  try {
    await file.write(header, 0, header.length, 0);
    await queue.addAll(
      tensors.map(({ name, shape, bytes, read, encoding, position }) => async () => {
        const weights = await read();
        const isRotated = /attn_[qk]\./.test(name);
        const headSize = config.hidden_size / config.num_attention_heads;
        const data = encoding.encode(isRotated ? interleave(weights, headSize, shape[1] ?? 1) : weights);
        const { bytesWritten } = await file.write(data, 0, data.length, position);
        if (bytesWritten < data.length) throw new Error('the disk is full');
        received += bytes;
        show(received, total);
      }),
    );
  } finally {
    ending.abort();
    await queue.onIdle();
    await file.close();
  }
}

function modelSettings(config: z.output<typeof Config>): Record<string, Value> {
  const copied = (keys: Record<string, string>, as: (value: number) => Value) =>
    Object.fromEntries(Object.entries(keys).map(([from, to]) => [`granite.${to}`, as(z.number().parse(config[from]))]));
  return {
    'general.architecture': string('granite'),
    ...copied(COUNTS, count),
    ...copied(REALS, real),
    'tokenizer.ggml.bos_token_id': count(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': count(config.eos_token_id),
  };
}

function tokenizerSettings({ added_tokens, model }: z.output<typeof Tokenizer>): Record<string, Value> {
  const tokens: { text: string; type: number }[] = [];
  for (const [text, id] of Object.entries(model.vocab)) tokens[id] = { text, type: TOKEN_TYPES.normal };
  for (const { id, content } of added_tokens) tokens[id] = { text: content, type: TOKEN_TYPES.control };
  return {
    'tokenizer.ggml.model': string('gpt2'),
    'tokenizer.ggml.pre': string('gpt-2'),
    'tokenizer.ggml.add_bos_token': flag(false),
    'tokenizer.ggml.tokens': array(tokens.map(({ text }) => string(text))),
    'tokenizer.ggml.token_type': array(tokens.map(({ type }) => integer(type))),
    'tokenizer.ggml.merges': array(model.merges.map((pair) => string(pair.join(' ')))),
  };
}

function renamed(tensor: StoredTensor) {
  const [, layer, part = ''] = /^model\.(?:layers\.(\d+)\.)?(?:\w+\.)?(\w+)\.weight$/.exec(tensor.name) ?? [];
  const name = TENSOR_NAMES[part];
  if (!name) throw new Error(`it has an unknown tensor, ${tensor.name}`);
  // The embeddings also choose each word of the reply, so they keep more of their precision.
  const encoding = tensor.shape.length === 1 ? F32 : name === 'token_embd' ? Q8_0 : Q4_0;
  return { ...tensor, name: `${layer === undefined ? '' : `blk.${layer}.`}${name}.weight`, encoding };
}

/** The original rotates a head's first half against its second. llama.cpp rotates neighbouring rows. */
function interleave(weights: Float32Array, headSize: number, rowLength: number): Float32Array {
  const out = new Float32Array(weights.length);
  for (let row = 0; row < weights.length / rowLength; row++) {
    const inHead = row % headSize;
    const from = row - inHead + (inHead >> 1) + (inHead % 2) * (headSize / 2);
    out.set(weights.subarray(from * rowLength, (from + 1) * rowLength), row * rowLength);
  }
  return out;
}
