/** The second phase: the questions for the model, and then the closing comment. */
import { type Assignment, type Item, isJudged, isVisible, itemsOf, type Program } from '../assignment/assignment.js';
import { compilerFacts } from '../checks/compile.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { type Finding, type Outcome, pending, prose } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { codeQuestion, type Work } from '../judge/code-question.js';
import { type Judge, judge } from '../judge/judge.js';
import { withoutComments } from '../judge/listing.js';
import type { Question } from '../judge/question.js';
import { findSteering } from '../judge/steering.js';
import { summaryQuestion } from '../judge/summary.js';
import { makeRedactor, type Redactor } from '../submission/redact.js';
import { gate } from './gates.js';
import type { Grading, Services, Submission } from './grading.js';
import type { Intake } from './intake.js';
import { keyOf } from './measuring.js';

const AFTER_DUE: Outcome = {
  ...pending('The rubric leaves this item until after the due date. Then run "Regrade all".'),
  feedback: [prose('This item is graded once, after the due date.')],
};

export class Asking {
  private readonly items: Item[];
  private readonly courseText: string;
  private readonly redactor: Redactor;

  constructor(
    private readonly assignment: Assignment,
    private readonly submission: Submission,
    private readonly intake: Intake,
    private readonly services: Services,
    private readonly grading: Grading,
  ) {
    this.items = itemsOf(assignment);
    const statements = this.items.filter(isJudged).flatMap(({ statement = '', ask }) => [statement, ask]);
    this.courseText = [
      ...new Set([
        ...statements,
        ...this.items.flatMap(({ program }) => program.files),
        ...assignment.starter.values(),
      ]),
    ].join('\n');
    const code = [...new Set(this.items.flatMap(({ program }) => [...this.sourcesOf(program).values()]))];
    this.redactor = makeRedactor({ people: submission.people, code, prose: [], course: this.courseText });
  }

  async askAll(): Promise<void> {
    const questions: Question[] = [];
    for (const item of this.items.filter(isJudged)) {
      const prepared = await this.prepare(item).catch((error) =>
        pending(causeOfFailure(error, this.services.deadline.signal)),
      );
      if ('state' in prepared) this.record({ ...prepared, id: item.id, key: keyOf(item, this.intake(item.program)) });
      else questions.push(prepared);
    }
    await judge(
      questions,
      this.judgeWith(this.assignment.model.votes, (finding) => this.record(finding)),
    );
    if (this.assignment.feedback.summary) await this.summarise();
  }

  private async prepare(item: Item<'judge'>): Promise<Question | Outcome> {
    const { assignment, services } = this;
    const gated = gate(assignment, item, this.intake(item.program), this.grading.findings);
    if (gated) return gated;
    if (assignment.model.when === 'after_due' && this.submission.isBeforeDue) return AFTER_DUE;

    const work = await untilAborted(this.workOn(item.program), services.deadline.signal);
    const question = codeQuestion(assignment, item, work);
    if ('state' in question) return question;
    const steering = this.steeringIn(work);
    if (steering) this.grading.flags.push({ id: item.id, reason: steering });

    const criterion = assignment.criteria.find(({ items }) => items.includes(item));
    const batch = assignment.model.calls === 'per-criterion' ? `${criterion?.name} ${item.visibility}` : undefined;
    if (!assignment.textbook) return { ...question, batch };
    const { key, search } = await untilAborted(this.searchFor(work), services.deadline.signal);
    return { ...question, batch, retrieval: { key, passages: () => search(item.id) } };
  }

  private readonly sourcesOf = onceEach(
    (program: Program) =>
      new Map(
        [...this.intake(program).files].flatMap(([path, content]) =>
          content.includes(0) ? [] : [[path, content.toString()] as const],
        ),
      ),
  );

  /** Hidden items tell the model nothing, so that it has nothing of theirs to give away. */
  private readonly workOn = onceEach(async (program: Program): Promise<Work> => {
    const { project, problems } = this.intake(program);
    const results = this.visibleResults().filter(
      ({ item }) => item.program === program && item.kind !== 'compile' && !isJudged(item),
    );
    const facts = [
      ...(problems.length > 0 ? ['Some of the required files were not handed in.'] : []),
      `Compiler: ${await compilerFacts(project)}`,
      ...results.map(({ title, facts }) => `Check "${title}": ${facts}`),
    ];
    return { files: this.sourcesOf(program), facts: facts.join('\n'), redactor: this.redactor };
  });

  private readonly steeringIn = onceEach(({ files, facts }: Work) =>
    findSteering(
      new Map([...files, ['the file names', [...files.keys()].join('\n')], ['the test results', facts]]),
      this.courseText,
    ),
  );

  private readonly searchFor = onceEach(async ({ files }: Work) => {
    const retriever = await this.services.retriever();
    this.grading.hashes.index = retriever.hash;
    const code = [...files]
      .map(([path, source]) => this.redactor.code(withoutComments(path, source)))
      .join('\n')
      .replace(/\s+/g, ' ');
    return { key: hashOf([retriever.hash, this.assignment.textbook?.top_k]), search: retriever.forSubmission(code) };
  });

  private visibleResults() {
    return this.items.filter(isVisible).flatMap((item) => {
      const finding = this.grading.findings.get(item.id);
      if (finding?.state !== 'graded') return [];
      return { item, title: item.title, fraction: finding.fraction, facts: finding.facts ?? '' };
    });
  }

  /** Without a verdict to agree with, or with one still to come, a closing comment could only mislead. */
  private async summarise(): Promise<void> {
    const results = this.visibleResults().map((result) => ({ ...result, facts: this.redactor.output(result.facts) }));
    const isPending = (item: Item) => isVisible(item) && this.grading.findings.get(item.id)?.state === 'pending';
    if (!results.some(({ item }) => isJudged(item)) || this.items.some(isPending)) return;
    const secrets = {
      hidden: [
        ...this.assignment.solution.values(),
        ...this.items.filter(isJudged).flatMap(({ examples }) => examples.map(({ code }) => code)),
      ],
      known: [this.courseText, ...results.map(({ facts }) => facts)],
    };
    const keep = (finding: Finding) => {
      this.grading.summary = finding;
    };
    await judge([summaryQuestion(this.assignment, results, secrets)], this.judgeWith(1, keep));
  }

  private record(finding: Finding): void {
    this.grading.findings.set(finding.id, finding);
    this.services.onProgress?.(this.grading);
  }

  private judgeWith(votes: number, onFinding: Judge['onFinding']): Judge {
    const { chat, deadline, memory } = this.services;
    const onExchange: Judge['onExchange'] = (exchange) => this.grading.exchanges.push(exchange);
    return { chat, deadline, memory, votes, maxAttempts: this.assignment.model.max_attempts, onExchange, onFinding };
  }
}
