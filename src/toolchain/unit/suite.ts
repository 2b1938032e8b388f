/**
 * Decides each case of a suite. The suite first runs whole, as under its own runner, and if that passes, all have.
 * Otherwise each test runs in a process of its own, so that a crash costs one case. Where the two disagree, the test
 * runs once more, after the tests before it, and that decides.
 */
import type { Suite } from '../../assignment/assignment.js';
import type { ListedTest, SuiteWitness } from '../../assignment/kinds/unit.js';
import { chooseTests } from '../../assignment/test-choice.js';
import type { Limits } from '../../core/limits.js';
import { once, onceEach } from '../../core/once.js';
import type { Case } from '../case.js';
import type { Project } from '../project.js';
import { type Listing, listTests, nameOf } from './listing.js';
import { type Attempt, type TestProgram, testProgram } from './program.js';
import type { Selection } from './verdict.js';

export interface TestResult {
  name: string;
  weight: number;
  /** `attempt` is missing where the program does not build. */
  failure?: { attempt?: Attempt; runnable: Case };
}

/** Why staff should look. Only a solution can settle these. */
export type SuiteDoubt = 'list-guessed' | 'fails-only-whole';

export interface PreparedSuite {
  program: TestProgram;
  /** Every case, whether the item chooses it or not. */
  names: { name: string; weight: number }[];
  /** The chosen cases, each as it was decided, to be run under an instrument. */
  cases(limits: Limits): Case[];
  /** The same without any run to decide them, for trying many versions of a program. */
  quickCases(): Case[];
  results(): Promise<{ results: TestResult[]; doubts: SuiteDoubt[] }>;
  /** Stops at the first failure. */
  passes(): Promise<boolean>;
  /** For the solution. Nothing, where it cannot run the suite. */
  witness(): Promise<SuiteWitness | undefined>;
}

const prepared = onceEach((project: Project) => onceEach((suite: Suite) => prepare(project, suite)));

/** Shared by the unit item and any memory item over it. Rejects with SuiteRefused. */
export const prepareSuite = (project: Project, suite: Suite): Promise<PreparedSuite> => prepared(project)(suite);

async function prepare(project: Project, suite: Suite): Promise<PreparedSuite> {
  const program = await testProgram(project, suite);
  const isRunElsewhere = program.plan.paths.length === 0;
  const known = isRunElsewhere ? [] : suite.witness?.tests;
  return new SuiteRun(program, suite, known ? { tests: known, isGuessed: false } : await listTests(program));
}

const EVERYTHING: Selection = { runsAll: true, runsToEnd: true };

const hasPassed = (attempt?: Attempt) => attempt?.ran.reachedEnd() ?? false;
const hitLimit = ({ ran }: Attempt) => !['exit', 'signal'].includes(ran.run.ending.kind);

interface Chosen {
  name: string;
  weight: number;
  test: ListedTest;
}

class SuiteRun implements PreparedSuite {
  readonly names: { name: string; weight: number }[];
  private readonly chosen: Chosen[];
  /** Those of the chosen tests that the suite's main runs. */
  private readonly inOrder: ListedTest[];
  /** The suite is one case, or no test of it is told apart. */
  private readonly isOneCase: boolean;
  private readonly wholeSelection?: Selection;

  constructor(
    readonly program: TestProgram,
    private readonly suite: Suite,
    private readonly listing: Listing,
  ) {
    const { framework, hasMain, paths } = program.plan;
    const all = listing.tests.map((test) => ({ name: nameOf(test), weight: test.weight, test }));
    this.names = all.length === 0 && paths.length > 0 ? [{ name: suite.name, weight: 1 }] : all;
    this.chosen = chooseTests(all, suite.choice);
    this.inOrder = this.chosen.flatMap(({ test }) => (test.skipsMain ? [] : test));
    this.isOneCase = all.length === 0 && chooseTests(this.names, suite.choice).length > 0;
    const runsWhole = this.chosen.length > 0 && hasMain && !framework.isolatesTests;
    const leastVisits = suite.witness?.visits ?? (framework.mayRunWhole ? 0 : 1);
    // What main checks besides belongs to no glob.
    const inOneRun = { tests: this.inOrder, runsToEnd: !suite.choice?.only };
    this.wholeSelection = this.isOneCase ? { ...EVERYTHING, leastVisits } : runsWhole ? inOneRun : undefined;
  }

