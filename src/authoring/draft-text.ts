/** What both ways of drafting share: the request, the items' ids, and the rubric as text. */
import { Document, isMap, isSeq } from 'yaml';
import type * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { askForProposal, proposalIn } from '../judge/proposal.js';
import type { Question } from '../judge/question.js';
import type { Services } from '../pipeline/assessment.js';

/** A part of the material that has no text is left out. */
export async function propose<Shape extends z.ZodType>(
  assignment: Assignment,
  {
    parts,
    ...prompt
  }: Pick<Question, 'system' | 'task' | 'moreTokens'> & { parts: Record<string, string | undefined> },
  shape: Shape,
  services: Services,
): Promise<z.output<Shape>> {
  const code = [...assignment.solution].map(([path, source]) => `File ${path}\n${source}`).join('\n\n');
  const material = Object.entries({ ...parts, 'The solution': code }).flatMap(([title, text]) =>
    text ? `# ${title}\n${text}` : [],
  );
  const asker = { ...services, maxAttempts: assignment.model.max_attempts };
  return proposalIn(await askForProposal({ id: 'draft', subject: material, material, ...prompt }, shape, asker), shape);
}

export function freshId(title: string, isTaken: (id: string) => boolean): string {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? ['item'];
  const stem = words.slice(0, 3).join('-');
  let id = stem;
  for (let number = 2; isTaken(id); number += 1) id = `${stem}-${number}`;
  return id;
}

const asComment = (lines: readonly string[]) =>
  lines.map((line) => ` ${line.replace(/(?<=\S)[\s\p{Cc}]+|\p{Cc}/gu, ' ')}`).join('\n');

/** `preface` stands above it all, and each of the `notes` above the item with that id. */
export function rubricText(rubric: { criteria: object[] }, preface: string[], notes: ReadonlyMap<string, string>) {
  const document = new Document(rubric, { aliasDuplicateObjects: false });
  document.commentBefore = asComment(preface);
  for (const index of rubric.criteria.keys()) {
    const items = document.getIn(['criteria', index, 'items']);
    for (const item of isSeq(items) ? items.items.filter(isMap) : []) {
      const note = notes.get(`${item.get('id')}`);
      if (note) item.commentBefore = asComment([note]);
    }
  }
  return document.toString({ lineWidth: 120 });
}
