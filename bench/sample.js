// The sample, with a long textbook. Usage: node bench/sample.js TEXTBOOK.pdf [COPIES]
// For Gradescope's smallest container, run it in one with 0.5 CPU and 750 MB.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { countTokens } from 'gpt-tokenizer';
import { slowEndpoint } from './endpoint.js';
import { COMMAND, ROUNDS, race } from './measure.js';

const [textbook, copies = 1] = process.argv.slice(2);
const cwd = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
for (const name of ['rubric.yaml', 'assignment', 'autograder']) {
  await fs.copy(join(import.meta.dirname, '..', name), join(cwd, name));
}
for (let copy = 0; copy < Number(copies); copy += 1) await fs.copy(textbook, join(cwd, `textbook/book-${copy}.pdf`));

const { env, prompts } = await slowEndpoint();
await race({ rubricate: [process.execPath, [COMMAND, 'grade', 'autograder/submission', '--no-cache'], { cwd, env }] });

const calls = prompts.slice(0, prompts.length / (ROUNDS + 1));
const tokens = calls.reduce((sum, prompt) => sum + countTokens(prompt), 0);
const dollars = (tokens * 0.15 + calls.length * 300 * 0.6) / 1e6;
console.log(`  ${calls.length} calls, ${tokens} tokens in: $${dollars.toFixed(4)} as openai/gpt-oss-120b`);
await fs.remove(cwd);