  private readonly whole = once(async () => {
    const isUseless = !this.isOneCase && this.suite.witness && !this.suite.witness.whole;
    return this.wholeSelection && !isUseless ? this.program.attempt(this.wholeSelection) : undefined;
  });

  private caseOf(name: string, selection: () => Promise<Selection | undefined>, limits = this.suite.limits): Case {
    let selected: Selection = {};
    return {
      name,
      weight: 1,
      job: async (variant) => {
        selected = (await selection()) ?? {};
        return this.program.job(selected, variant, limits);
      },
      reachedEnd: (run) => this.program.passes(selected, run),
    };
  }

  private async stateInWhole(test: ListedTest) {
    const whole = await this.whole();
    const state = whole?.verdict.states[this.inOrder.indexOf(test)];
    // The tests had one limit between them, so its end is no test's fault.
    return whole && state === 'begun' && hitLimit(whole) ? undefined : state;
  }

  private async afterEarlier(test: ListedTest): Promise<Attempt | undefined> {
    const earlier: ListedTest[] = [];
    for (const other of this.inOrder.slice(0, this.inOrder.indexOf(test))) {
      const state = await this.stateInWhole(other);
      // One that would end the run is left out.
      if (state === 'failed' || state === 'skipped' || hasPassed(await this.decide(other))) earlier.push(other);
    }
    return this.program.attempt({ tests: [test], earlier });
  }

  /** The run that decides the test. */
  private readonly decide = onceEach(async (test: ListedTest): Promise<Attempt | undefined> => {
    const { program, suite } = this;
    if (test.needsEarlier) return this.afterEarlier(test);
    const alone = await program.attempt({ tests: [test], skipsMain: test.skipsMain });
    if (!alone || test.skipsMain || !this.wholeSelection) return alone;
    const hasEarlier = this.inOrder.indexOf(test) > 0;
    const state = await this.stateInWhole(test);
    if (hasPassed(alone)) {
      const failsInOrder = hasEarlier && state !== undefined && state !== 'passed';
      return failsInOrder && suite.witness?.whole === 'passes' ? this.afterEarlier(test) : alone;
    }
    if (!alone.verdict.states[0] && program.plan.framework.runsWithoutMain) {
      const withoutMain = await program.attempt({ tests: [test], skipsMain: true });
      if (withoutMain?.verdict.states[0]) return withoutMain;
    }
    const mayNeedEarlier = hasEarlier && (state === 'passed' || (!state && !hitLimit(alone)));
    const inOrder = mayNeedEarlier ? await this.afterEarlier(test) : undefined;
    return hasPassed(inOrder) ? inOrder : alone;
  });

  cases(limits: Limits): Case[] {
    if (this.isOneCase) return [this.caseOf(this.suite.name, async () => this.wholeSelection, limits)];
    return this.chosen
      .filter(({ test }) => !test.crashes)
      .map(({ name, test }) => this.caseOf(name, async () => (await this.decide(test))?.selection, limits));
  }

  quickCases(): Case[] {
    if (this.isOneCase) return this.cases(this.suite.limits);
    return this.chosen.map(({ name, test }) => {
      const earlier = test.needsEarlier ? this.inOrder.slice(0, this.inOrder.indexOf(test)) : [];
      return this.caseOf(name, async () => ({ tests: [test], earlier, skipsMain: test.skipsMain }));
    });
  }

  private resultOf(name: string, weight: number, attempt?: Attempt): TestResult {
    if (hasPassed(attempt)) return { name, weight };
    return { name, weight, failure: { attempt, runnable: this.caseOf(name, async () => attempt?.selection) } };
  }

