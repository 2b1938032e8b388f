/** The tests and rules that a model proposes are tried on the solution before they are offered. */
import * as z from 'zod';
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import { CourseFiles } from '../assignment/course-files.js';
import { loadIoCases } from '../assignment/kinds/io-cases.js';
import { DEFAULT_LIMITS } from '../assignment/run-settings.js';
import { checkRule } from '../checks/rule.js';
import { takeIn } from '../pipeline/intake.js';
import type { Sandbox } from '../sandbox/run.js';
import { solutionOutput } from './expected-outputs.js';

const names = z.array(z.string());
const constructs = z.array(z.enum(['goto', 'globals', 'recursion', 'loops']));
export const TestsProposal = z.array(z.object({ name: z.string(), stdin: z.string() }));
export const RuleProposal = z.object({
  forbid: names,
  require: names,
  forbid_constructs: constructs,
  require_constructs: constructs,
});
type Rule = Record<string, string[] | number | null>;

const MOST_TESTS = 12;
const NO_RULE = { forbid: [], require: [], forbid_headers: [], forbid_constructs: [], require_constructs: [] };

/** `assignment` has a compile item. Without a solution there are no cases, and every rule stands. */
export async function openSolution(assignment: Assignment, sandbox: Sandbox) {
  const base = itemsOf(assignment).find((item) => item.kind === 'compile') as Item<'compile'>;
  const { solutionPath } = assignment;
  const project = solutionPath ? (await takeIn(assignment, solutionPath, sandbox)).project(base.program) : undefined;

  /** An input on which the solution fails is one that the statement does not allow. */
  async function casesFor(tests: z.infer<typeof TestsProposal>) {
    if (!project || tests.length === 0) return [];
    const written = tests.slice(0, MOST_TESTS).map((test) => ({ ...test, weight: 1 }));
    const cases = loadIoCases({ cases: written }, [], new CourseFiles('', {})).map(async (ioCase, index) => {
      const { name, stdin } = ioCase;
      const stdout = await solutionOutput(project, { limits: DEFAULT_LIMITS }, ioCase).catch(() => undefined);
      return stdout ? { name: name.trim() || `case ${index + 1}`, stdin: `${stdin}`, stdout: `${stdout}` } : [];
    });
    return (await Promise.all(cases)).flat();
  }

  const holds = async (entry: Rule) =>
    !project || (await checkRule({ ...base, kind: 'rule', ...NO_RULE, ...entry }, project)).fraction === 1;

  /** The entries that the solution itself keeps to, and the others. */
  async function ruleFor(rule: Rule) {
    const kept: Rule = {};
    const dropped: string[] = [];
    for (const [key, value] of Object.entries(rule)) {
      if (typeof value === 'number') {
        if (Number.isInteger(value) && value > 0 && (await holds({ [key]: value }))) kept[key] = value;
        else dropped.push(`${key}: ${value}`);
        continue;
      }
      const entries: string[] = [];
      for (const entry of new Set(value)) {
        if (/^[A-Za-z_]\w*(::\w+)*$/.test(entry) && (await holds({ [key]: [entry] }))) entries.push(entry);
        else dropped.push(`${key}: ${entry}`);
      }
      if (entries.length > 0) kept[key] = entries;
    }
    return { kept, dropped };
  }
  return { casesFor, ruleFor };
}
export type Solution = Awaited<ReturnType<typeof openSolution>>;
