/** Chooses what a job gets of native/preload. Loading it slows every start, so most runs do without. */
import fs from 'fs-extra';
import type { Files } from '../core/files.js';
import { onceEach } from '../core/once.js';
import { mentions } from './mentions.js';
import { compileNative } from './native.js';
import type { Job } from './run.js';
import type { Greeting } from './wire.js';
import { mayRun32BitCode } from './x86-32.js';

export interface Preload {
  /** The words that switch its parts on. */
  parts: string[];
  files: Files<Buffer>;
  /** Of the file to load. */
  name: string;
}

/** What the loader puts for $PLATFORM, which lets the 32-bit and 64-bit programs of one run each find their library. */
const PLATFORMS = { wide: ['x86_64', 'haswell', 'xeon_phi'], narrow: ['i686'] };

function partsFor(job: Job, { landlock, namespaces }: Greeting): string[] {
  if (process.platform !== 'linux') return [];
  const calls = (name: string) => mentions(job.files, name);
  const hasSockets = job.limits.allow?.includes('sockets');
  const needs = {
    unbuffered: job.unbuffered,
    stacks: job.stuckAfter,
    ports: !namespaces && hasSockets,
    calls:
      calls('socketpair') || (landlock > 0 && !namespaces && calls('tmpfile')) || (hasSockets && mayRun32BitCode(job)),
  };
  return Object.entries(needs).flatMap(([part, isNeeded]) => (isNeeded ? part : []));
}

export function preloader(cache: string): (job: Job, machine: Greeting) => Promise<Preload> {
  const library = onceEach(async (part: 'preload' | 'preload32') => fs.readFileSync(await compileNative(part, cache)));
  return async (job, machine) => {
    const parts = partsFor(job, machine);
    const name = 'preload.so';
    if (parts.length === 0) return { parts, files: new Map(), name };
    const wide = await library('preload');
    // Where gcc cannot build 32-bit code, the job cannot either.
    const narrow = mayRun32BitCode(job) && (await library('preload32').catch(() => undefined));
    if (!narrow) return { parts, files: new Map([[name, wide]]), name };
    const copies = (platforms: string[], content: Buffer) => platforms.map((each) => [`${each}.so`, content] as const);
    const files = new Map([...copies(PLATFORMS.wide, wide), ...copies(PLATFORMS.narrow, narrow)]);
    return { parts, files, name: '$PLATFORM.so' };
  };
}
