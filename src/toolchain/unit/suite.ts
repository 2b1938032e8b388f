import { randomBytes } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { Suite } from '../../assignment/assignment.js';
import { isCFile } from '../../core/files.js';
import type { Limits } from '../../core/limits.js';
import { onceEach } from '../../core/once.js';
import { exitedWith, type Run } from '../../sandbox/run.js';
import { type Case, EXECUTABLE } from '../case.js';
import type { Diagnostic } from '../diagnostics.js';
import type { Project } from '../project.js';
import type { Variant } from '../toolchain.js';
import { buildSuite, type SuiteBuild } from './build.js';
import { discoverCases } from './discover.js';
import { filesForSuite, HARNESS } from './harness.js';

export interface PreparedSuite {
  cases(limits: Limits): Case[];
  build(variant: Variant): Promise<SuiteBuild>;
}

export type TestFailure =
  | { kind: 'assertion'; place: string; condition: string }
  | { kind: 'unity'; message: string; printed: string }
  | { kind: 'unbuildable'; error: Diagnostic };

const prepared = new WeakMap<Project, (suite: Suite) => Promise<PreparedSuite>>();

/** Shared by the unit item and any memory item over it. */
export function prepareSuite(project: Project, suite: Suite): Promise<PreparedSuite> {
  const forProject = prepared.get(project) ?? onceEach((each: Suite) => prepare(project, each));
  prepared.set(project, forProject);
  return forProject(suite);
}

async function prepare(project: Project, suite: Suite): Promise<PreparedSuite> {
  const nonce = randomBytes(12).toString('hex');
  const discovered = await discoverCases(project, suite);
  const files = filesForSuite(project, suite, discovered, nonce);
  const build = onceEach((variant: Variant) => buildSuite(project, suite, files, variant));
  const data = [...project.program.provided, ...suite.support].filter(([path]) => !isCFile(path));

  const caseNamed = (name: string, limits: Limits): Case => ({
    name,
    weight: 1,
    async job(variant) {
      const { output } = await build(variant);
      if (!output) return undefined;
      const runFiles = new Map([...data, [EXECUTABLE, output]]);
      return {
        command: [`./${EXECUTABLE}`],
        files: runFiles,
        env: { RUBRICATE_CASE: name },
        collect: [HARNESS.verdict],
        limits,
      };
    },
    reachedEnd: (run) => exitedWith(run, 0) && verdictOf(run) === `passed ${nonce}\n`,
  });
  return { build, cases: (limits) => discovered.names.map((name) => caseNamed(name, limits)) };
}

const verdictOf = (run: Run) => run.files.get(HARNESS.verdict)?.toString() ?? '';

/** What the harness recorded. It has nothing to say about a test that crashed or was cut short. */
export function readTestFailure(run: Run, build: SuiteBuild): TestFailure | undefined {
  const verdict = verdictOf(run);
  const [, place, condition] = /^assertion (\S+) (.*)/.exec(verdict) ?? [];
  if (place && condition) return { kind: 'assertion', place, condition };
  const error = build.reasons[Number(/^unbuildable (\d+)/.exec(verdict)?.[1])];
  if (error) return { kind: 'unbuildable', error };
  if (!verdict.startsWith('failed')) return undefined;

  const output = stripVTControlCharacters(run.stdout.toString());
  const report = [...output.matchAll(/[\w.-]{1,100}:\d+:\w+:(?:FAIL|IGNORE):? ?(.*)/g)].at(-1);
  return { kind: 'unity', message: report?.[1]?.trim() ?? '', printed: output.slice(0, report?.index) };
}
