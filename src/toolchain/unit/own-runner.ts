/** Builds and runs a suite as its course would without us: no harness, one run, and the framework's own report. */
import { stripVTControlCharacters } from 'node:util';
import type { Suite } from '../../assignment/assignment.js';
import { holdsMain } from '../../core/c-text.js';
import { isCSource } from '../../core/files.js';
import { hashOf } from '../../core/hash.js';
import { onceEach } from '../../core/once.js';
import { exitedWith } from '../../sandbox/run.js';
import { describeAll, isError } from '../diagnostics.js';
import { fixIncludes, withIncluded } from '../includes.js';
import { languageOf, linkerOf } from '../languages/index.js';
import { EXECUTABLE, type Project } from '../project.js';
import { runJob } from '../run-case.js';
import { type Compiled, compileUnit, librariesAmong, link } from '../toolchain.js';
import { compilesFramework, type Plan, planFor, withoutFramework } from './plan.js';
import { dataFor } from './program.js';
import { compileRunner } from './runner.js';
import { linkable, testedObjects } from './student-objects.js';
import { supportSources, unitForTests } from './test-objects.js';

export type OwnRun =
  | { kind: 'ran'; hasPassed: boolean; isCutShort: boolean; failed: string[] }
  | { kind: 'too-slow' | 'hindered' }
  | { kind: 'unbuilt'; reason: string };

/** Versions of the solution mostly differ in sources that the tests do not include. */
const objectsOf = onceEach((_: Plan) => new Map<string, Promise<Compiled>>());

async function build(project: Project, plan: Plan): Promise<Compiled> {
  const { suite, framework, course, paths } = plan;
  // Only a main of the suite's own needs the framework compiled beside it. Any other is compiled once for the machine.
  const written = [...suite.support, ...paths.map((path) => [path, course.files.get(path) as Buffer] as const)].map(
    ([path, content]) => [path, holdsMain(content) ? content : withoutFramework(path, content, framework)] as const,
  );
  const files = fixIncludes(new Map([...(await project.sources()), ...written]), [...course.files.keys()]);
  const included = withIncluded(paths, files).filter(isCSource);
  const sources = [...paths, ...supportSources(plan, included)];
  const mains = sources.filter((path) => holdsMain(files.get(path)));

  async function compile(path: string): Promise<Compiled> {
    const unit = await unitForTests(project, path);
    const key = hashOf([path, withIncluded([path], files).map((each) => files.get(each))]);
    const flags = ['-w', '-O0', '-UNDEBUG', ...(framework.includeFlags?.(course) ?? [])];
    if (!objectsOf(plan).has(key)) objectsOf(plan).set(key, compileUnit(project.sandbox, unit, flags, files));
    return objectsOf(plan).get(key) as Promise<Compiled>;
  }
  const { flags, language } = await unitForTests(project, suite.name);
  const needsFramework = framework.compilesIn && !mains.some((path) => compilesFramework(files.get(path), framework));
  const parts = [
    ...(await Promise.all(sources.map(compile))),
    ...(needsFramework ? await compileRunner(project.sandbox, plan, flags) : []),
  ];
  const failed = parts.find(({ output }) => !output);
  if (failed) return failed;

  const tested = (await testedObjects(project, plan)).filter(({ path }) => !included.includes(path));
  const objects = [...parts.flatMap(({ output }) => output ?? []), ...(await linkable(project, tested, 'plain', []))];
  const libraries = [...(framework.own?.libraries ?? []), ...(framework.libraries?.(course) ?? [])];
  const linker = linkerOf([language, ...sources.map(languageOf), ...tested.map((file) => file.language)]);
  const linkFlags = [...(await project.recipe()).linkFlags, ...libraries];
  return link(project.sandbox, objects, linkFlags, linker, librariesAmong(project.files));
}

/** `testCount` scales the limits, which are for one test. */
export async function runOwnRunner(project: Project, suite: Suite, testCount: number): Promise<OwnRun> {
  const plan = planFor(project.sandbox, project.program, suite);
  const { output, diagnostics } = await build(project, plan);
  if (!output) return { kind: 'unbuilt', reason: describeAll(diagnostics.filter(isError).slice(0, 1)) };
  const { args = [], env, allow = [], isHindered, setUpFailed, failedIn } = plan.framework.own ?? {};
  const { limits } = suite;
  const scale = Math.min(testCount, 3);
  const { run } = await runJob(project.sandbox, {
    command: [`./${EXECUTABLE}`, ...args],
    files: new Map([...dataFor(project, suite), [EXECUTABLE, output]]),
    env: { ...suite.env, ...env },
    unbuffered: true,
    limits: {
      ...limits,
      time: limits.time * scale,
      wall: limits.wall && limits.wall * scale,
      output: limits.output + 8,
      allow: [...new Set([...(limits.allow ?? []), ...allow])],
    },
  });
  if (run.ending.kind !== 'exit' && run.ending.kind !== 'signal') return { kind: 'too-slow' };
  const printed = stripVTControlCharacters(`${run.stdout}\n${run.stderr}`);
  if (isHindered?.test(printed)) return { kind: 'hindered' };
  const failed = [...new Set(failedIn?.(printed))];
  if (setUpFailed?.test(printed)) return { kind: 'ran', hasPassed: false, isCutShort: true, failed };
  const hasPassed = exitedWith(run, 0) && failed.length === 0;
  return { kind: 'ran', hasPassed, isCutShort: run.ending.kind === 'signal' || failed.length === 0, failed };
}
