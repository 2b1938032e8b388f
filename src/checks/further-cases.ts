/** Cases on which a repair is confirmed: new inputs, with the solution's answers. No hidden case has a part in them. */
import {
  type Assignment,
  type IoCase,
  type Item,
  isVisible,
  itemsOf,
  type Program,
  programsOf,
} from '../assignment/assignment.js';
import { groupBy } from '../core/group.js';
import { underSanitizers } from '../faults/observe.js';
import { keywordsOf } from '../mutation/keywords.js';
import type { FurtherCase } from '../mutation/trial.js';
import { programCase } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import { type CaseRun, runCase } from '../toolchain/run-case.js';
import { tryCase } from './io.js';
import { bytesOf, inputsFor } from './probe-inputs.js';
import { testsIn } from './trials.js';
import { type Reach, variationsOf } from './variations.js';
import type { Inquiry } from './witness.js';

const MOST = { generated: 40, close: 24, marked: 8, bold: 12 };
/** The solution is run on this many inputs for each that is wanted. */
const TRIES_FOR_EACH = 6;
const MOST_HANGS = 3;
const MOST_CASES_VARIED = 30;
/** In bytes. */
const LONGEST = { varied: 1000, stored: 20_000 };
/** A right program may hang on an input that it was never meant for. */
const SECONDS_FOR_BOLD = 0.5;
/** Beyond the seeds that a probe can grade by. */
const FIRST_SEED = 10_001;

type Source = Item<'io' | 'probe'>;

/** Bytes are in Latin-1. */
interface NewInput {
  origin: FurtherCase['origin'];
  /** The item, and the place in it of the case that this one is otherwise like. */
  id: string;
  index: number;
  args: string[];
  stdin: string;
}
export type AnsweredInput = NewInput & { stdout: string; outputs: [name: string, content: string][] };

const textOf = (bytes: Buffer) => bytes.toString('latin1');

const sourcesFor = (assignment: Assignment, program: Program): Source[] =>
  itemsOf(assignment)
    .filter((item) => item.program === program)
    .flatMap((item) => (item.kind === 'probe' || (item.kind === 'io' && isVisible(item)) ? item : []));

function caseFor(sources: readonly Source[], { id, index, args, stdin }: NewInput) {
  const item = sources.find((each) => each.id === id) as Source;
  const like = item.kind === 'io' ? (item.cases[index] as IoCase) : item.template;
  return { limits: item.limits, ioCase: { ...like, args, stdin: bytesOf(stdin), stderr: undefined } };
}

async function* generatedBy(probes: readonly Item<'probe'>[], { sandbox }: Project): AsyncGenerator<NewInput> {
  for (const probe of probes) {
    const inputs = inputsFor(probe, sandbox);
    for (let count = 0; count < MOST.generated / probes.length; count += 1) {
      const stdin = await inputs.generate(FIRST_SEED + count);
      if (await inputs.isValid(stdin))
        yield { origin: 'generated', id: probe.id, index: 0, args: probe.template.args, stdin };
    }
  }
}

async function* variedFrom(items: readonly Item<'io'>[], solution: Project, origin: Reach) {
  // A pattern or a dialogue has no one output that is right.
  const cases = items
    .flatMap((item) => item.cases.map((ioCase, index) => ({ item, ioCase, index })))
    .filter(({ ioCase }) => !ioCase.steps && ioCase.comparison.mode !== 'regex')
    .map((each) => ({ ...each, text: [...each.ioCase.args, textOf(each.ioCase.stdin)].join('\0') }))
    .filter(({ text }) => text.length <= LONGEST.varied)
    .slice(0, MOST_CASES_VARIED);
  // A solution that fails the course's own cases is no witness.
  for (const { item, ioCase } of cases) if (await tryCase(item, solution, ioCase)) return;
  const texts = cases.map(({ text }) => text);
  for (const { from, input } of variationsOf(texts, origin, keywordsOf(solution))) {
    const { item, ioCase, index } = cases[from] as (typeof cases)[number];
    const args = input.split('\0');
    yield { origin, id: item.id, index, stdin: args.splice(ioCase.args.length).join('\0'), args };
  }
}

