/** What the schema cannot see: whether a rubric's parts agree with each other. */

import { requirementsOf } from './fields.js';
import { kindOf } from './items.js';
import { type Place, type Problem, suggest } from './problems.js';
import type { ItemSpec, Rubric } from './schema.js';

export function findInconsistencies(rubric: Rubric): Problem[] {
  const specs = rubric.criteria.flatMap((criterion) => criterion.items);
  const problems: Problem[] = [];
  rubric.criteria.forEach((criterion, index) => {
    const place = ['criteria', index];
    if (rubric.criteria.findIndex(({ name }) => name === criterion.name) < index) {
      problems.push({ place: [...place, 'name'], cause: `two criteria are named "${criterion.name}".` });
    }
    if (criterion.points > 0 && criterion.items.every((spec) => spec.weight === 0)) {
      problems.push({ place, cause: 'every item here has weight 0, so nobody could earn these points.' });
    }
    criterion.items.forEach((spec, position) => {
      for (const { place: inner, cause } of [
        ...checkLinks(spec, specs),
        ...(kindOf(spec).problems?.(spec, rubric) ?? []),
      ]) {
        problems.push({ place: [...place, 'items', position, ...inner], cause });
      }
    });
  });
  const embedder = rubric.textbook?.embedder;
  if (embedder?.provider === 'compatible' && !embedder.base_url) {
    problems.push({ place: ['textbook', 'embedder'], cause: 'a compatible embedder needs a "base_url".' });
  }
  if (embedder?.provider === 'local' && embedder.base_url) {
    problems.push({
      place: ['textbook', 'embedder'],
      cause: '"base_url" needs "provider: openai" or "provider: compatible".',
    });
  }
  return problems;
}

function* checkLinks(spec: ItemSpec, specs: readonly ItemSpec[]): Generator<Problem> {
  const find = (id: string) => specs.find((other) => other.id === id);
  if (find(spec.id) !== spec) yield { place: ['id'], cause: `two items have the id "${spec.id}".` };

  const links: [Place, string][] = requirementsOf(spec).map(({ id }, index) => [['requires', index], id]);
  for (const [index, id] of kindOf(spec).reruns?.(spec).entries() ?? []) links.push([['of', index], id]);
  for (const [place, id] of links) {
    const target = find(id);
    if (!target) {
      const others = specs.filter((other) => other !== spec).map((other) => other.id);
      yield { place, cause: `no item has the id "${id}".${suggest(id, others)}` };
    } else if (place[0] === 'of' && kindOf(target).traits.subject !== 'cases') {
      yield { place, cause: `"of" takes io and unit items, and "${id}" is a ${target.kind} item.` };
    } else if (kindOf(target).traits.gradedBy !== 'runs') {
      yield { place, cause: `"requires" takes only items that need no model, and "${id}" is a ${target.kind} item.` };
    } else if (spec.visibility === 'visible' && target.visibility !== 'visible') {
      yield { place, cause: `the visible item "${spec.id}" would give away the result of the hidden item "${id}".` };
    }
  }

  // A Set's iterator also visits what is added on the way.
  const reached = new Set(requirementsOf(spec).map(({ id }) => find(id)));
  for (const other of reached) for (const { id } of other ? requirementsOf(other) : []) reached.add(find(id));
  if (reached.has(spec)) yield { place: ['requires'], cause: `"${spec.id}" ends up requiring itself.` };
}
