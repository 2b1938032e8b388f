/** All that is known about a suite before any student's code is seen. */
import { randomBytes } from 'node:crypto';
import type { Program, Suite } from '../../assignment/assignment.js';
import { blankComments, dropDirectives, editSource, holdsMain } from '../../core/c-text.js';
import { isCFile } from '../../core/files.js';
import { hashOf } from '../../core/hash.js';
import { onceEach } from '../../core/once.js';
import type { Sandbox } from '../../sandbox/run.js';
import { captures, type Framework, type SuiteFiles, type TestFunction } from '../frameworks/framework.js';
import { frameworkOf } from '../frameworks/index.js';
import { languageOf } from '../languages/index.js';
import type { Compiled } from '../toolchain.js';
import { discoverFunctions } from './discover.js';

export interface Plan {
  /** Items that differ only in their choice of tests, or in how those run, share a plan. */
  suite: Pick<Suite, 'name' | 'source' | 'support' | 'siblings' | 'isStudents'>;
  framework: Framework;
  course: SuiteFiles;
  /** The files of tests that make one program. None, where another suite of the item runs this one's tests. */
  paths: string[];
  hasMain: boolean;
  /** Proves that a verdict came from the harness. */
  nonce: string;
  /** The flags can switch tests on and off. */
  functions(flags: readonly string[]): Promise<TestFunction[]>;
  /** The latest compiled tests, by a hash of all that went into them. Students with the same headers share them. */
  compiled: Map<string, Promise<Compiled>>;
}

const plans = onceEach((_: Sandbox) => ({ bySuite: new WeakMap<Suite, Plan>(), byContent: new Map<string, Plan>() }));

export function planFor(sandbox: Sandbox, program: Program, suite: Suite): Plan {
  const { bySuite, byContent } = plans(sandbox);
  const known = bySuite.get(suite);
  if (known) return known;
  const key = hashOf([suite.name, suite.source, suite.support, suite.siblings, suite.framework, program.provided]);
  const plan = (!suite.isStudents && byContent.get(key)) || makePlan(sandbox, program, suite);
  if (!suite.isStudents) byContent.set(key, plan);
  bySuite.set(suite, plan);
  return plan;
}

/** Whether the file would have the framework compiled into it. */
export const compilesFramework = (content: Buffer | undefined, { compilesIn }: Framework): boolean =>
  String(content)
    .split(/^\s*#\s*/m)
    .some((directive) => compilesIn?.test(directive));

export function withoutFramework(path: string, content: Buffer, { compilesIn, header }: Framework): Buffer {
  if (!compilesIn || !isCFile(path) || header?.test(path)) return content;
  return editSource(content, (source) => dropDirectives(source, (line) => compilesIn.test(line)));
}

function makePlan(sandbox: Sandbox, program: Program, suite: Suite): Plan {
  const { framework, course } = frameworkOf(suite, program.provided);
  const paths = filesSharingMain(suite, framework);
  const discover = onceEach((flags: string) => {
    const unit = { path: suite.name, flags: JSON.parse(flags), language: languageOf(suite.name) };
    return discoverFunctions(sandbox, unit, framework, course);
  });
  return {
    suite,
    framework,
    course,
    paths,
    hasMain: framework.runner !== undefined || holdsMain(suite.source),
    nonce: randomBytes(12).toString('hex'),
    compiled: new Map(),
    functions: (flags) => discover(JSON.stringify(flags)),
  };
}

/** Either each file is a program, or they are one, which the first of them stands for. */
function filesSharingMain({ name, source, siblings }: Suite, framework: Framework): string[] {
  const all = new Map([...siblings, [name, source]]);
  const mains = [...all.values()].filter((content) => holdsMain(content) || compilesFramework(content, framework));
  const isOnlyMain = framework.runner && mains.length === 1 && mentionedIn(mains, framework).length === 0;
  if (framework.sharesMain ? mains.length > 1 : !isOnlyMain) return [name];
  const paths = [...all.keys()].sort();
  return paths[0] === name ? paths : [];
}

const mentionedIn = (sources: readonly Buffer[], { mention }: Framework) =>
  mention ? captures(blankComments(sources.join('\n')), mention.pattern, mention.separator) : [];

const sourcesOf = ({ paths, course }: Plan) => paths.map((path) => course.files.get(path) as Buffer);

/** The tests that the files seem to hold. Only the framework knows for sure. */
export const mentionedTests = (plan: Plan): string[] => [...new Set(mentionedIn(sourcesOf(plan), plan.framework))];

/** Whether the test's body starts by skipping it. A skip that comes later may be the student's doing. */
export function switchedOffIn(plan: Plan): (name: string) => boolean {
  const { skip } = plan.framework;
  if (!skip) return () => false;
  const head = /(\w+\s*\((?:"[^"\n]*"|[^(){};"])*\))\s*\{(?:[\s{]*\(void\)[^;]*;)*[\s{]*/;
  const wordsOf = (text: string) => ` ${text.match(/\w+/g)?.join(' ')} `;
  const skipping = new RegExp(`\\b${head.source}${skip.source}`, 'g');
  const heads = captures(blankComments(sourcesOf(plan).join('\n')), skipping).map(wordsOf);
  // The name is the function's, or else what the macro is given first.
  return (name) =>
    heads.some((each) => [each, each.replace(/^ \w+/, '')].some((form) => form.startsWith(wordsOf(name))));
}
