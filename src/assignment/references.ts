/** What the schema cannot see: whether a rubric's parts agree with each other. */

import { requirementsOf } from './fields.js';
import { kindOf } from './items.js';
import { type Place, type Problem, suggest } from './problems.js';
import type { ItemSpec, Rubric } from './schema.js';

export function* findInconsistencies(rubric: Rubric): Generator<Problem> {
  const specs = rubric.criteria.flatMap((criterion) => criterion.items);
  for (const [index, { name, points, items }] of rubric.criteria.entries()) {
    const place = ['criteria', index];
    if (rubric.criteria.findIndex((other) => other.name === name) < index)
      yield { place: [...place, 'name'], cause: `two criteria are named "${name}".` };
    if (points > 0 && items.every((spec) => spec.weight === 0))
      yield { place, cause: 'every item here has weight 0, so nobody could earn these points.' };
    for (const [position, spec] of items.entries()) {
      const problems = [...checkLinks(spec, specs), ...(kindOf(spec).problems?.(spec, rubric) ?? [])];
      for (const problem of problems) yield { ...problem, place: [...place, 'items', position, ...problem.place] };
    }
  }
  const [embedder, place] = [rubric.textbook?.embedder, ['textbook', 'embedder']];
  if (embedder?.provider === 'compatible' && !embedder.base_url)
    yield { place, cause: 'a compatible embedder needs a "base_url".' };
  if (embedder?.provider === 'local' && embedder.base_url)
    yield { place, cause: '"base_url" needs "provider: openai" or "provider: compatible".' };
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
