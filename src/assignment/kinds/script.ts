import * as z from 'zod';
import { messageOf } from '../../core/errors.js';
import type { Limits } from '../../core/limits.js';
import { innerPath, list, path, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import type { Problem } from '../problems.js';
import { env, runBase } from '../run-settings.js';
import { testChoiceKeys, testChoiceOf } from '../test-choice.js';
import { MEASURED } from '../traits.js';

export const traits = { ...MEASURED, subject: 'behaviour' } as const;

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('script'),
  run: z.union([text, z.array(z.string()).min(1)]),
  support: list(path).default([]),
  env: env.optional(),
  report: z.enum(['tap', 'junit', 'gradescope']).optional(),
  report_file: innerPath.optional(),
  out_of: z.number().positive().optional(),
  ...testChoiceKeys,
  score: z.strictObject({ pattern: text, out_of: z.number().positive() }).optional(),
  full_marks: z.number().positive().max(1).optional(),
});
type Spec = z.output<typeof schema>;

/** One test of a script's report, apart from its result. */
export interface ScriptTest {
  /** Empty where the report gives none. */
  name: string;
  /** Its place in the report, in a format that counts its tests. */
  number?: number;
  weight: number;
  isHidden?: boolean;
  isSkipped?: boolean;
}

/** What the script did on the solution. It holds no score, since that may differ from run to run. */
export interface SolutionRun {
  /** It gave the solution nothing, or failed one of its tests and so cost it points. */
  fails: boolean;
  /** As the rubric builds it. If not, the script has its own way, and that a student's code does not proves nothing. */
  builds: boolean;
  /** The modules and commands that it looked for in vain, and could do without. */
  lacks: string[];
  tests?: ScriptTest[];
  /** How often the score's pattern matched. */
  matches?: number;
}

/** A script may compile and run the program many times. */
const SCRIPT_LIMITS: Limits = { time: 30, memory: 512, output: 16 };

export function load(spec: Spec, { place, files, limits }: ItemContext) {
  const command = typeof spec.run === 'string' ? ['sh', '-c', spec.run] : ['env', '--', ...spec.run];
  const support = files.sideBySide(spec.support, [...place, 'support']);
  const scripts = new Map([...support, [command.join(' '), Buffer.alloc(0)]]);
  return {
    command,
    support,
    needs: { scripts: [...scripts].map(([name, content]) => ({ name, content })) },
    limits: { ...SCRIPT_LIMITS, ...spec.limits, allow: limits.allow },
    env: spec.env,
    /** It is read from standard output, unless it names a file. */
    report: spec.report && { format: spec.report, file: spec.report_file, outOf: spec.out_of },
    choice: testChoiceOf(spec),
    score: spec.score && { pattern: spec.score.pattern, outOf: spec.score.out_of },
    fullMarks: spec.full_marks,
    /** Filled in once the solution has been asked. */
    solutionRun: undefined as SolutionRun | undefined,
  };
}

export function* problems(spec: Spec): Generator<Problem> {
  const { report, out_of, score } = spec;
  for (const key of ['report_file', 'only', 'except', 'weights'] as const)
    if (spec[key] && !report) yield { place: [key], cause: `"${key}" needs "report", to name its format.` };
  if (out_of && report !== 'gradescope') yield { place: ['out_of'], cause: '"out_of" needs "report: gradescope".' };
  if (out_of && testChoiceOf(spec))
    yield {
      place: ['out_of'],
      cause: '"out_of" is the total of a whole report, so it cannot go with "only", "except" or "weights".',
    };
  if (score && report) yield { place: ['score'], cause: 'give either "score" or "report", and not both.' };
  const cause = score && patternProblem(score.pattern);
  if (cause) yield { place: ['score', 'pattern'], cause };
}

function patternProblem(pattern: string): string | undefined {
  try {
    new RegExp(pattern);
  } catch (error) {
    return `${messageOf(error)}.`;
  }
  // With an empty alternative it matches, and so tells how many groups it has.
  if (new RegExp(`|${pattern}`).exec('')?.length === 2) return undefined;
  return 'the pattern needs exactly one group, around the score, as in "Score: (\\d+)". Write any other group as "(?:...)".';
}
