/** Asks the model for repairs and for failing inputs. It sees only what the student can, and only a run decides. */

import * as z from 'zod';
import type { Item } from '../assignment/assignment.js';
import { blankComments } from '../core/c-text.js';
import type { LineEdit } from '../core/repair.js';
import { excerpt } from '../core/text.js';
import { DATA_BLOCK_RULE, dataBlock } from '../judge/data-block.js';
import { renderFiles, showFiles } from '../judge/listing.js';
import { askForProposal } from '../judge/proposal.js';
import { sourcesOf } from '../mutation/edit.js';
import { readable } from '../mutation/line-edits.js';
import { SLIPS, type Slip } from '../mutation/slips.js';
import { findingsOf } from '../policy/findings.js';
import { goalOf } from '../policy/repair.js';
import type { Project } from '../toolchain/project.js';
import type { Assessment } from './assessment.js';
import { gatherMaterial } from './material.js';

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

async function propose<Reply extends z.ZodType>(
  assessment: Assessment,
  id: string,
  parts: readonly string[],
  Reply: Reply,
): Promise<z.output<Reply>> {
  const { record } = assessment;
  const prompt = { id, system: SYSTEM, material: parts, task: '' };
  const { proposal, finding } = await askForProposal(prompt, Reply, assessment.asker);
  record.proposals = [...(record.proposals ?? []), finding];
  return proposal;
}

async function workIn({ assignment, submission, intake, record }: Assessment, project: Project, statement = '') {
  const { redactor } = await gatherMaterial(assignment, submission.people, intake, findingsOf(assignment, record));
  const sources = new Map([...sourcesOf(project)].map(([path, source]) => [path, readable(source)]));
  const files = showFiles(sources, assignment.starter, redactor, false);
  const parts = [
    statement && `# The assignment\n\n${statement}`,
    `# The program\n\n${dataBlock(renderFiles(files, true))}`,
  ];
  return { redactor, sources, files, parts };
}

export async function proposeRepairs(assessment: Assessment, project: Project, id: string) {
  const { assignment, record } = assessment;
  const { redactor, sources, files, parts } = await workIn(assessment, project, assignment.statementText);
  const findings = goalOf(assignment, project.program).map(findingsOf(assignment, record));
  const results = findings.flatMap(({ feedback }) =>
    feedback.map(({ text, ...block }) => ('label' in block ? `${block.label}:\n${text}` : text)),
  );
  const task = `Give up to ${MOST_REPAIRS} alternative repairs that make the program compile and pass these tests, the smallest first. A repair may change at most ${assignment.repair?.max_tokens} tokens, where each character inside a string is one. Fix the student's own slip: never write an expected answer into the program, and never write code that is missing. Give none, if no such repair exists.

Reply as {"repairs": [{"slip": ..., "edits": [{"file": ..., "line": ..., "old": ..., "new": ...}]}]}. In that line, the first occurrence of the text "old" becomes "new". "slip" is one of ${Object.keys(SLIPS).join(', ')}.`;
  const told = `# The test results\n\n${dataBlock(excerpt(redactor.output(results.join('\n')), 200))}`;
  const { repairs } = await propose(assessment, id, [...parts, told, task], Repairs);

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
export async function proposeInputs(assessment: Assessment, item: Item<'probe'>, project: Project, example: string) {
  const { parts } = await workIn(assessment, project, item.statement);
  const task = `The program is right on ordinary inputs, such as ${JSON.stringify(readable(example).slice(0, 500))}. Give up to ${MOST_INPUTS} short inputs that the assignment allows, and on which this program is likely to go wrong. Each is the whole of its standard input. Reply as {"inputs": ["..."]}.`;
  const { inputs } = await propose(assessment, item.id, [...parts, task], Inputs);
  const ended = (input: string) => (example.endsWith('\n') ? input.replace(/(?<=[^\n])$/, '\n') : input);
  return inputs.slice(0, MOST_INPUTS).map((input) => Buffer.from(ended(input)).toString('latin1'));
}
