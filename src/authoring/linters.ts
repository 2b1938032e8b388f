/** Whether each linter is there and takes its configuration, whether or not the rubric has a solution. */
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import type { Linter } from '../assignment/kinds/lint.js';
import { lint } from '../checks/lint.js';
import { GraderFault } from '../core/errors.js';
import { listOf } from '../core/text.js';
import type { Sandbox } from '../sandbox/run.js';
import { unknownChecks } from '../toolchain/linters/clang-tidy.js';
import { linterVersion } from '../toolchain/linters/linter.js';
import { Project } from '../toolchain/project.js';
import { fault, ok, type Remark, warning } from './trial.js';

/** No style lays a program out like this. The header shows that clang finds the language's library. */
const untidyWith = (header: string) => Buffer.from(`#include <${header}>\nint   main( void ){return     0 ;}\n`);

export async function checkLinters(assignment: Assignment, sandbox: Sandbox): Promise<Remark[]> {
  const trials = itemsOf(assignment).flatMap((item) =>
    (item.needs.linters ?? []).map((linter) =>
      tryLinter(item, linter, sandbox).catch((error) => {
        if (error instanceof GraderFault) return fault(`"${item.id}" would be pending. ${error.message}`);
        throw error;
      }),
    ),
  );
  return Promise.all(trials);
}

async function tryLinter({ id, program }: Item, linter: Linter, sandbox: Sandbox): Promise<Remark> {
  const version = await linterVersion(sandbox, linter);
  const bare = { ...program, flags: [], provided: new Map(), tool: undefined, studentTests: [] };
  const own = new Map([
    program.language === 'c' ? ['main.c', untidyWith('stdio.h')] : ['main.cpp', untidyWith('cstdio')],
  ]);
  const found = await lint(linter, new Project(sandbox, bare, own));
  if (linter.tool === 'clang-format' && found.length === 0)
    return fault(`With the configuration of "${id}", ${version} accepts any layout.`);
  const unknown = linter.tool === 'clang-tidy' ? await unknownChecks(sandbox, linter) : [];
  if (unknown.length === 0) return ok(`${version} takes the configuration of "${id}".`);
  const names = unknown.map((name) => `"${name.replace(/\s+/g, ' ')}"`);
  return warning(
    `${version} has no check named ${listOf(names)}, so "${id}" goes without. Is a name misspelt, or a comma missing?`,
  );
}
