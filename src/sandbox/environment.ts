import { posix } from 'node:path';
import type { Preload } from './preload.js';
import type { Job } from './run.js';

const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';

/** All that a run finds in its environment. */
export function variablesFor(job: Job, work: string, { parts, names }: Preload): Record<string, string> {
  const preloaded = [...names.map((name) => posix.join(work, '../preload', name)), job.env?.LD_PRELOAD ?? []];
  return {
    PATH: job.prependToPath ? `${posix.join(work, job.prependToPath)}:${SYSTEM_PATH}` : SYSTEM_PATH,
    HOME: work,
    TMPDIR: work,
    // gcc writes PWD into debugging data, so this spelling keeps the temporary folder's name out of reports.
    PWD: '/proc/self/cwd',
    LC_ALL: parts.includes('utf8') ? 'C.UTF-8' : 'C',
    ...(job.dialogue && { TERM: 'dumb' }),
    // LC_ALL would overrule the locale that a job asks for.
    ...(Object.keys(job.env ?? {}).some((name) => /^(LANG|LC_\w+)$/.test(name)) && { LC_ALL: '' }),
    ...job.env,
    ...(parts.length > 0 && { LD_PRELOAD: preloaded.flat().join(':'), RUBRICATE_PRELOAD: parts.join(' ') }),
  };
}
