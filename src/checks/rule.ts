import type { Construct, Item } from '../assignment/assignment.js';
import type { Location } from '../core/measurement.js';
import { defines, findLibraryUse } from '../toolchain/analysis/calls.js';
import { findLibraryName } from '../toolchain/analysis/names.js';
import { readStructure, type Structure } from '../toolchain/analysis/structure.js';
import { isTranslatable, type Translation, translate } from '../toolchain/analysis/translation.js';
import type { Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { type Measured, measured } from './measured.js';

export type RuleHeadline = { kind: 'rule-kept' } | { kind: 'rule-broken'; places: number };

export type Breach = { at?: Location } & (
  | { kind: 'forbidden-name' | 'forbidden-header' | 'required-function-missing'; name: string }
  | { kind: 'forbidden-construct' | 'required-construct-missing'; construct: Construct; name?: string }
  | { kind: 'function-too-long'; name: string; lines: number; limit: number }
  | { kind: 'nesting-too-deep'; name: string; depth: number; limit: number }
);

const MOST_KEPT = 6;

export async function checkRule(item: Item<'rule'>, project: Project): Promise<Measured> {
  const translations = await translate(project);
  if (!(await isTranslatable(project))) {
    return notBuilt((await project.executable('plain')).diagnostics, project, 'rule');
  }
  const { forbid_constructs, require_constructs, max_function_lines, max_nesting } = item;
  const asksShape = forbid_constructs.length + require_constructs.length > 0 || max_function_lines || max_nesting;
  const structure = await readStructure(translations.filter(({ language }) => asksShape || language.hasOverloads));
  const found = [...(await namingBreaches(item, translations, structure)), ...structuralBreaches(item, structure)];
  // A header is seen once for each file that includes it.
  const keyOf = ({ at, ...breach }: Breach) => JSON.stringify([at?.file, at?.line, breach]);
  const breaches = [...new Map(found.map((breach) => [keyOf(breach), breach])).values()];
  if (breaches.length === 0) return measured(1, { kind: 'rule-kept' });
  const faults = breaches.slice(0, MOST_KEPT);
  return measured(0, { kind: 'rule-broken', places: breaches.length }, { faults, own: project.own });
}

async function namingBreaches(
  item: Item<'rule'>,
  translations: readonly Translation[],
  { names, functions }: Structure,
): Promise<Breach[]> {
  const breaches: Breach[] = [];
  const libraryUse = (name: string) =>
    findLibraryName(names, name) ?? findLibraryUse(translations, name.replace(/^std::/, ''));
  const isDefined = (name: string) => functions.some((each) => `::${each.name}`.endsWith(`::${name}`));
  for (const name of item.forbid) {
    const use = await libraryUse(name);
    if (use) breaches.push({ kind: 'forbidden-name', name, at: use.at });
  }
  for (const name of item.require) {
    if (!isDefined(name) && !(await libraryUse(name)) && !(await defines(translations, name)))
      breaches.push({ kind: 'required-function-missing', name });
  }
  for (const { header, at } of translations.flatMap(({ includes }) => includes)) {
    // <cstring> is string.h under its C++ name.
    const spellings = [header, header.replace(/^c(\w+)$/, '$1.h'), header.replace(/^(\w+)\.h$/, 'c$1')];
    if (spellings.some((spelling) => item.forbid_headers.includes(spelling)))
      breaches.push({ kind: 'forbidden-header', name: header, at });
  }
  return breaches;
}

function* structuralBreaches(item: Item<'rule'>, { constructs, functions }: Structure): Generator<Breach> {
  const { max_function_lines: mostLines, max_nesting: mostNesting } = item;
  for (const { construct, name, at } of constructs)
    if (item.forbid_constructs.includes(construct)) yield { kind: 'forbidden-construct', construct, name, at };
  for (const construct of item.require_constructs)
    if (!constructs.some((each) => each.construct === construct))
      yield { kind: 'required-construct-missing', construct };
  for (const { name, at, lines, nesting, deepestAt } of functions) {
    if (mostLines && lines > mostLines) yield { kind: 'function-too-long', name, lines, limit: mostLines, at };
    if (mostNesting && nesting > mostNesting)
      yield { kind: 'nesting-too-deep', name, depth: nesting, limit: mostNesting, at: deepestAt };
  }
}
