import type { Construct, Item } from '../assignment/assignment.js';
import { isCSource } from '../core/files.js';
import { type Graded, prose } from '../core/finding.js';
import { plural } from '../core/text.js';
import { defines, findLibraryUse } from '../toolchain/analysis/calls.js';
import { readStructure } from '../toolchain/analysis/structure.js';
import { type Translation, translate } from '../toolchain/analysis/translation.js';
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
  if (translations.length < Math.max(1, [...project.own.keys()].filter(isCSource).length)) {
    return notBuilt((await project.executable('plain')).diagnostics, project, 'this rule could not be checked');
  }
  const found = [...namingBreaches(item, translations), ...(await structuralBreaches(item, translations))];
  const sentence = ({ what, at }: Breach) => `${at ? `${at.file}:${at.line}: ` : ''}${what}.`;
  // A header is seen once for each file that includes it.
  const breaches = [...new Map(found.map((breach) => [sentence(breach), breach])).values()];
  if (breaches.length === 0) return verdict(true, 'Your code keeps to this rule.');

  const shown = breaches.slice(0, MOST_SHOWN);
  const details = shown.flatMap((breach) => [prose(sentence(breach)), ...quoteSource(breach.at, project.own)]);
  const headline = `Your code breaks this rule in ${plural(breaches.length, 'place')}.`;
  return { ...verdict(false, headline, details), facts: [headline, ...shown.map(sentence)].join('\n') };
}

function* namingBreaches(item: Item<'rule'>, translations: readonly Translation[]): Generator<Breach> {
  for (const name of item.forbid) {
    const use = findLibraryUse(translations, name);
    if (use) yield { what: `${name} may not be used in this assignment`, at: use.at };
  }
  for (const name of item.require) {
    if (!findLibraryUse(translations, name) && !defines(translations, name)) {
      yield { what: `This assignment requires the function ${name}, which your code neither calls nor defines` };
    }
  }
  for (const { header, at } of translations.flatMap(({ includes }) => includes)) {
    if (item.forbid_headers.includes(header)) yield { what: `${header} may not be included in this assignment`, at };
  }
}

async function structuralBreaches(item: Item<'rule'>, translations: readonly Translation[]): Promise<Breach[]> {
  const {
    forbid_constructs: forbidden,
    require_constructs: required,
    max_function_lines: mostLines,
    max_nesting: mostNesting,
  } = item;
  if (forbidden.length + required.length === 0 && !mostLines && !mostNesting) return [];
  const { constructs, functions } = await readStructure(translations);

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
