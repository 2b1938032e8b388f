/** Runs a program on small inputs under gdb. native/gdb/quiz.py answers. */
import * as z from 'zod';
import { groupBy } from '../core/group.js';
import { runUnderGdb } from '../faults/gdb.js';
import { underSanitizers } from '../faults/observe.js';
import { programCase } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import type { QuizInput } from './inputs.js';
import type { Outline } from './stops.js';

/** Nobody traces more by hand in five minutes. */
const MOST_STEPS = 60;
const SECONDS = { run: 0.5, session: 10 };

const Recording = z.object({
  /** `stop` is an index into the outline's stops. A number that was never set is not among `numbers`. */
  steps: z.array(z.object({ stop: z.number(), numbers: z.record(z.string(), z.number()) })),
  /** The first of each function, which took the steps from `from` up to `to`. */
  calls: z.array(
    z.object({
      function: z.string().max(80),
      file: z.string(),
      line: z.number(),
      from: z.number(),
      to: z.number(),
      result: z.number().optional(),
    }),
  ),
  /** The steps end where a value that was never set decides the way. */
  meetsUnset: z.boolean(),
  /** The steps reach to the program's end. */
  isWhole: z.boolean(),
  /** None, where it depends on a value that was never set. */
  output: z.string().optional(),
});
export type Recording = z.infer<typeof Recording> & { input: QuizInput };

const caseOf = (project: Project, { item, ioCase }: QuizInput) => programCase(project, ioCase, item.limits);

/** Of the inputs on which it ends, as far as no unset memory has a say. Nothing, where gdb gave no answer. */
export async function record(project: Project, { stops }: Outline, inputs: readonly QuizInput[]) {
  let recordings: Recording[] | undefined;
  for (const group of groupBy(inputs, ({ ioCase }) => JSON.stringify(ioCase.args)).values()) {
    const job = await caseOf(project, group[0] as QuizInput).job('debug');
    if (!job) return undefined;
    const { reply } = await runUnderGdb(project, {
      job,
      script: 'quiz.py',
      request: {
        stops,
        inputs: group.map(({ ioCase }) => String(ioCase.stdin)),
        mostSteps: MOST_STEPS,
        seconds: SECONDS.run,
      },
      reply: z.array(Recording.or(z.literal(false))),
      seconds: SECONDS.session,
    });
    if (!reply) continue;
    const found = group.flatMap((input, index) => (reply[index] ? { ...reply[index], input } : []));
    recordings = [...(recordings ?? []), ...found];
  }
  return recordings;
}

/** The sanitizers find nothing in it, and their build prints the same. */
export async function isDefined(project: Project, { input, output = '' }: Recording): Promise<boolean> {
  const seen = await underSanitizers(caseOf(project, input), project, false);
  return seen?.run.ending.kind === 'exit' && !seen.fault && seen.run.stdout.toString('latin1').startsWith(output);
}

/** Such as `i = i++`, which no sanitizer sees. */
export async function hasUnsequencedChange(project: Project): Promise<boolean> {
  for (const unit of (await project.recipe()).units.filter(({ path }) => project.own.has(path))) {
    const flags = unit.flags.filter((flag) => !/^-(w|W[^pl]\S*)$/.test(flag));
    const { diagnostics } = await project.compile({ ...unit, flags }, ['-S', '-O0', '-Wsequence-point']);
    if (diagnostics.some(({ message }) => /may be undefined/.test(message))) return true;
  }
  return false;
}
