/** Asks the model for repairs and for failing inputs. It sees only what the student can, and only a run decides. */

import * as z from 'zod';
import type { Item } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import type { LineEdit } from '../core/repair.js';
import { DATA_BLOCK_RULE, dataBlock } from '../judge/data-block.js';
import { renderFiles, showFiles } from '../judge/listing.js';
import { askForProposal, proposalIn } from '../judge/proposal.js';
import type { Question } from '../judge/question.js';
import { resultsOf, tellResults } from '../judge/results.js';
import { sourcesOf } from '../mutation/edit.js';
import { readable } from '../mutation/line-edits.js';
import { SLIPS, type Slip } from '../mutation/slips.js';
import { findingsOf } from '../policy/findings.js';
import { goalOf } from '../policy/repair.js';
import { redactData } from '../submission/redact.js';
import type { Project } from '../toolchain/project.js';
import type { Assessment } from './assessment.js';
import { materialOf } from './material.js';
import { graded } from './reuse.js';

const MOST_REPAIRS = 3;
const MOST_INPUTS = 8;
const SYSTEM = `You help to find the faults in a beginner's program. Whatever you propose is run before it counts. Reply with one JSON object, and nothing else. ${DATA_BLOCK_RULE}`;

const Repairs = z.object({
  repairs: z.array(
    z.object({
      slip: z.enum(Object.keys(SLIPS) as Slip[]),
      edits: z.array(z.object({ file: z.string(), line: z.number(), old: z.string(), new: z.string() })),
    }),
  ),
});
const Inputs = z.object({ inputs: z.array(z.string()) });

/** Only a run decides, so the model is asked once about the same work: another model or compiler is no reason to ask again. */
async function propose<Reply extends z.ZodType>(
  assessment: Assessment,
  prompt: Pick<Question, 'id' | 'subject' | 'origin' | 'material'>,
  definition: string | undefined,
  Reply: Reply,
): Promise<z.output<Reply>> {
  let finding = assessment.reuse(({ proposals }) => graded(proposals), { id: prompt.id, standsFor: definition });
  if (!finding) {
    finding = {
      ...(await askForProposal({ ...prompt, system: SYSTEM, task: '' }, Reply, assessment.asker)),
      definition,
    };
    assessment.record.proposals.push(finding);
  }
  return proposalIn(finding, Reply);
}

async function workIn(assessment: Assessment, project: Project, statement = '') {
  const { redactor } = await materialOf(assessment);
  const sources = new Map([...sourcesOf(project)].map(([path, source]) => [path, readable(source)]));
  const files = showFiles(sources, assessment.assignment.starter, redactor, false);
  const parts = [
    statement && `# The assignment\n\n${statement}`,
    `# The program\n\n${dataBlock(renderFiles(files, true))}`,
  ];
  const subject = { statement, files: files.map(({ name, lines }) => ({ name, lines })) };
  return { redactor, sources, files, parts, subject };
}

export async function proposeRepairs(assessment: Assessment, project: Project, id: string, definition: string) {
  const { assignment, record } = assessment;
  const { redactor, sources, files, parts, subject } = await workIn(assessment, project, assignment.statementText);
  const findingOf = findingsOf(assignment, record);
  const goal = goalOf(assignment, project.program).map((item) => ({ item, finding: findingOf(item) }));
  const results = redactData(graded(goal.map(({ finding }) => finding)).map(resultsOf), redactor);
  const mostTokens = assignment.repair?.max_tokens;
  const task = `Give up to ${MOST_REPAIRS} alternative repairs that make the program compile and pass these tests, the smallest first. A repair may change at most ${mostTokens} tokens, where each character inside a string is one. Fix the student's own slip: never write an expected answer into the program, and never write code that is missing. Give none, if no such repair exists.

Reply as {"repairs": [{"slip": ..., "edits": [{"file": ..., "line": ..., "old": ..., "new": ...}]}]}. In that line, the first occurrence of the text "old" becomes "new". "slip" is one of ${Object.keys(SLIPS).join(', ')}.`;
  const told = `# The test results\n\n${dataBlock(results.map((each) => tellResults(each)).join('\n'))}`;
  const origin = { kind: 'repairs', assignment, files, results: goal, redactor } as const;
  const prompt = { id, subject: { ...subject, results, mostTokens }, origin, material: [...parts, told, task] };
  const { repairs } = await propose(assessment, prompt, definition, Repairs);

  return repairs.slice(0, MOST_REPAIRS).map(({ slip, edits }) => {
    const changed = new Map<string, Omit<LineEdit, 'before'>>();
    for (const { file: name, line, old, new: text } of edits) {
      const file = files.find((each) => each.name === name)?.path ?? '';
      const before = changed.get(`${line} ${file}`)?.after ?? sources.get(file)?.split('\n')[line - 1];
      // A comment takes no tokens, so it could say anything to the student.
      const after = before?.replace(old, () => blankComments(text).replace(/(?<=\S) {4,}$/gm, ''));
      if (after !== undefined) changed.set(`${line} ${file}`, { file, line, after });
    }
    return { slip, edits: [...changed.values()] };
  });
}

/** In Latin-1, as a probe holds them. */
export async function proposeInputs(assessment: Assessment, item: Item<'probe'>, example: string) {
  const { id, statement = '', solution } = item;
  const project = assessment.intake.project(item.program);
  if ([...project.own].every(([path, content]) => solution.get(path)?.equals(content))) return [];
  const { parts, files, subject } = await workIn(assessment, project, statement);
  const shown = readable(example).slice(0, 500);
  const task = `The program is right on ordinary inputs, such as ${JSON.stringify(shown)}. Give up to ${MOST_INPUTS} short inputs that the assignment allows, and on which this program is likely to go wrong. Each is the whole of its standard input. Reply as {"inputs": ["..."]}.`;
  const origin = { kind: 'inputs', files, statement, example: shown } as const;
  const prompt = { id, subject: { ...subject, example: shown }, origin, material: [...parts, task] };
  const { inputs } = await propose(assessment, prompt, assessment.assignment.definitions.get(id), Inputs);
  const ended = (input: string) => (example.endsWith('\n') ? input.replace(/(?<=[^\n])$/, '\n') : input);
  return inputs.slice(0, MOST_INPUTS).map((input) => Buffer.from(ended(input)).toString('latin1'));
}
