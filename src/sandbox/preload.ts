/** Chooses what a job gets of native/preload and native/threads. Loading them slows every start, so most runs do without. */
import fs from 'fs-extra';
import type { Files } from '../core/files.js';
import { onceEach } from '../core/once.js';
import { mentions, programsIn } from './mentions.js';
import { compileNative, type NativePart } from './native.js';
import type { Job } from './run.js';
import type { Greeting } from './wire.js';
import { mayRun32BitCode } from './x86-32.js';

export interface Preload {
  /** The words that switch the libraries' parts on. */
  parts: string[];
  files: Files<Buffer>;
  /** Of the files to load. */
  names: string[];
}

/** What the loader puts for $PLATFORM, which lets the 32-bit and 64-bit programs of one run each find their library. */
const PLATFORMS = { wide: ['x86_64', 'haswell', 'xeon_phi'], narrow: ['i686'] };

const SETS_LOCALE = ['setlocale', 'newlocale', '_ZNSt6localeC1EPKc'];
/** Functions that read, write, convert or classify wide characters, the formats for them, and C++'s streams of them. */
const WIDE_TEXT =
  /w(printf|scanf|cout|cin|cerr)|(put|get)w(c|s|char)\b|mbr?(towc|len)|mbs\w*towcs|wc\w*tomb|isw(al|blank|cntrl|ctype|digit|graph|lower|print|punct|space|upper)|tow(upper|lower|ctrans)|wcs?(width|coll|ftime)|%[-\d.*]*l[cs]|IwSt11char_traits/;

/** Only such a program gets UTF-8 for its locale, so that no other's output changes, nor that of gcc. */
const usesWideText = onceEach(
  (program: Buffer) => SETS_LOCALE.some((name) => program.includes(name)) && WIDE_TEXT.test(program.toString('latin1')),
);

const asksForUser = onceEach((program: Buffer) => program.includes('getpwuid'));

function partsFor(job: Job, { landlock, namespaces }: Greeting): string[] {
  if (process.platform !== 'linux') return [];
  const calls = (name: string) => mentions(job.files, name);
  const hasSockets = job.limits.allow?.includes('sockets');
  const threads = calls('libtsan.so');
  const needs = {
    unbuffered: job.unbuffered,
    stacks: job.stuckAfter,
    ports: !namespaces && hasSockets,
    calls:
      calls('socketpair') || (landlock > 0 && !namespaces && calls('tmpfile')) || (hasSockets && mayRun32BitCode(job)),
    user: programsIn(job).some(asksForUser),
    utf8: programsIn(job).some(usesWideText),
    threads,
    fences: threads && calls('__tsan_atomic_thread_fence'),
  };
  return Object.entries(needs).flatMap(([part, isNeeded]) => (isNeeded ? part : []));
}

export function preloader(cache: string): (job: Job, machine: Greeting) => Promise<Preload> {
  const library = onceEach(async (part: NativePart) => fs.readFileSync(await compileNative(part, cache)));
  return async (job, machine) => {
    const parts = partsFor(job, machine);
    const files = new Map<string, Buffer>();
    if (parts.length === 0) return { parts, files, names: [] };
    if (parts.includes('threads')) files.set('threads.so', await library('threads'));
    const wide = await library('preload');
    // Where gcc cannot build 32-bit code, the job cannot either.
    const narrow = mayRun32BitCode(job) && (await library('preload32').catch(() => undefined));
    const names = [...files.keys(), narrow ? '$PLATFORM.so' : 'preload.so'];
    if (!narrow) return { parts, files: files.set('preload.so', wide), names };
    for (const platform of PLATFORMS.wide) files.set(`${platform}.so`, wide);
    for (const platform of PLATFORMS.narrow) files.set(`${platform}.so`, narrow);
    return { parts, files, names };
  };
}
