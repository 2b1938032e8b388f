import { constants } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import * as z from 'zod';
import { GraderFault } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { INSTALLATION } from '../core/installation.js';
import { MEGABYTE, wallSeconds } from '../core/limits.js';
import type { Box } from './box.js';
import type { Ending, Job, Run } from './run.js';

const SOURCES = join(INSTALLATION, 'native/launcher');
const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';
const PROCESSES = { program: 128, tool: 512 };

export interface Launcher {
  path: string;
  hasLandlock: boolean;
}

/** Compiles the launcher, unless the cache holds it already. */
export async function prepareLauncher(cache: string): Promise<Launcher> {
  const names = (await fs.readdir(SOURCES)).sort();
  const sources = await Promise.all(names.map((name) => fs.readFile(join(SOURCES, name))));
  const path = join(cache, `launcher-${process.platform}-${process.arch}-${hashOf(sources).slice(0, 16)}`);
  if (!(await fs.pathExists(path))) {
    await fs.ensureDir(cache);
    const draft = `${path}.${process.pid}`;
    const units = names.filter((name) => name.endsWith('.c'));
    const gcc = await execa('gcc', ['-O1', ...units, '-o', draft], { cwd: SOURCES, reject: false });
    if (gcc.code === 'ENOENT') throw new GraderFault('gcc is not installed. On Ubuntu: sudo apt install gcc');
    if (gcc.failed) throw new GraderFault(`The sandbox's launcher did not compile: ${gcc.stderr}`);
    await fs.rename(draft, path);
  }
  const { stdout: landlockVersion } = await execa(path, ['-v']);
  return { path, hasLandlock: Number(landlockVersion) > 0 };
}

const Report = z.union([
  z.object({ ending: z.literal('fault'), cause: z.string() }),
  z.object({
    ending: z.enum(['exit', 'signal', 'cpu', 'wall', 'memory', 'output', 'starved']),
    code: z.number(),
    cpu_ms: z.number(),
    memory_kb: z.number(),
  }),
]);

export interface Launched {
  ending: Ending | { kind: 'starved' };
  stdout: Buffer;
  stderr: Buffer;
  used: Run['used'];
}

/** `command` is the launcher's path and the options that all jobs share. */
export async function launch(command: readonly string[], job: Job, box: Box, signal: AbortSignal): Promise<Launched> {
  const [path = '', ...shared] = command;
  const outputBytes = Math.ceil(job.limits.output * MEGABYTE);
  const options = {
    '-d': box.work,
    '-i': box.stdin,
    '-c': Math.ceil(job.limits.time * 1000),
    '-w': Math.ceil(wallSeconds(job.limits) * 1000),
    '-m': Math.ceil(job.limits.memory * 1024),
    '-o': outputBytes,
    '-p': job.tool ? PROCESSES.tool : PROCESSES.program,
  };
  const PATH = job.prependToPath ? `${join(box.work, job.prependToPath)}:${SYSTEM_PATH}` : SYSTEM_PATH;
  const result = await execa(
    path,
    [
      ...shared,
      ...Object.entries(options).flat().map(String),
      '--',
      ...(job.unbuffered ? ['stdbuf', '-o0'] : []),
      ...job.command,
    ],
    {
      // gcc writes PWD into debugging data, so this spelling keeps the temporary folder's name out of reports.
      env: { PATH, HOME: box.work, TMPDIR: box.work, PWD: '/proc/self/cwd', LC_ALL: 'C', ...job.env },
      extendEnv: false,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: outputBytes + MEGABYTE,
      cancelSignal: signal,
      reject: false,
    },
  );
  signal.throwIfAborted();

  // A fault in the launcher's child comes before the parent's own report, and overrules it.
  const [firstLine] = Buffer.from(result.stdio[3] ?? [])
    .toString()
    .split('\n');
  const report = Report.safeParse(firstLine && JSON.parse(firstLine)).data;
  if (!report || report.ending === 'fault') {
    const cause = report?.cause ?? `the launcher ended with ${result.signal ?? result.code ?? result.exitCode}`;
    throw new GraderFault(`The sandbox could not run ${job.command[0]} (${cause}).`);
  }
  return {
    ending: endingOf(report.ending, report.code),
    stdout: Buffer.from(result.stdout),
    stderr: Buffer.from(result.stderr),
    used: { seconds: report.cpu_ms / 1000, megabytes: report.memory_kb / 1024 },
  };
}

function endingOf(kind: Launched['ending']['kind'], code: number): Launched['ending'] {
  if (kind === 'exit') return { kind, status: code };
  if (kind !== 'signal') return { kind };
  const name = Object.entries(constants.signals).find(([, number]) => number === code)?.[0];
  return { kind, signal: name ?? `signal ${code}` };
}
