/** The compiler's diagnostics, with their places as offsets into the sources and their fix-its as edits. */
import { type Edit, type Sources, withSources } from '../../mutation/edit.js';
import type { Diagnostic, Position } from '../../toolchain/diagnostics.js';
import type { Project } from '../../toolchain/project.js';
import { diagnoseInDetail } from '../../toolchain/toolchain.js';

export interface SourceDiagnostic extends Pick<Diagnostic, 'severity' | 'message'> {
  file: string;
  offset: number;
  noteOffsets: number[];
  fixIts: Edit[];
}

/** Compiles `sources` in place of the project's own, with the project's flags. */
export async function diagnose(project: Project, sources: Sources, ...flags: string[]): Promise<SourceDiagnostic[]> {
  function offsetOf({ file, line, column }: Position): number {
    const before = sources.get(file)?.split('\n', line - 1) ?? [];
    return before.reduce((sum, text) => sum + text.length + 1, column - 1);
  }
  const { sandbox, files } = withSources(project, sources);
  const { units } = await project.recipe();
  const reports = await Promise.all(units.map((unit) => diagnoseInDetail(sandbox, unit, flags, files)));
  return reports.flat().flatMap(({ severity, message, at, details }) => {
    if (!at || !details) return [];
    const fixIts = details.fixIts
      .filter(({ start }) => sources.has(start.file))
      .map(({ start, end, text }) => ({ file: start.file, start: offsetOf(start), end: offsetOf(end), text }));
    const offset = offsetOf({ ...at, column: details.column });
    return { severity, message, file: at.file, offset, noteOffsets: details.notes.map(offsetOf), fixIts };
  });
}
