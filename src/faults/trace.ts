/** Asks gdb where a failed run went wrong. native/gdb/trace.py answers. No grade depends on it. */
import * as z from 'zod';
import { type Location, placeOf } from '../core/measurement.js';
import { Trace, Value } from '../core/trace.js';
import type { Job } from '../sandbox/run.js';
import type { Case } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import type { RunFault } from './fault.js';
import { runUnderGdb, type Session } from './gdb.js';
import { sanitizers } from './sanitizers.js';

/** What to look for. Each also looks for a variable that was never set, and `unset` for that alone. */
export type Question =
  | { kind: 'fault'; cause?: RunFault }
  /** The line that printed one byte of `printed`, which is all that the graded run did. */
  | { kind: 'printed'; printed: Buffer; offset: number }
  | { kind: 'ended' | 'waited'; printed: Buffer }
  /** `check` is the file's name and the line of the test's failed check. */
  | { kind: 'returned'; check?: [string, number] }
  | { kind: 'looped' | 'unset' };

export interface Subject extends Pick<Session<unknown>, 'notOwn'> {
  project: Project;
  runnable: Case;
  /** The program holds tests that students may not see. */
  hidesConstants?: boolean;
  /** The file of unit tests that is run. */
  tests?: string;
  /** Of a dialogue, how many lines are typed. */
  turns?: number;
}

/** CPU seconds, which each session reduces. */
export interface Budget {
  seconds: number;
}

const Found = Trace.omit({ id: true, case: true, departure: true });
export type Found = z.infer<typeof Found>;

/** Beyond these, the memory that a pointer leads to may be what is wrong, and then holds nothing that the program stored. */
const KEEPS_MEMORY_SOUND: RunFault['kind'][] = [
  'null-pointer',
  'division-by-zero',
  'overflow',
  'aborted',
  'bad-array-size',
  'uncaught-exception',
  'index-out-of-bounds',
  'missing-return',
];
/** Of the program's own CPU time: for one run that is expected to end, and until a slow one is looked at. */
const SECONDS = { toEnd: 0.5, toLoop: 0.15 };
const MOST_SECONDS = 2.5;
const MOST_CHARACTERS = 8000;

/** The sanitizers raise a signal at their first finding, and that stops gdb there. */
function stoppingAtFinding(job: Job, cause: RunFault): Job {
  const options =
    'abort_on_error=1:halt_on_error=1:symbolize=0:print_stacktrace=0:handle_abort=0:handle_segv=0:handle_sigfpe=0';
  const { env, limits } = sanitizers(false).apply(job);
  // Looking for that moves variables to where gdb does not find them.
  const afterReturn = `detect_stack_use_after_return=${Number(cause.kind === 'use-after-return')}`;
  return {
    ...job,
    limits,
    env: { ...env, ASAN_OPTIONS: `${env?.ASAN_OPTIONS}:${options}:${afterReturn}`, UBSAN_OPTIONS: options },
  };
}

async function jobFor({ runnable, turns }: Subject, cause?: RunFault): Promise<Job | undefined> {
  const job = await runnable.job(cause ? 'sanitized' : 'debug');
  if (!job || cause) return job && cause && stoppingAtFinding(job, cause);
  const { dialogue } = (await runnable.job('plain')) ?? {};
  return { ...job, dialogue: dialogue && { ...dialogue, typed: dialogue.typed.slice(0, turns) } };
}

async function ask<Reply>(subject: Subject, budget: Budget, session: Omit<Session<Reply>, 'seconds'>) {
  const { project, notOwn, hidesConstants, tests } = subject;
  const request = { ...session.request, hidesConstants, tests };
  const { reply, seconds } = await runUnderGdb(project, {
    ...session,
    request,
    notOwn,
    seconds: Math.min(budget.seconds, MOST_SECONDS),
  });
  budget.seconds -= seconds;
  return reply;
}

