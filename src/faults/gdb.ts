/** Runs a program under gdb. gdb is the command of an ordinary contained run, so it has no right that the program lacks. */
import { join } from 'node:path';
import fs from 'fs-extra';
import type * as z from 'zod';
import { INSTALLATION } from '../core/installation.js';
import { once, onceEach } from '../core/once.js';
import { mentions } from '../sandbox/mentions.js';
import { END_OF_INPUT, type Job, type Sandbox } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';
import { sourceFacts } from './source-facts.js';

export interface Session<Reply> {
  /** Of a variant with debugging data. A dialogue's lines are all given at once, on a pipe. */
  job: Job;
  /** A file of native/gdb. */
  script: string;
  /** The script finds it in `session.request`. */
  request: Record<string, unknown>;
  /** What the script gives to `session.reply`. The program could forge that, so it is checked. */
  reply: z.ZodType<Reply>;
  /** Of CPU, for gdb and all its runs of the program. */
  seconds: number;
  /** For the script, beside it. */
  files?: Record<string, Buffer>;
  /** The student's files whose place the course's have taken in this program. */
  notOwn?: readonly string[];
}

const FOLDER = '.debugger';
const REPLY = `${FOLDER}/reply.json`;
const GDB_MEGABYTES = 150;
/** The script writes a copy of a sanitizer's library. */
const LIBRARY_MEGABYTES = 4;
/** Keeps the limits of a whole session inside Gradescope's smallest container. */
const MOST_MEGABYTES = 550;

/** It loads no script that the program names, and no library's debugging data, which would take most of its time. */
const SETTINGS = [
  ...['auto-load off', 'auto-solib-add off', 'debug-file-directory', 'confirm off', 'style enabled off'],
  // The run's locale may know only ASCII, and a file's name need not be.
  'host-charset UTF-8',
];

const scripts = once(() => {
  const folder = join(INSTALLATION, 'native/gdb');
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.py'));
  return names.map((name) => [name, fs.readFileSync(join(folder, name))] as const);
});

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

/** What came of it, and the CPU time that it took. There is no reply where gdb is missing, or may not trace. */
export async function runUnderGdb<Reply>(
  project: Project,
  session: Session<Reply>,
): Promise<{ reply?: Reply; seconds: number }> {
  const { job, seconds, notOwn = [] } = session;
  const typed = job.dialogue?.typed.filter((entry) => typeof entry === 'string');
  const request = {
    ...session.request,
    sources: Object.fromEntries([...(await sourceFacts(project))].filter(([path]) => !notOwn.includes(path))),
    isCpp: mentions(job.files, 'libstdc++.so'),
    inputStaysOpen: typed !== undefined && !typed.includes(END_OF_INPUT),
  };
  const errors = job.dialogue?.oneStream ? '&1' : '/dev/null';
  const files = Object.entries({
    ...Object.fromEntries(scripts()),
    ...session.files,
    'request.json': JSON.stringify(request),
    stdin: typed?.join('').split(END_OF_INPUT)[0] ?? job.stdin ?? '',
    start: `RUBRICATE_DEBUGGED=1 exec ${job.command.map(quoted).join(' ')} <${FOLDER}/input >>${FOLDER}/output 2>${errors}\n`,
  });
  const load = `python import sys; sys.path.insert(0, '${FOLDER}'); import ${session.script.replace(/\.py$/, '')}`;
  const { memory, output, allow } = job.limits;
  const run = await ifInstalled(project.sandbox, {
    command: [
      'gdb',
      '-batch',
      '-nx',
      ...SETTINGS.flatMap((each) => ['-iex', `set ${each}`]),
      '-ex',
      load,
      job.command[0] ?? '',
    ],
    files: new Map([...job.files, ...files.map(([name, content]) => [`${FOLDER}/${name}`, content] as const)]),
    env: { ...job.env, PYTHONNOUSERSITE: '1', PYTHONDONTWRITEBYTECODE: '1' },
    stack: job.stack,
    unbuffered: true,
    collect: [REPLY],
    limits: {
      time: seconds,
      wall: 4 * seconds + 2,
      memory: Math.min(memory + GDB_MEGABYTES, MOST_MEGABYTES),
      output: 2 * output + LIBRARY_MEGABYTES,
      allow,
    },
  });
  const hasEnded = !run || run.ending.kind === 'exit' || run.ending.kind === 'signal';
  return {
    reply: session.reply.safeParse(parsed(run?.files.get(REPLY))).data,
    seconds: hasEnded ? (run?.used.seconds ?? 0) : seconds,
  };
}

function parsed(json: Buffer | undefined): unknown {
  try {
    return JSON.parse(String(json));
  } catch {
    return undefined;
  }
}

async function ifInstalled(sandbox: Sandbox, job: Job) {
  return (await hasGdb(sandbox)) ? sandbox.run(job) : undefined;
}

export const hasGdb = onceEach(async (sandbox: Sandbox): Promise<boolean> => {
  const limits = { time: 2, memory: 64, output: 1 };
  const run = await sandbox.run({ command: ['sh', '-c', 'command -v gdb'], files: new Map(), limits });
  return run.stdout.length > 0;
});

/** Whether it has Python, and may trace a program here. */
export async function gdbWorks(sandbox: Sandbox): Promise<boolean> {
  const command = [
    'gdb',
    '-batch',
    '-nx',
    '-ex',
    'starti',
    '-ex',
    'python print("pid", gdb.selected_inferior().pid)',
    '/bin/sh',
  ];
  const run = await ifInstalled(sandbox, {
    command,
    files: new Map(),
    unbuffered: true,
    limits: { time: 10, memory: MOST_MEGABYTES, output: 1 },
  });
  return /^pid [1-9]/m.test(String(run?.stdout));
}
