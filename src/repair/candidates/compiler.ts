/** What the compiler says of a program, with the exact places and the fix-its that students are not shown. */

import type { Edit, Sources } from '../../mutation/edit.js';
import { ownPath } from '../../toolchain/diagnostics.js';
import type { Project } from '../../toolchain/project.js';
import type { Recipe } from '../../toolchain/recipe.js';
import { asArgument } from '../../toolchain/toolchain.js';
import { compilerRelease } from '../../toolchain/version.js';

export interface Complaint {
  isError: boolean;
  message: string;
  file: string;
  offset: number;
  /** The places of its notes. */
  related: number[];
  fixIts: Edit[];
}

const MOST_LINES = 2000;

function parseComplaints(output: string, sources: Sources): Complaint[] {
  function offsetOf(file: string, line = '1', column = '1'): number {
    const before = sources.get(file)?.split('\n', Number(line) - 1) ?? [];
    return before.reduce((sum, text) => sum + text.length + 1, Number(column) - 1);
  }
  const complaints: Complaint[] = [];
  for (const text of output.split('\n', MOST_LINES)) {
    const [, path = '', line, column, severity, message = ''] =
      /^([^:]+):(\d+):(?:(\d+):)? (?:fatal )?(error|warning|note): (.*)/.exec(text) ?? [];
    const file = ownPath(path);
    const offset = offsetOf(file, line, column);
    if (severity === 'note') complaints.at(-1)?.related.push(offset);
    else if (severity)
      complaints.push({ isError: severity === 'error', message, file, offset, related: [], fixIts: [] });

    const fixIt = /^fix-it:"(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$/.exec(text);
    const target = ownPath(fixIt?.[1] ?? '');
    if (!fixIt || !sources.has(target)) continue;
    complaints.at(-1)?.fixIts.push({
      file: target,
      start: offsetOf(target, fixIt[2], fixIt[3]),
      end: offsetOf(target, fixIt[4], fixIt[5]),
      text: (fixIt[6] ?? '').replace(/\\(.)/g, (_, letter) => ({ n: '\n', t: '\t' })[letter as string] ?? letter),
    });
  }
  return complaints;
}

/** `project` holds `sources`. It stops short of assembling, which finds nothing more. */
export async function complaintsAbout(project: Project, { units }: Recipe, sources: Sources): Promise<Complaint[]> {
  const { sandbox, files } = project;
  const release = await compilerRelease(sandbox);
  const reports = units.map(async ({ path, flags, language }) => {
    const command = [
      language.driver,
      ...language.baseline(release, flags),
      ...flags.filter(language.takes),
      ...(release >= 11 ? ['-fdiagnostics-column-unit=byte'] : []),
      ...['-fdiagnostics-parseable-fixits', '-fno-diagnostics-show-caret', '-fdiagnostics-color=never'],
      ...['-S', '-o', '.output', '-x', language.kind, asArgument(path)],
    ];
    const { stderr } = await sandbox.run({ command, files, limits: language.limits, tool: true });
    return parseComplaints(stderr.toString('latin1'), sources);
  });
  return (await Promise.all(reports)).flat();
}
