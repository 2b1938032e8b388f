import type { Construct, Item } from '../assignment/assignment.js';
import { type Graded, prose } from '../core/finding.js';
import { plural } from '../core/text.js';
import { defines, findLibraryUse } from '../toolchain/analysis/calls.js';
import { findLibraryName } from '../toolchain/analysis/names.js';
import { readStructure, type Structure } from '../toolchain/analysis/structure.js';
import { isTranslatable, type Translation, translate } from '../toolchain/analysis/translation.js';
import { type Location, quoteSource } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { verdict } from './tally.js';

interface Breach {
  what: string;
  at?: Location;
}

const MOST_SHOWN = 6;
const CONSTRUCT_NAMES: Record<Construct, string> = {
  goto: 'goto',
  globals: 'a global variable',
  recursion: 'recursion',
  loops: 'a loop',
};

export async function checkRule(item: Item<'rule'>, project: Project): Promise<Graded> {
  const translations = await translate(project);
  if (!(await isTranslatable(project))) {
    return notBuilt((await project.executable('plain')).diagnostics, project, 'this rule could not be checked');
  }
  const { forbid_constructs, require_constructs, max_function_lines, max_nesting } = item;
  const asksShape = forbid_constructs.length + require_constructs.length > 0 || max_function_lines || max_nesting;
  const structure = await readStructure(translations.filter(({ language }) => asksShape || language.hasOverloads));
  const found = [...namingBreaches(item, translations, structure), ...structuralBreaches(item, structure)];
  const sentence = ({ what, at }: Breach) => `${at ? `${at.file}:${at.line}: ` : ''}${what}.`;
  // A header is seen once for each file that includes it.
  const breaches = [...new Map(found.map((breach) => [sentence(breach), breach])).values()];
  if (breaches.length === 0)
    return { ...verdict(true, 'Your code follows this rule.'), facts: 'Your code keeps to this rule.' };

  const shown = breaches.slice(0, MOST_SHOWN);
  const details = shown.flatMap((breach) => [prose(sentence(breach)), ...quoteSource(breach.at, project.own)]);
  const headline = `Your code breaks this rule in ${plural(breaches.length, 'place')}.`;
  return { ...verdict(false, headline, details), facts: [headline, ...shown.map(sentence)].join('\n') };
}

function* namingBreaches(
  item: Item<'rule'>,
  translations: readonly Translation[],
  { names, functions }: Structure,
): Generator<Breach> {
  const libraryUse = (name: string) =>
    findLibraryName(names, name) ?? findLibraryUse(translations, name.replace(/^std::/, ''));
  const isDefined = (name: string) => functions.some((each) => `::${each.name}`.endsWith(`::${name}`));
  for (const name of item.forbid) {
    const use = libraryUse(name);
    if (use) yield { what: `${name} may not be used in this assignment`, at: use.at };
  }
  for (const name of item.require) {
    if (!libraryUse(name) && !defines(translations, name) && !isDefined(name)) {
      yield { what: `This assignment requires the function ${name}, which your code neither calls nor defines` };
    }
  }
  for (const { header, at } of translations.flatMap(({ includes }) => includes)) {
    // <cstring> is string.h under its C++ name.
    const spellings = [header, header.replace(/^c(\w+)$/, '$1.h'), header.replace(/^(\w+)\.h$/, 'c$1')];
    if (spellings.some((spelling) => item.forbid_headers.includes(spelling)))
      yield { what: `${header} may not be included in this assignment`, at };
  }
}

function structuralBreaches(item: Item<'rule'>, { constructs, functions }: Structure): Breach[] {
  const {
    forbid_constructs: forbidden,
    require_constructs: required,
    max_function_lines: mostLines,
    max_nesting: mostNesting,
  } = item;
  const breaches: Breach[] = [];
  for (const { construct, name, at } of constructs) {
    if (forbidden.includes(construct))
      breaches.push({ what: `${CONSTRUCT_NAMES[construct]}${name ? ` (${name})` : ''} is not allowed here`, at });
  }
  for (const wanted of required) {
    if (!constructs.some(({ construct }) => construct === wanted)) {
      breaches.push({ what: `This assignment requires ${CONSTRUCT_NAMES[wanted]}, and your code has none` });
    }
  }
  for (const { name, at, lines, nesting, deepestAt } of functions) {
    if (mostLines && lines > mostLines)
      breaches.push({ what: `${name} has ${lines} lines of code, and the limit is ${mostLines}`, at });
    if (mostNesting && nesting > mostNesting) {
      breaches.push({
        what: `${name} nests loops and conditions ${nesting} deep, and the limit is ${mostNesting}`,
        at: deepestAt,
      });
    }
  }
  return breaches;
}