  private async testResult({ name, weight, test }: Chosen): Promise<TestResult> {
    if (!test.skipsMain && hasPassed(await this.whole())) return { name, weight };
    return this.resultOf(name, weight, await this.decide(test));
  }

  /** Whether main has failed in what it does besides the tests. Without a solution, an odd status may be the suite's habit. */
  private async mainFails(): Promise<boolean> {
    const whole = await this.whole();
    if (!whole || hasPassed(whole) || hitLimit(whole) || !whole.selection.runsToEnd) return false;
    const { states, assertion, said, status, endedInTeardown } = whole.verdict;
    if (endedInTeardown) return true;
    if (states.some((state) => state !== 'passed')) return false;
    if (assertion !== undefined || said !== undefined) return true;
    const { witness } = this.suite;
    return witness ? witness.whole === 'passes' : status === undefined;
  }

  readonly results = once(async () => {
    const { name, witness, choice } = this.suite;
    const [weight = 1] = chooseTests([{ name, weight: 1 }], choice).map((each) => each.weight);
    const results = this.isOneCase
      ? [this.resultOf(name, weight, await this.whole())]
      : await Promise.all(this.chosen.map((each) => this.testResult(each)));
    const whole = await this.whole();
    const doubts: SuiteDoubt[] = this.listing.isGuessed ? ['list-guessed'] : [];
    // The rest of main is a case only when it alone fails, so that it earns nobody a point.
    if (whole && results.every(({ failure }) => !failure)) {
      if (await this.mainFails()) results.push(this.resultOf(name, 1, whole));
      else if (!witness && !hasPassed(whole) && !hitLimit(whole)) doubts.push('fails-only-whole');
    }
    return { results, doubts };
  });

  async passes(): Promise<boolean> {
    for (const each of this.chosen) if ((await this.testResult(each)).failure) return false;
    return (await this.results()).results.every(({ failure }) => !failure);
  }

  async witness(): Promise<SuiteWitness | undefined> {
    const { program, suite, listing } = this;
    if (!(await program.build('plain')).output) return undefined;
    if (listing.tests.length === 0) return { tests: [] };
    // Tests that the item does not choose stay in the list, untried, for the globs to be checked against.
    const attempts = new Map<ListedTest, Attempt | undefined>();
    for (const { test } of this.chosen) attempts.set(test, await this.decide(test));
    const isFailed = (attempt?: Attempt) => !hasPassed(attempt) && attempt?.verdict.states[0] !== 'skipped';
    // A function that works only where the suite calls it, as inside another test, is a part of its caller.
    const isPart = (test: ListedTest) =>
      test.skipsMain &&
      attempts.has(test) &&
      isFailed(attempts.get(test)) &&
      program.functions.some(({ name, isCalled }) => isCalled && name === test.name);
    const hasParts = listing.tests.some(isPart) && hasPassed(await this.whole());
    const tests = listing.tests.flatMap((test): ListedTest[] => {
      const { verdict, selection } = attempts.get(test) ?? {};
      if (verdict?.states[0] === 'skipped' || (hasParts && isPart(test))) return [];
      return [{ ...test, ...(selection?.earlier && { needsEarlier: true }) }];
    });
    if (this.wholeSelection && !suite.choice && this.inOrder.some((test) => isFailed(attempts.get(test)))) {
      const everything = await program.attempt({ ...EVERYTHING, isListing: true });
      const visits = everything?.verdict.listed.reduce((sum, test) => sum + test.visits, 0);
      if (hasPassed(everything) && visits) return { tests: [], visits };
    }
    if (tests.length === 0) return hasParts ? { tests } : undefined;
    const whole = await new SuiteRun(program, suite, { tests, isGuessed: false }).whole();
    // A suite that is too much for one limit is not run whole.
    const isSlow = !whole || hitLimit(whole) || whole.ran.run.used.seconds > suite.limits.time / 2;
    return { tests, ...(!isSlow && { whole: hasPassed(whole) ? 'passes' : 'fails' }) };
  }
}
