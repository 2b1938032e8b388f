import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { Q4_0, Q8_0 } from '../../src/model/local/quantize.js';
import { gradeIn, program, rubricate, rubricOf, workspace } from '../support/cli.js';
import { serve } from '../textbook/course.js';

test('a local model is downloaded once, by name and with a progress bar, and one that is broken grades nothing', async () => {
  const weights = Buffer.alloc(3_000_000, 'not a model');
  const paths = [];
  const hub = await serve((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { 'content-length': weights.length }).end(request.method === 'HEAD' ? undefined : weights);
  });
  const cwd = await workspace({
    'rubric.yaml': rubricOf([{ id: 'names', kind: 'judge', ask: 'Names fit.' }]),
    'submission/main.c': program(''),
  });
  const env = {
    GRADER_PROVIDER: 'local',
    GRADER_MODEL: 'owner/small-GGUF/small.gguf',
    HF_ENDPOINT: hub,
    XDG_CACHE_HOME: join(cwd, 'cache'),
  };

  const { stderr } = await rubricate(['grade', 'submission'], { cwd, env });
  expect(stderr).toMatch(/Downloading owner\/small-GGUF\/small.gguf \[=+\] 3\/3 MB/);
  expect(paths[0]).toContain('/owner/small-GGUF/resolve/main/small.gguf');
  expect(globSync('cache/**/*.gguf', { cwd })).toHaveLength(1);

  paths.length = 0;
  const { items, audit } = await gradeIn(cwd, { env });
  expect([items.names.state, paths]).toEqual(['pending', []]);
  expect(audit.review[0].reason).toContain('could not be loaded');
});

/** A Granite model of one layer with seeded weights, as a hub stores it. It can be run, and knows nothing. */
function tinyGranite() {
  const width = 64;
  const printable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const bytes = Array.from({ length: 256 }, (_, byte) => byte);
  const others = bytes.filter((byte) => !printable(byte));
  const letters = bytes.map((byte) => String.fromCodePoint(printable(byte) ? byte : 256 + others.indexOf(byte)));
  const tokens = ['<|end_of_text|>', ...letters, 'in'];
  const matrices = ['q', 'k', 'v', 'o']
    .map((name) => `self_attn.${name}_proj`)
    .concat(['gate', 'up', 'down'].map((name) => `mlp.${name}_proj`));
  const shapes = {
    embed_tokens: [tokens.length, width],
    norm: [width],
    'layers.0.input_layernorm': [width],
    'layers.0.post_attention_layernorm': [width],
    ...Object.fromEntries(matrices.map((name) => [`layers.0.${name}`, [width, width]])),
  };
  let end = 0;
  const entries = Object.entries(shapes).map(([name, shape]) => {
    const start = end;
    end += 2 * shape.reduce((a, b) => a * b);
    return [`model.${name}.weight`, { dtype: 'BF16', shape, data_offsets: [start, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const weights = Uint16Array.from({ length: end / 2 }, (_, n) => 0x3d00 + ((n * 7919) % 251) + (n % 3 ? 0 : 0x8000));
  return {
    'config.json': {
      ...{ model_type: 'granite', num_hidden_layers: 1, max_position_embeddings: 4096, vocab_size: tokens.length },
      ...{ hidden_size: width, intermediate_size: width, num_attention_heads: 1, num_key_value_heads: 1 },
      ...{ rope_theta: 1e4, rms_norm_eps: 1e-5, attention_multiplier: 0.1, embedding_multiplier: 1 },
      ...{ residual_multiplier: 1, logits_scaling: 1, bos_token_id: 0, eos_token_id: 0 },
    },
    'tokenizer.json': {
      added_tokens: [{ id: 0, content: tokens[0] }],
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [['i', 'n']] },
    },
    'tokenizer_config.json': { chat_template: '{% for m in messages %}{{ m.role }}: {{ m.content }}\n{% endfor %}' },
    'model.safetensors.index.json': { weight_map: { all: 'all.safetensors' } },
    'all.safetensors': Buffer.concat([
      Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
      header,
      Buffer.from(weights.buffer),
    ]),
  };
}

test('where the default cannot be had, the next is converted and answers under its own name', async () => {
  const files = tinyGranite();
  const paths = [];
  const hub = await serve(({ url, headers }, response) => {
    paths.push(url);
    const file = url.startsWith('/ibm-granite/') && files[url.split('/').at(-1)];
    if (!file) return void response.writeHead(403).end();
    const [, first, last] = /(\d+)-(\d+)/.exec(headers.range ?? '') ?? [];
    response.writeHead(first ? 206 : 200).end(first ? file.subarray(+first, +last + 1) : JSON.stringify(file));
  });
  const items = ['Names', 'Loops'].map((id) => ({ id, kind: 'judge', ask: `${id} fit.` }));
  const rubric = rubricOf(items, { model: { max_attempts: 1, params: { threads: 1 } }, feedback: { summary: false } });
  const cwd = await workspace({ 'rubric.yaml': rubric, 'submission/main.c': program('') });
  const env = { GRADER_PROVIDER: 'local', HF_ENDPOINT: hub, XDG_CACHE_HOME: join(cwd, 'cache') };

  const { stderr } = await rubricate(['grade', 'submission'], { cwd, env });
  expect(stderr).toMatch(/Qwen.* could not be downloaded .*403.* Taking the next on the list, ibm-granite/);
  expect(stderr.match(/Downloading ibm-granite/g)).toHaveLength(1);

  paths.length = 0;
  const { audit } = await gradeIn(cwd, { env, args: ['--no-cache'] });
  expect([audit.model.name, paths]).toEqual(['ibm-granite/granite-3.3-2b-instruct', []]);
  expect(audit.findings.map(({ state }) => state)).toEqual(['graded', 'graded']);
  const [first, second] = audit.exchanges.map(({ attempts }) => attempts[0].tokens).sort((a, b) => a.cached - b.cached);
  expect([first.cached, second.cached > 0.8 * second.input]).toEqual([0, true]);
});

test('a block of weights comes back within half a step of each', () => {
  const weights = Float32Array.from({ length: 32 }, (_, n) => (n - 16) / 8);
  const four = Q4_0.encode(weights);
  // The scale is -2 / -8, which as a 16-bit float is 0x3400.
  expect(four.readUInt16LE(0)).toBe(0x3400);
  const steps = [...four.subarray(2).map((byte) => byte & 15), ...four.subarray(2).map((byte) => byte >> 4)];
  for (const [n, step] of steps.entries()) expect(Math.abs((step - 8) / 4 - weights[n])).toBeLessThanOrEqual(1 / 8);
  expect([...new Int8Array(Q8_0.encode(weights).subarray(2))].filter((_, n) => n % 16 === 0)).toEqual([-127, 0]);
});