/** Takes a different answer each time, and only then a second of any, so that a rare answer is not left out. */
function mostVaried(all: readonly AnsweredInput[]): AnsweredInput[] {
  const groups = [...groupBy(all, ({ stdout }) => stdout).values()];
  const turns = groups.flatMap((group) => group.map((each, turn) => ({ each, turn })));
  return turns.sort((a, b) => a.turn - b.turn).map(({ each }) => each);
}

async function observe(sources: readonly Source[], solution: Project): Promise<AnsweredInput[]> {
  const { sandbox } = solution;
  if (!(await solution.executable('plain')).output) return [];

  function runnableFor(input: NewInput) {
    const { ioCase, limits } = caseFor(sources, input);
    return programCase(solution, ioCase, limits);
  }
  /** It has no fault on the input, and prints the same in another build. */
  async function isSteady(input: AnsweredInput): Promise<boolean> {
    const watched = await underSanitizers(runnableFor(input), solution, false);
    const again = watched ?? (await runCase(sandbox, runnableFor(input)));
    return !watched?.fault && again?.reachedEnd() === true && textOf(again.run.stdout) === input.stdout;
  }
  async function answersTo(inputs: AsyncIterable<NewInput>, most: number): Promise<AnsweredInput[]> {
    const answered: AnsweredInput[] = [];
    let [tries, hangs] = [0, 0];
    for await (const input of inputs) {
      const { run, reachedEnd } = (await runCase(sandbox, runnableFor(input))) as CaseRun;
      const outputs = [...run.files].map(([name, content]): [string, string] => [name, textOf(content)]);
      const whole = { ...input, stdout: textOf(run.stdout), outputs };
      if (reachedEnd() && JSON.stringify(whole).length <= LONGEST.stored) answered.push(whole);
      tries += 1;
      if (run.ending.kind === 'cpu' || run.ending.kind === 'wall') hangs += 1;
      const isEnough = new Set(answered.map(({ stdout }) => stdout)).size === most;
      if (isEnough || tries === most * TRIES_FOR_EACH || hangs === MOST_HANGS) break;
    }
    const steady: AnsweredInput[] = [];
    for (const each of mostVaried(answered).slice(0, most)) if (await isSteady(each)) steady.push(each);
    return steady;
  }

  const probes = sources.filter((item) => item.kind === 'probe');
  const found = await answersTo(generatedBy(probes, solution), MOST.generated);
  if (found.length > 0) return found;
  const items = sources.filter((item) => item.kind === 'io');
  for (const reach of ['close', 'marked', 'bold'] as const)
    found.push(...(await answersTo(variedFrom(items, solution, reach), MOST[reach])));
  return found;
}

/** One for each program, in their order, and none without `repair`. */
export function furtherCaseInquiries(assignment: Assignment): Inquiry<AnsweredInput[]>[] {
  return (assignment.repair ? programsOf(assignment) : []).map((program, index) => {
    const sources = sourcesFor(assignment, program);
    return {
      name: `further cases ${index + 1}`,
      items: sources.map(({ id }) => id),
      program,
      observe: async (solution) => (sources.length > 0 ? observe(sources, solution) : undefined),
    };
  });
}

export function furtherCases(assignment: Assignment, project: Project, seen: readonly AnsweredInput[]): FurtherCase[] {
  const sources = sourcesFor(assignment, project.program);
  return seen.map((each) => {
    const { ioCase, limits } = caseFor(sources, each);
    const outputs = new Map(each.outputs.map(([name, content]) => [name, bytesOf(content)]));
    const cases = [{ ...ioCase, stdout: ioCase.stdout && bytesOf(each.stdout), outputs }];
    const time = each.origin === 'bold' ? Math.min(limits.time, SECONDS_FOR_BOLD) : limits.time;
    return {
      origin: each.origin,
      input: [...each.args, each.stdin].join(' '),
      answer: ioCase.stdout ? each.stdout : '',
      tests: testsIn([{ kind: 'io', cases, limits: { ...limits, time } }], project),
    };
  });
}
