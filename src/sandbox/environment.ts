import { posix } from 'node:path';
import { mentions } from './mentions.js';
import type { Job } from './run.js';
import type { Greeting } from './wire.js';

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';

/** The parts of native/preload that a job needs. Loading it slows every start, so most runs do without. */
export function preloadParts(job: Job, { landlock, namespaces }: Greeting): string[] {
  if (process.platform !== 'linux') return [];
  const calls = (name: string) => mentions(job.files, name);
  const needs = {
    unbuffered: job.unbuffered,
    stacks: job.stuckAfter,
    ports: !namespaces && job.limits.allow?.includes('sockets'),
    calls: calls('socketpair') || (landlock > 0 && !namespaces && calls('tmpfile')),
  };
  return Object.entries(needs).flatMap(([part, isNeeded]) => (isNeeded ? part : []));
}

/** All that a run finds in its environment. */
export function variablesFor(job: Job, work: string, parts: readonly string[]): Record<string, string> {
  const preloaded = [posix.join(work, '../preload.so'), job.env?.LD_PRELOAD ?? []];
  return {
    PATH: job.prependToPath ? `${posix.join(work, job.prependToPath)}:${SYSTEM_PATH}` : SYSTEM_PATH,
    HOME: work,
    TMPDIR: work,
    // gcc writes PWD into debugging data, so this spelling keeps the temporary folder's name out of reports.
    PWD: '/proc/self/cwd',
    LC_ALL: 'C',
    ...(job.dialogue && { TERM: 'dumb' }),
    // LC_ALL would overrule the locale that a job asks for.
    ...(Object.keys(job.env ?? {}).some((name) => /^(LANG|LC_\w+)$/.test(name)) && { LC_ALL: '' }),
    ...job.env,
    ...(parts.length > 0 && { LD_PRELOAD: preloaded.flat().join(':'), RUBRICATE_PRELOAD: parts.join(' ') }),
  };
}
