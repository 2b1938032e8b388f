/** results.json, as Gradescope reads it. */
import { type Assignment, isVisible, type Visibility } from '../assignment/assignment.js';
import type { Finding } from '../core/finding.js';
import type { ModelChoice } from '../core/providers.js';
import { SUMMARY_ID } from '../judge/summary.js';
import type { Grading } from '../pipeline/grading.js';
import { creditOf, type Grade, scoredItems, stateOf } from '../policy/score.js';
import { itemFeedback, overview } from '../report/feedback.js';
import { type Format, printable, render } from '../report/render.js';
import { type Carry, carryOf } from './carry.js';

const FORMAT_NAMES = { text: 'text', markdown: 'md', html: 'html' } as const;
type FormatName = (typeof FORMAT_NAMES)[Format];

export interface TestResult {
  number: string;
  name: string;
  name_format: 'text';
  score: number;
  max_score: number;
  status: 'passed' | 'failed';
  output: string;
  output_format: FormatName;
  visibility: Visibility;
  tags: string[];
  extra_data: { id: string; state: Finding['state'] };
}

export interface Results {
  score: number;
  execution_time: number;
  output: string;
  output_format: FormatName;
  stdout_visibility: 'hidden';
  tests: TestResult[];
  extra_data: { version: 1; review: { id: string }[]; carry: Carry & { attempts?: number[]; late_days?: number } };
}

export interface ResultsContext {
  model: Pick<ModelChoice, 'provider'>;
  format: Format;
  carries: readonly unknown[];
  /** The times of the submissions that count toward a cap. */
  attempts?: number[];
}

export function resultsOf(
  assignment: Assignment,
  grading: Grading,
  grade: Grade,
  { model, format, carries, attempts }: ResultsContext,
): Results {
  const visible = scoredItems(grade).filter(({ item }) => isVisible(item));
  const summary: Finding = grading.summary ?? { id: SUMMARY_ID, key: '', state: 'skipped', feedback: [] };
  return {
    score: grade.score,
    execution_time: Math.round(grading.seconds.measuring + grading.seconds.asking),
    output: render(overview(assignment, grading, grade, model), format),
    output_format: FORMAT_NAMES[format],
    stdout_visibility: 'hidden',
    tests: grade.criteria.flatMap(({ criterion, items }) =>
      items.map((scored) => ({
        number: scored.number,
        name: printable(scored.item.title),
        name_format: 'text',
        score: scored.score,
        max_score: scored.max,
        status: creditOf(scored) === 1 ? 'passed' : 'failed',
        output: render(itemFeedback(scored, criterion.type, model), format),
        output_format: FORMAT_NAMES[format],
        visibility: scored.item.visibility,
        tags: [criterion.name],
        extra_data: { id: scored.item.id, state: stateOf(scored) },
      })),
    ),
    extra_data: {
      version: 1,
      review: visible.filter((scored) => stateOf(scored) === 'pending').map(({ item: { id } }) => ({ id })),
      carry: {
        ...carryOf([...visible.map(({ finding }) => finding), summary], carries),
        attempts,
        late_days: grade.lateness?.days,
      },
    },
  };
}
