/** results.json, as Gradescope reads it. */
import { type Assignment, type Criterion, isVisible, type Visibility } from '../assignment/assignment.js';
import type { Graded } from '../core/finding.js';
import type { History, KeptItem, Origin, Outcomes } from '../core/record.js';
import { SUMMARY_ID } from '../judge/summary.js';
import { type Grade, lastVerdict } from '../policy/finalize.js';
import { creditOf, type ScoredItem, scoredItems, stateOf } from '../policy/score.js';
import { outcomesOf } from '../report/changes.js';
import { itemFeedback, overview } from '../report/feedback.js';
import { type Format, printable, render } from '../report/render.js';
import { carryOf, type SealedVerdict } from './carry.js';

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
  /** What only a cap or a regrade needs of a hidden item is as hidden here as its score. */
  extra_data: Pick<KeptItem, 'id' | 'state' | 'credit' | 'judged' | 'definition'> & { verdict?: SealedVerdict };
}

export interface Results {
  score: number;
  execution_time: number;
  output: string;
  output_format: FormatName;
  stdout_visibility: 'hidden';
  tests: TestResult[];
  leaderboard?: Graded['leaderboard'];
  extra_data: { version: 1; review: { id: string }[]; carry: Carry; outcomes?: Outcomes };
}

interface Carry extends Pick<History, 'submitted' | 'due'> {
  version: 1;
  /** Of the visible items. */
  findings: SealedVerdict[];
  attempts?: number[];
  origin?: Origin;
  is_capped?: boolean;
  late_days?: number;
  compiler?: string;
}

export function resultsOf(
  assignment: Assignment,
  grade: Grade,
  carried: readonly SealedVerdict[] = [],
  format: Format = assignment.feedback.format,
): Results {
  const { record, history } = grade;
  const hasCap = assignment.policy.submissions !== undefined;
  const visible = scoredItems(grade).filter(({ item }) => isVisible(item));
  const answerOn = (id: string) => record.proposals.find((each) => each.id === id) ?? record.findings.get(id);
  const verdictOn = (id: string) => carryOf(id, id === SUMMARY_ID ? record.summary : answerOn(id), carried);

  function testOf(scored: ScoredItem, criterion: Criterion): TestResult {
    const { item, kept, override } = scored;
    const verdict = isVisible(item) ? undefined : verdictOn(item.id);
    const isAsBefore = grade.cap?.scope === 'all' && !override && kept?.output_format === FORMAT_NAMES[format];
    return {
      number: scored.number,
      name: printable(item.title),
      name_format: 'text',
      score: scored.score,
      max_score: scored.max,
      status: creditOf(scored) === 1 ? 'passed' : 'failed',
      output: isAsBefore ? kept.output : render(itemFeedback(assignment, grade, scored, criterion.type), format),
      output_format: FORMAT_NAMES[format],
      visibility: item.visibility,
      tags: [criterion.name],
      extra_data: {
        id: item.id,
        state: stateOf(scored),
        ...(verdict && { verdict }),
        ...(hasCap && {
          credit: creditOf(scored),
          judged: lastVerdict(assignment, grade, scored),
          definition: assignment.definitions.get(item.id),
        }),
      },
    };
  }

  const leaderboard = scoredItems(grade).flatMap(
    ({ finding }) => (finding.state === 'graded' && finding.leaderboard) || [],
  );
  return {
    score: grade.score,
    execution_time: Math.round(record.seconds.measuring + record.seconds.asking),
    output: render(overview(assignment, grade), format),
    output_format: FORMAT_NAMES[format],
    stdout_visibility: 'hidden',
    tests: grade.criteria.flatMap(({ criterion, items }) => items.map((scored) => testOf(scored, criterion))),
    ...(leaderboard.length > 0 && { leaderboard }),
    extra_data: {
      version: 1,
      review: visible.filter((scored) => stateOf(scored) === 'pending').map(({ item: { id } }) => ({ id })),
      carry: {
        version: 1,
        findings: [...visible.map(({ item }) => item.id), SUMMARY_ID].flatMap((id) => verdictOn(id) ?? []),
        ...(hasCap && { attempts: grade.attempts, origin: grade.origin, is_capped: grade.cap !== undefined }),
        submitted: history.submitted,
        due: history.due,
        late_days: grade.lateness?.days,
        compiler: record.compiler,
      },
      outcomes: outcomesOf(grade),
    },
  };
}
