import { basename } from 'node:path';
import type { Limits } from '../core/limits.js';
import type { Item, ItemBase, Program, Suite, Workload } from './assignment.js';
import type { CourseFiles } from './course-files.js';
import { loadIoCases } from './io-cases.js';
import { type Place, RubricProblem } from './problems.js';
import { requirementsOf } from './references.js';
import type { ItemSpec, SpecOf } from './schema.js';
import { loadWrittenTask } from './written-task.js';

export interface ItemContext {
  place: Place;
  files: CourseFiles;
  program: Program;
  statement?: string;
  limits: Limits;
  /** Another item of the rubric, loaded. */
  find(id: string): Item;
}

/** A script may compile and run the program many times. */
const SCRIPT_LIMITS: Limits = { time: 30, memory: 512, output: 16 };

export function loadItem(spec: ItemSpec, context: ItemContext): Item {
  const { place, files } = context;
  const common: ItemBase = {
    id: spec.id,
    title: spec.title ?? spec.id,
    weight: spec.weight,
    visibility: spec.visibility,
    hint: spec.hint,
    requires: requirementsOf(spec),
  };
  const base = { ...common, program: context.program };
  switch (spec.kind) {
    case 'text': {
      const task = loadWrittenTask(spec, (path, key) => files.prose(path, [...place, key]));
      return { ...common, ...task, kind: spec.kind, file: spec.file, statement: context.statement };
    }
    case 'compile':
      return { ...base, kind: spec.kind, denyWarnings: spec.warnings === 'deny' };
    case 'io':
      return {
        ...base,
        kind: spec.kind,
        cases: loadIoCases(spec, place, files),
        limits: { ...context.limits, ...spec.limits },
      };
    case 'unit':
      return {
        ...base,
        kind: spec.kind,
        suites: loadSuites(spec, context),
        limits: { ...context.limits, ...spec.limits },
      };
    case 'memory':
      return { ...base, kind: spec.kind, tool: spec.tool, ...loadWorkloads(spec, context) };
    case 'rule':
      return { ...spec, ...base };
    case 'script':
      return {
        ...base,
        kind: spec.kind,
        command: typeof spec.run === 'string' ? ['sh', '-c', spec.run] : ['env', '--', ...spec.run],
        support: files.sideBySide(spec.support, [...place, 'support']),
        limits: { ...SCRIPT_LIMITS, ...spec.limits },
      };
    case 'judge': {
      const examples = spec.examples.map(({ file, verdict, why }, index) => ({
        code: files.text(file, [...place, 'examples', index, 'file']),
        verdict,
        why,
      }));
      return { ...spec, ...base, examples, statement: context.statement, showSolution: spec.show_solution };
    }
  }
}

function loadSuites(spec: SpecOf<'unit'>, { place, files }: ItemContext): Suite[] {
  const support = files.sideBySide(spec.support, [...place, 'support']);
  return spec.tests.map((path, index) => {
    const testPlace = [...place, 'tests', index];
    const source = files.text(path, testPlace);
    if (!/\bRUN_TEST\b|\btest_/.test(source)) {
      throw new RubricProblem(testPlace, `"${path}" has neither RUN_TEST lines nor functions named test_...`);
    }
    return { name: basename(path), source, support };
  });
}

/** A memory item checks the program that its cases belong to, wherever it stands itself. */
function loadWorkloads(spec: SpecOf<'memory'>, context: ItemContext): { workloads: Workload[]; program: Program } {
  const targets = spec.of.map(context.find).filter((item) => item.kind === 'io' || item.kind === 'unit');
  const program = targets[0]?.program ?? context.program;
  if (targets.some((target) => target.program !== program)) {
    throw new RubricProblem([...context.place, 'of'], 'these items test different programs. Give each a memory item.');
  }
  const workloads = targets.map((target) => ({
    label: target.title,
    limits: { ...target.limits, ...spec.limits },
    ...(target.kind === 'io' ? { cases: target.cases } : { suites: target.suites }),
  }));
  return { workloads, program };
}
