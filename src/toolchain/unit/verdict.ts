/** What the harness is asked to run, and what it records. native/unit/harness.c is the other half. */
import type { ListedTest } from '../../assignment/kinds/unit.js';
import type { Run } from '../../sandbox/run.js';

export const CHOSEN_FILE = '.chosen';
export const VERDICT_FILE = '.verdict';

export interface Selection {
  /** These must all pass. */
  tests?: readonly ListedTest[];
  /** These run as well, and may fail. */
  earlier?: readonly ListedTest[];
  /** Every test runs, and none may fail. */
  runsAll?: boolean;
  /** How many must run then. */
  leastVisits?: number;
  /** The run goes on after the last test, and main must end with status 0. */
  runsToEnd?: boolean;
  skipsMain?: boolean;
  isListing?: boolean;
}

export function chosenFile({ tests = [], earlier = [], runsAll, runsToEnd, skipsMain, isListing }: Selection): string {
  const visits = tests.reduce((sum, test) => sum + test.visits, 0);
  const line = (mustPass: number) => (test: ListedTest) => `${mustPass} ${test.namesakes}:${test.name}\n`;
  const head = [visits, runsToEnd, skipsMain, runsAll, isListing].map((value) => Number(value ?? 0)).join(' ');
  return [`${head}\n`, ...tests.map(line(1)), ...earlier.map(line(0))].join('');
}

/** `begun` is for a test during which the run ended. */
export type TestState = 'passed' | 'failed' | 'skipped' | 'begun';
const RESULTS = ['passed', 'failed', 'skipped'] as const;

export interface Verdict {
  /** Only this can be trusted. The rest explains a failure, or says what to try next. */
  hasPassed: boolean;
  /** By the place in the selection's `tests`. */
  states: (TestState | undefined)[];
  /** What was said of the first failure that counts. */
  said?: string;
  assertion?: { place: string; condition: string };
  /** The number of the stub that was reached. */
  unbuildable?: number;
  /** With which main ended, if it did. */
  status?: number;
  /** The run ended in a teardown that tests share. */
  endedInTeardown?: boolean;
  listed: ListedTest[];
}

/** A suite may expect an assertion in the tested code to fail, and `isTested` tells those from the tests' own. */
export function readVerdict(
  run: Run,
  selection: Selection,
  nonce: string,
  isTested: (file: string) => boolean,
): Verdict {
  const text = run.files.get(VERDICT_FILE)?.toString() ?? '';
  const isSealed = text.endsWith(`passed ${nonce}\n`);
  const verdict: Verdict = { hasPassed: isSealed, states: [], listed: [] };
  const listed = new Map<string, ListedTest>();
  const { tests = [], earlier = [] } = selection;
  let [said, running, begun, ended] = ['', 0, 0, 0];
  let last: ListedTest | undefined;
  const counts = () => running <= tests.length || running > tests.length + earlier.length;

  for (const [, before, key, value = ''] of text.matchAll(/(.*?)\n@(\w+) ([^\n]*)\n/gsy)) {
    const [first = '', ...others] = value.split(' ');
    const rest = others.join(' ');
    said += before;
    verdict.endedInTeardown = key === 'teardown' && value === 'begins';
    if (key === 'test') {
      last = listed.get(value) ?? { name: rest, namesakes: Number(first), visits: 0, weight: 1 };
      last.visits += 1;
      listed.set(value, last);
    } else if (key === 'weight' && last && Number.parseFloat(value) >= 0) last.weight = Number.parseFloat(value);
    else if (key === 'crashes' && last) last.crashes = true;
    else if (key === 'status') verdict.status = Number(first);
    else if (key === 'unbuildable') verdict.unbuildable ??= Number(first);
    else if (key === 'assertion' && !(isSealed && isTested(first.replace(/:\d+$/, ''))) && counts())
      verdict.assertion ??= { place: first, condition: rest };
    else if (key === 'begin') {
      [said, running, begun] = ['', Number(first), begun + 1];
      if (running <= tests.length && (verdict.states[running - 1] ?? 'passed') === 'passed')
        verdict.states[running - 1] = 'begun';
    } else if (key === 'end') {
      const result = RESULTS[Number(rest)] ?? 'failed';
      if (verdict.states[running - 1] === 'begun') verdict.states[running - 1] = result;
      if (counts() && (result === 'failed' || (result === 'skipped' && !selection.runsAll))) verdict.said ??= said;
      [said, running, ended] = ['', 0, ended + 1];
    }
  }
  // The harness does not learn of what happens in a child process, but the record does.
  const hasFailure =
    ended < Math.max(begun, selection.leastVisits ?? 0) ||
    [verdict.said, verdict.assertion, verdict.unbuildable].some((each) => each !== undefined);
  return { ...verdict, hasPassed: isSealed && !hasFailure, listed: [...listed.values()] };
}
