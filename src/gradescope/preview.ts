/** Pages of what Gradescope shows a student. Their `results` are in the HTML format. */
import type { Audit } from '../report/audit.js';
import { Html, html, page } from '../report/html.js';
import type { Results, TestResult } from './results.js';
import { headline, totalLine } from './student-view.js';

const PUBLISHED = ['visible', 'after_due_date', 'after_published'] as const;

function stage(results: Results, audit: Audit, shown: readonly TestResult['visibility'][]): Html {
  const tests = results.tests.filter(({ visibility }) => shown.includes(visibility));
  const entries = tests.map((test) => {
    const outcome = test.extra_data.state === 'pending' ? 'pending' : test.status === 'passed' ? 'full' : 'short';
    return html`<details open class="item ${outcome}"><summary>${headline(test, audit)}</summary>${new Html(test.output)}</details>`;
  });
  const total = tests.length === results.tests.length ? totalLine(audit) : 'The total is hidden.';
  return html`<p><b>${total}</b></p>${new Html(results.output)}${entries}`;
}

/** For staff: each stage, side by side. */
export function previewPage(title: string, results: Results, audit: Audit): string {
  const stages = [
    html`<section><h2>Before grades are published</h2>${stage(results, audit, ['visible'])}</section>`,
    html`<section><h2>After grades are published</h2>${stage(results, audit, PUBLISHED)}</section>`,
  ];
  return page(title, html`<div class="columns">${stages}</div>`);
}

/** For the student, once grades are published. */
export const feedbackPage = (title: string, results: Results, audit: Audit): string =>
  page(title, stage(results, audit, PUBLISHED));
