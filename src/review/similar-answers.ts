/** Found on request, since it reads the whole class's work. */
import { itemsOf } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import type { Replies } from '../report/class/review-api.js';
import { similarGroups } from '../report/class/similar.js';
import { termsOf } from '../report/class/sources.js';
import type { Session } from './session.js';

export async function similarAnswers(session: Session, id: string): Promise<Replies['similar']> {
  const item = itemsOf(session.assignment).find((each) => each.id === id);
  if (!item) throw new UsageError(`The rubric has no item "${id}".`);
  const answers = new Map<string, string[]>();
  for (const { name, items } of session.students) {
    const work = items.find((each) => each.id === id)?.identical;
    if (work && !answers.has(work)) answers.set(work, termsOf(item, await session.student(name)));
  }
  return { groups: similarGroups(answers) };
}
