import type { Results, TestResult } from './results.js';

/** results.json in the terminal, as Gradescope shows it before grades are published. */
export function studentView({ output, tests, score }: Results): string {
  const visible = tests.filter(({ visibility }) => visibility === 'visible');
  const total = visible.length === tests.length ? [`Score: ${score} / ${maximumOf(tests)}`] : [];
  return [
    output,
    ...visible.map((test) => `${headline(test)}\n${test.output.replace(/^(?=.)/gm, '    ')}`),
    ...total,
  ].join('\n\n');
}

/** What that view leaves out. */
export function hiddenView({ tests, score }: Results): string {
  const hidden = tests.filter(({ visibility }) => visibility !== 'visible');
  if (hidden.length === 0) return '';
  return ['Hidden from the student:', ...hidden.map(headline), `Score: ${score} / ${maximumOf(tests)}`].join('\n');
}

const maximumOf = (tests: readonly TestResult[]) =>
  Math.round(tests.reduce((sum, test) => sum + test.max_score * 100, 0)) / 100;

function headline({ number, name, score, max_score, status, extra_data: { state } }: TestResult): string {
  const mark = status === 'passed' ? '✓' : state === 'pending' ? '?' : '✗';
  return `${mark} ${number} ${name} (${state === 'pending' ? 'pending' : score} / ${max_score})`;
}
