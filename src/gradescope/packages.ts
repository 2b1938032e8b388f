import { type Assignment, itemsOf } from '../assignment/assignment.js';

/** What `setup.sh` installs. */
export function systemPackages(assignment: Assignment): string[] {
  const items = itemsOf(assignment);
  const usesPython = items.some(
    (item) => item.kind === 'io' && item.cases.some(({ checker }) => checker?.name.endsWith('.py')),
  );
  return [
    ...['gcc', 'libc6-dev'],
    ...(items.some(({ program }) => program.make) ? ['make'] : []),
    // It stands in where LeakSanitizer cannot run.
    ...(items.some(({ kind }) => kind === 'memory') ? ['valgrind'] : []),
    ...(usesPython ? ['python3'] : []),
    ...assignment.packages,
  ];
}
