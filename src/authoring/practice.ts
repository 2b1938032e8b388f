/**
 * The assignment as students may have it. Its rubric is written anew from the lists below, and its files are those
 * that this rubric names. So a new key or a new kind of item stays out until it is listed here.
 */
import { stringify } from 'yaml';
import { type Assignment, type Item, isVisible, itemsOf, type Kind, type Source } from '../assignment/assignment.js';
import type { IoCase } from '../assignment/kinds/io.js';
import { CASE_FILE } from '../assignment/kinds/io-cases.js';
import { isMap } from '../assignment/merge.js';
import { pathsIn } from '../assignment/paths.js';
import type { Place } from '../assignment/problems.js';
import { parseYaml } from '../assignment/rubric-file.js';
import { score, toCents } from '../policy/score.js';
import { type NamedFile, secrecyTest } from './practice-secrets.js';

const RUBRIC_KEYS = ['version', 'title', 'files', 'packages', 'build', 'limits', 'allow'];
const FEEDBACK_KEYS = ['listing', 'values'];
const CRITERION_KEYS = ['name', 'type', 'files', 'build'];
const EVERY_ITEM = 'id kind title hint requires limits allow';
const ITEM_KEYS: { [Each in Kind]?: string } = {
  compile: 'warnings',
  io: 'cases args exit env compare tolerance ignore_case stderr inputs outputs checker',
  unit: 'tests support framework env only except weights',
  memory: 'of tool',
  script: 'run support env report report_file only except weights score full_marks',
  rule: 'forbid require forbid_headers forbid_constructs require_constructs max_function_lines max_nesting',
  lint: 'tool config per_finding',
};

type Keys = Record<string, unknown>;
type WrittenRubric = Keys & { criteria: (Keys & { items: Keys[] })[] };

export interface Practice {
  /** With only those items, and only their files. */
  assignment: Assignment;
  /** By item, why it is not there. */
  leftOut: Map<string, string>;
}

const pick = (from: unknown, keys: readonly string[]): Keys =>
  Object.fromEntries(Object.entries(isMap(from) ? from : {}).filter(([key]) => keys.includes(key)));
const keysOf = ({ kind }: Item) => `${EVERY_ITEM} ${ITEM_KEYS[kind]}`.split(' ');
const isUnder = (place: Place, start: Place) => start.every((step, index) => place[index] === step);

const concealsOutput = ({ show, steps = [] }: IoCase) =>
  show !== undefined || steps.some((step) => step.kind === 'expect' && step.show !== undefined);

function whyNotListed(item: Item): string | undefined {
  if (!isVisible(item)) return 'it is hidden';
  if (item.gradedBy !== 'runs') return `it needs ${item.gradedBy === 'model' ? 'a model' : 'staff'}`;
  if (!ITEM_KEYS[item.kind]) return 'it needs the solution';
  if ('cases' in item && item.cases.some(concealsOutput))
    return '"show" conceals an expected output, which students could read in the zip';
  const mayHideTests = 'report' in item && item.report?.format === 'gradescope';
  return mayHideTests ? 'a report in the "gradescope" format can have hidden tests' : undefined;
}

export function practiceOf(assignment: Assignment): Practice {
  const rubric = parseYaml(assignment.rubricPath, Buffer.from(assignment.rubricText)).data as WrittenRubric;
  const paths = pathsIn(rubric);
  const leftOut = new Map<string, string>();
  const named = new Map<Item, typeof paths>();
  for (const [index, { items }] of assignment.criteria.entries()) {
    const hasOwnProvide = 'provide' in pick(rubric.criteria[index]?.build, ['provide']);
    for (const [position, item] of items.entries()) {
      const places = [
        ...keysOf(item).map((key) => ['criteria', index, 'items', position, key]),
        [...(hasOwnProvide ? ['criteria', index] : []), 'build', 'provide'],
        ...(item.inherits.includes('starter') ? [['starter']] : []),
      ];
      const why = whyNotListed(item);
      if (why) leftOut.set(item.id, why);
      else
        named.set(
          item,
          paths.filter(({ place }) => places.some((start) => isUnder(place, start))),
        );
    }
  }

  const listed = new Set([...named.values()].flat());
  const whySecret = secrecyTest(
    assignment,
    paths.filter((path) => !listed.has(path)),
  );
  const filesOf = (item: Item): NamedFile[] =>
    (named.get(item) ?? []).flatMap((path) =>
      [...(assignment.sources.get(path.written) as Source).contents]
        // Notes and generators often lie among the cases.
        .filter(([inner]) => path.place.at(-1) !== 'cases' || CASE_FILE.test(inner))
        .map(([inner, content]) => ({ ...path, inner, content })),
    );
  for (const item of named.keys()) {
    const why = filesOf(item).map(whySecret).find(Boolean);
    if (why) leftOut.set(item.id, why);
  }
  // A Map's iterator also visits what is added on the way.
  for (const gone of leftOut.keys()) {
    for (const item of named.keys()) {
      const grounds = [...item.requires, ...('workloads' in item ? item.workloads : [])];
      if (!leftOut.has(item.id) && grounds.some(({ id }) => id === gone)) leftOut.set(item.id, `it needs "${gone}"`);
    }
  }

  const isKept = ({ id }: Item) => !leftOut.has(id);
  const criteria = assignment.criteria
    .map((criterion) => ({ ...criterion, items: criterion.items.filter(isKept) }))
    .filter(({ items }) => items.length > 0);
  const sources = sourcesOf(assignment, itemsOf({ criteria }).flatMap(filesOf));
  const rubricText = stringify(rewritten(assignment, rubric, isKept), { lineWidth: 0, aliasDuplicateObjects: false });
  return {
    assignment: { ...assignment, criteria, sources, rubricText, repair: undefined, solutionPath: undefined },
    leftOut,
  };
}

/** Each item is worth what it is on Gradescope. */
function rewritten(assignment: Assignment, rubric: WrittenRubric, isKept: (item: Item) => boolean): Keys {
  const criteria = score(assignment.criteria).criteria.flatMap((scored, index) => {
    const written = rubric.criteria[index];
    const items = scored.items.flatMap(({ item, worth }, position) =>
      isKept(item) ? { ...pick(written?.items[position], keysOf(item)), weight: worth } : [],
    );
    const points = toCents(items.reduce((sum, { weight }) => sum + weight, 0));
    return items.length > 0 ? { ...pick(written, CRITERION_KEYS), points, items } : [];
  });
  const hasStarter = itemsOf(assignment).some((item) => isKept(item) && item.inherits.includes('starter'));
  const top = pick(rubric, [...RUBRIC_KEYS, ...(hasStarter ? ['starter'] : [])]);
  return { ...top, feedback: pick(assignment.feedback, FEEDBACK_KEYS), criteria };
}

function sourcesOf({ sources }: Assignment, files: readonly NamedFile[]): Map<string, Source> {
  const kept = new Map<string, Source & { contents: Map<string, Buffer> }>();
  for (const { written, inner, content } of files) {
    const source = kept.get(written) ?? { path: (sources.get(written) as Source).path, contents: new Map() };
    source.contents.set(inner, content);
    kept.set(written, source);
  }
  return kept;
}
