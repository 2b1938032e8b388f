import type { Audit } from '../report/audit.js';
import { Html, html, page } from '../report/html.js';
import type { Results, TestResult } from './results.js';
import { headline, totalLine } from './student-view.js';

/** What Gradescope shows a student, at each stage. `results` are in the HTML format. */
export function previewPage(title: string, results: Results, audit: Audit): string {
  const stage = (heading: string, shown: readonly TestResult['visibility'][]) => {
    const tests = results.tests.filter(({ visibility }) => shown.includes(visibility));
    const entries = tests.map((test) => {
      const outcome = test.extra_data.state === 'pending' ? 'pending' : test.status === 'passed' ? 'full' : 'short';
      return html`<details open class="item ${outcome}"><summary>${headline(test, audit)}</summary>${new Html(test.output)}</details>`;
    });
    const total = tests.length === results.tests.length ? totalLine(audit) : 'The total is hidden.';
    return html`<section><h2>${heading}</h2><p><b>${total}</b></p>${new Html(results.output)}${entries}</section>`;
  };
  const stages = [
    stage('Before grades are published', ['visible']),
    stage('After grades are published', ['visible', 'after_due_date', 'after_published']),
  ];
  return page(title, html`<div class="columns">${stages}</div>`);
}
