/** Compiles the sandbox's C, once for each version of it. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { placeInCache } from '../core/cache.js';
import { GraderFault } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { INSTALLATION } from '../core/installation.js';

const LIBRARY = ['-shared', '-fPIC', '-ldl'];
const PARTS = {
  launcher: { source: 'launcher', flags: [] },
  preload: { source: 'preload', flags: LIBRARY },
  preload32: { source: 'preload', flags: ['-m32', ...LIBRARY] },
  // It needs the calls that end a function to be made as jumps.
  threads: { source: 'threads', flags: ['-O2', '-pthread', ...LIBRARY] },
};
export type NativePart = keyof typeof PARTS;

/** Resolves to the product's path in the cache. */
export async function compileNative(part: NativePart, cache: string): Promise<string> {
  const { source, flags } = PARTS[part];
  const folder = join(INSTALLATION, 'native', source);
  const names = fs.readdirSync(folder).sort();
  const sources = names.map((name) => fs.readFileSync(join(folder, name)));
  const path = await placeInCache(cache, `${part}-${process.platform}-${process.arch}-${hashOf(sources).slice(0, 16)}`);
  if (fs.existsSync(path)) return path;

  const { execa } = await import('execa');
  const draft = `${path}.${process.pid}-${process.hrtime.bigint()}`;
  const units = names.filter((name) => name.endsWith('.c'));
  const gcc = await execa('gcc', ['-O1', ...units, ...flags, '-o', draft], { cwd: folder, reject: false });
  if (gcc.code === 'ENOENT') throw new GraderFault('gcc is not installed. On Ubuntu: sudo apt install gcc');
  if (gcc.failed) throw new GraderFault(`The sandbox's ${part} did not compile: ${gcc.stderr}`);
  await fs.rename(draft, path);
  return path;
}
