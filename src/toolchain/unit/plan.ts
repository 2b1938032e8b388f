/** All that is known about a suite before any student's code is seen. */
import { randomBytes } from 'node:crypto';
import type { Program, Suite } from '../../assignment/assignment.js';
import { blankCommentsAndLiterals } from '../../core/c-text.js';
import { onceEach } from '../../core/once.js';
import type { Sandbox } from '../../sandbox/run.js';
import { type Framework, type SuiteFiles, SuiteRefused, type Test } from '../frameworks/framework.js';
import { frameworkOf } from '../frameworks/index.js';
import { languageOf } from '../languages/index.js';
import type { Compiled } from '../toolchain.js';
import { discoverTests } from './discover.js';

export interface Plan {
  suite: Suite;
  framework: Framework;
  course: SuiteFiles;
  /** The files of tests that make one program. None, where another suite of the item runs this one's tests. */
  paths: string[];
  /** Proves that a verdict came from the harness. */
  nonce: string;
  /** The flags can switch tests on and off. */
  tests(flags: readonly string[]): Promise<Test[]>;
  /** The latest compiled tests, by a hash of all that went into them. Students with the same headers share them. */
  compiled: Map<string, Promise<Compiled>>;
}

const plans = new WeakMap<Sandbox, WeakMap<Suite, Plan>>();

export function planFor(sandbox: Sandbox, program: Program, suite: Suite): Plan {
  const known = plans.get(sandbox) ?? new WeakMap<Suite, Plan>();
  const plan = known.get(suite) ?? makePlan(sandbox, program, suite);
  plans.set(sandbox, known.set(suite, plan));
  return plan;
}

function makePlan(sandbox: Sandbox, program: Program, suite: Suite): Plan {
  const { framework, course } = frameworkOf(suite, program.provided);
  const paths = framework.sharesMain ? filesSharingMain(suite) : [suite.name];
  const discover = onceEach(async (flags: string) => {
    const found = await Promise.all(
      paths.map((path) =>
        discoverTests(sandbox, { path, flags: JSON.parse(flags), language: languageOf(path) }, framework, course),
      ),
    );
    if (paths.length > 0 && found.flat().length === 0) throw new SuiteRefused(`${suite.name} holds no test that runs.`);
    return found.flat();
  });
  const nonce = randomBytes(12).toString('hex');
  return {
    suite,
    framework,
    course,
    paths,
    nonce,
    compiled: new Map(),
    tests: (flags) => discover(JSON.stringify(flags)),
  };
}

/** Where each file has a main, each is a program. Otherwise they are one, which the first of them stands for. */
function filesSharingMain({ name, source, siblings }: Suite): string[] {
  const all = new Map([...siblings, [name, source]]);
  const mains = [...all.values()].filter((content) => /\bmain\s*\(/.test(blankCommentsAndLiterals(String(content))));
  if (mains.length > 1) return [name];
  const paths = [...all.keys()].sort();
  return paths[0] === name ? paths : [];
}
