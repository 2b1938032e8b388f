import { type Assignment, itemsOf, programsOf } from '../assignment/assignment.js';

/** What `setup.sh` installs. */
export function systemPackages(assignment: Assignment): string[] {
  const items = itemsOf(assignment);
  const programs = programsOf(assignment);
  const usesPython = items.some(
    (item) => item.kind === 'io' && item.cases.some(({ checker }) => checker?.name.endsWith('.py')),
  );
  return [
    ...(programs.length > 0 ? ['gcc', 'libc6-dev'] : []),
    ...(programs.some(({ make }) => make) ? ['make'] : []),
    // It stands in where LeakSanitizer cannot run.
    ...(items.some(({ kind }) => kind === 'memory') ? ['valgrind'] : []),
    ...(usesPython ? ['python3'] : []),
    ...assignment.packages,
  ];
}
