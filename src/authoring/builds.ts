/** Shows how a build tool built the solution, since a folder that is laid out wrongly is hard to guess from its errors. */
import { type Assignment, programsOf } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { naturalOrder } from '../core/files.js';
import { excerpt, listOf } from '../core/text.js';
import { takeIn } from '../pipeline/intake.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Transcript } from '../toolchain/builders/builder.js';
import { ok, type Remark, warning } from './trial.js';

const MOST_LINES = { built: 12, failed: 60 };
const WIDEST_LINE = 300;

export async function checkBuilds(assignment: Assignment, solutionPath: string, sandbox: Sandbox): Promise<Remark[]> {
  const intake = await takeIn(assignment, solutionPath, sandbox);
  const remarks: Remark[] = [];
  for (const program of programsOf(assignment)) {
    const { builder } = intake.project(program);
    const transcript = await builder.transcript?.().catch((error) => {
      // The trial of the solution reports it.
      if (!(error instanceof GraderFault)) throw error;
    });
    if (transcript) remarks.push(describeBuild(builder.command, transcript), ...describeReplaced(transcript));
  }
  return remarks;
}

function describeBuild(tool: string, { folder, commands, errors }: Transcript): Remark {
  const most = errors === undefined ? MOST_LINES.built : MOST_LINES.failed;
  const part = (title: string, text: string) =>
    text.trim() ? [title, excerpt(text.trim(), most, WIDEST_LINE).replace(/^/gm, '  ')] : [];
  const parts = [...part('The folder held:', byFolder(folder)), ...part('It ran:', commands.join('\n'))];
  const withoutFlags = commands.length > 0 ? '' : ' Any unit tests are then compiled without its flags.';
  return errors === undefined
    ? ok([`${tool} builds the solution.`, ...parts].join('\n'))
    : warning(
        [`${tool} does not build the solution.${withoutFlags}`, ...parts, ...part('It said:', errors)].join('\n'),
      );
}

/** A line for each folder, those nearest the top first. */
function byFolder(paths: readonly string[]): string {
  const names = new Map<string, string[]>();
  for (const path of paths.toSorted(naturalOrder)) {
    const folder = /^(?:(?! \(for ).)*\//.exec(path)?.[0] ?? '';
    names.set(folder, [...(names.get(folder) ?? []), path.slice(folder.length)]);
  }
  return [...names]
    .sort(([a], [b]) => a.split('/').length - b.split('/').length)
    .map(([folder, inner]) => `${folder || './'}  ${inner.join(', ')}`)
    .join('\n');
}

function describeReplaced({ replaced: { compilers, flags } }: Transcript): Remark[] {
  if (compilers.length === 0) return [];
  const without = flags.length > 0 ? `, without ${listOf(flags)}` : '';
  return [
    warning(
      `gcc took the place of ${listOf(compilers)}${without}. To build with your own compiler, install it here and list it under "packages".`,
    ),
  ];
}