export async function traceRun(subject: Subject, question: Question, budget: Budget): Promise<Found | undefined> {
  const cause = question.kind === 'fault' ? question.cause : undefined;
  const job = await jobFor(subject, cause);
  if (!job) return undefined;
  const isStackOverflow = cause?.kind === 'stack-overflow';
  const reply = await ask(subject, budget, {
    job,
    script: 'trace.py',
    request: {
      isSanitized: cause !== undefined,
      question: {
        ...question,
        printed: undefined,
        seconds: question.kind === 'looped' ? SECONDS.toLoop : SECONDS.toEnd,
        isStackOverflow,
        follows: !cause || KEEPS_MEMORY_SOUND.includes(cause.kind),
        readsVariables: cause?.kind !== 'use-after-return',
      },
    },
    files: { graded: 'printed' in question ? question.printed : Buffer.alloc(0) },
    reply: z.object({ trace: Found.optional() }),
  });
  const found = reply?.trace;
  if (!found || !isSound(found, subject.project)) return undefined;
  const isElsewhere =
    found.event.kind === 'fault' && cause?.at && !isStackOverflow && placeOf(cause.at) !== placeOf(found.at);
  if (!isElsewhere) return found;
  const at = found.neverSet?.usedAt ?? found.neverSet?.declaredAt;
  return at && { event: { kind: 'unset' }, at, calls: [], values: [], neverSet: found.neverSet };
}

/** The program may have written the reply itself. */
function isPlausible(data: unknown, places: readonly (Location | undefined)[], { own }: Project): boolean {
  const exists = ({ file, line }: Location) =>
    Number.isInteger(line) && line >= 1 && line <= String(own.get(file) ?? '').split('\n').length && own.has(file);
  return JSON.stringify(data).length < MOST_CHARACTERS && places.every((at) => !at || exists(at));
}

function isSound(found: Found, project: Project): boolean {
  const { event, at, calls, neverSet } = found;
  const places = [at, ...calls.map((call) => call.at), neverSet?.declaredAt, neverSet?.usedAt];
  if ('lastPrintedAt' in event) places.push(event.lastPrintedAt);
  return !('found' in event) && isPlausible(found, places, project);
}

const Steps = z.array(z.object({ at: Trace.shape.at, values: z.array(Value) }));

async function stepsOf(subject: Subject, budget: Budget) {
  const job = budget.seconds > 0 ? await jobFor(subject) : undefined;
  const steps =
    job &&
    (await ask(subject, budget, { job, script: 'steps.py', request: { seconds: SECONDS.toLoop }, reply: Steps }));
  return steps ?? [];
}

/** `originalLine` tells which of the student's lines a line of the repaired program stands for. */
export async function findDeparture(
  own: Subject,
  repaired: Subject,
  originalLine: (at: Location) => Location | undefined,
  budget: Budget,
): Promise<Trace['departure']> {
  const counter = () => {
    const counts = new Map<string, number>();
    return (at: Location) => counts.set(placeOf(at), (counts.get(placeOf(at)) ?? 0) + 1).get(placeOf(at)) as number;
  };
  const [ownVisit, repairedVisit] = [counter(), counter()];
  const steps = await stepsOf(own, budget);
  const repairedValues = new Map(
    (await stepsOf(repaired, budget)).flatMap((step) => {
      const at = originalLine(step.at);
      return at ? [[`${placeOf(at)} ${repairedVisit(at)}`, step.values] as const] : [];
    }),
  );
  for (const { at, values } of steps) {
    const visit = ownVisit(at);
    for (const value of values) {
      const other = repairedValues.get(`${placeOf(at)} ${visit}`)?.find(({ name }) => name === value.name);
      if (!other || (other.state === value.state && other.text === value.text)) continue;
      return isPlausible([value, other], [at], own.project) ? { at, visit, value, repaired: other } : undefined;
    }
  }
  return undefined;
}
