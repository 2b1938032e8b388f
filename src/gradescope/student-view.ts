/** results.json as Gradescope shows it, in the terminal. A score that is provisional or overridden says so. */
import type { Audit } from '../report/audit.js';
import { isOverridden, marksOn } from '../report/marks.js';
import type { Results, TestResult } from './results.js';

/** Before grades are published, and then what that leaves out. */
export function studentView({ output, tests }: Results, audit: Audit): string {
  const visible = tests.filter(({ visibility }) => visibility === 'visible');
  const hidden = tests.filter((test) => !visible.includes(test)).map((test) => headline(test, audit));
  return [
    output,
    ...visible.map((test) => `${headline(test, audit)}\n${test.output.replace(/^(?=.)/gm, '    ')}`),
    [...(hidden.length > 0 ? ['Hidden from the student:', ...hidden] : []), totalLine(audit)].join('\n'),
  ].join('\n\n');
}

export const totalLine = (audit: Audit): string => `Score: ${audit.score} / ${audit.max_score}${marksOn(audit)}`;

export function headline({ number, name, score, max_score, status, extra_data }: TestResult, audit: Audit): string {
  const isPending = extra_data.state === 'pending';
  const sign = status === 'passed' ? '✓' : isPending ? '?' : '✗';
  const mark = audit.findings.some((entry) => entry.id === extra_data.id && isOverridden(entry)) ? ', overridden' : '';
  return `${sign} ${number} ${name} (${isPending ? 'pending' : score} / ${max_score}${mark})`;
}
