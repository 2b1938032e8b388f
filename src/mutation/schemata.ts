/** Mutant schemata: many mutants compiled into one program, where a number chooses among them at run time. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { GraderFault } from '../core/errors.js';
import { isCSource } from '../core/files.js';
import { INSTALLATION } from '../core/installation.js';
import { onceEach } from '../core/once.js';
import type { Sandbox } from '../sandbox/run.js';
import { plainBuilder } from '../toolchain/builders/plain.js';
import { isError } from '../toolchain/diagnostics.js';
import { LANGUAGES } from '../toolchain/languages/index.js';
import { Project } from '../toolchain/project.js';
import { compileUnit } from '../toolchain/toolchain.js';
import { isAbiFlag } from '../toolchain/unit/runner.js';
import { bytesOf, type Edit, edited, type Mutation } from './edit.js';
import { isUnset, type Outline } from './outline.js';
import { holds, type Site, sitesOf } from './sites.js';
import type { Tests, Trial } from './trial.js';

export interface Mutant {
  /** From 1. The program as it is has the number 0. */
  id: number;
  mutation: Mutation;
  /** The numbers of the sites that it edits. */
  sites: number[];
}

export interface Schemata {
  sandbox: Sandbox;
  siteCount: number;
  /** Those that compile. */
  mutants: Mutant[];
  /** The cases, set to run this program. None, where it does not link. */
  trials: Trial[];
}

const RUNNER_OBJECT = 'rubricate-mutants.o';
const MOST_BUILDS = 4;
const FLAGS = ['-w', '-O0', '-g0', '-fno-sanitize=all', '-fno-diagnostics-show-caret', '-fmax-errors=0', '-L.'];
const PRELUDE = `#ifdef __cplusplus
extern "C" {
#endif
extern int rubricate_mutant; void rubricate_at(int);
#ifdef __cplusplus
}
#endif
`;

/** Each choice is on a line of its own, whose mark tells which mutant an error belongs to. */
const MARK = /\/\*rubricate (mutant|site) (\d+)\*\//;

function choiceAt(site: Site, number: number, original: string, variants: [id: number, text: string][]): string {
  const value = { condition: '!!', value: '', effect: '(void)', statement: '' }[site.kind];
  const lines = variants.map(([id, text]) =>
    site.kind === 'statement'
      ? `/*rubricate mutant ${id}*/ if (rubricate_mutant == ${id}) { ${text} } else`
      : `/*rubricate mutant ${id}*/ rubricate_mutant == ${id} ? ${value}(${text}) :`,
  );
  const choices = `\n${lines.join('\n')}\n/*rubricate site ${number}*/`;
  return site.kind === 'statement'
    ? `{ rubricate_at(${number});${choices} { ${original} } }`
    : `(rubricate_at(${number}),${choices} ${value}(${original}))`;
}

function instrument(outline: Outline, sites: readonly Site[], mutants: readonly Mutant[], broken: Set<number>): string {
  const { file, text, variables } = outline;
  const choices = sites.flatMap((site, number): Edit[] => {
    if (site.file !== file || broken.has(number)) return [];
    const original = text.slice(site.start, site.end);
    const variants = mutants
      .filter((mutant) => mutant.sites.includes(number))
      .map(({ id, mutation }): [number, string] => {
        const edits = mutation.edits.filter((edit) => holds(site, edit));
        return [id, edited(original, edits, site.start)];
      });
    return [{ ...site, text: choiceAt(site, number, original, variants) }];
  });
  // What an unset variable holds would differ from one mutant to the next, and from one machine to the next.
  const zeroes = variables
    .filter(isUnset)
    .map(({ declarator: { endIndex } }) => ({ file, start: endIndex, end: endIndex, text: ' = {0}' }))
    .filter(({ start }) => !sites.some((site) => site.file === file && site.start < start && start < site.end));
  return PRELUDE + edited(text, [...choices, ...zeroes]);
}

const runnerObjects = onceEach((_: Sandbox) => new Map<string, Buffer>());

async function runnerObject(sandbox: Sandbox, flags: readonly string[]): Promise<Buffer> {
  const known = runnerObjects(sandbox).get(flags.join());
  if (known) return known;
  const path = 'run-mutants.c';
  const files = new Map([[path, await fs.readFile(join(INSTALLATION, 'native/schemata', path))]]);
  const { output } = await compileUnit(sandbox, { path, flags, language: LANGUAGES.c }, ['-w'], files);
  if (!output) throw new GraderFault('The program that runs mutants does not compile.');
  runnerObjects(sandbox).set(flags.join(), output);
  return output;
}

/** The same sources and flags as the course's build, without its Makefile, its warnings and its optimiser. */
async function plainBuild(project: Project): Promise<(sources: Map<string, string>) => Project> {
  const { sandbox, program } = project;
  const { units, linkFlags } = await project.recipe();
  const isLibrary = (flag: string) => flag.startsWith('-l');
  const isBuilt = (path: string) =>
    project.builder.buildFile === 'none' || !isCSource(path) || units.some((unit) => unit.path === path);
  const files = [...(await project.sources())].filter(([path]) => isBuilt(path));
  const flags = [...(units[0]?.flags ?? []), ...linkFlags.filter((flag) => /^-(L|pthread|Wl,)/.test(flag))];
  const plain = {
    ...program,
    tool: undefined,
    language: units.some(({ language }) => language === LANGUAGES['c++']) ? ('c++' as const) : program.language,
    flags: [...flags.filter((flag) => flag !== '-Wfatal-errors'), ...FLAGS],
    libs: [`:${RUNNER_OBJECT}`, ...linkFlags.filter(isLibrary).map((flag) => flag.slice(2))],
    provided: new Map([
      ...files.filter(([path]) => !project.own.has(path) || program.provided.has(path)),
      [RUNNER_OBJECT, await runnerObject(sandbox, flags.filter(isAbiFlag))],
    ]),
  };
  return (sources) => {
    const own = [...files.filter(([path]) => !plain.provided.has(path)), ...bytesOf(sources)];
    return new Project(sandbox, plain, new Map(own.filter(([path]) => isBuilt(path))), plainBuilder);
  };
}

/** Those of the mutations that lie wholly within sites. */
export function mutantsAmong(outlines: readonly Outline[], mutations: readonly Mutation[]): Mutant[] {
  const sites = outlines.flatMap(sitesOf);
  return mutations.flatMap((mutation, index) => {
    const own = mutation.edits.map((edit) => sites.findIndex((site) => holds(site, edit)));
    return own.includes(-1) ? [] : { id: index + 1, mutation, sites: own };
  });
}

/** `outlines` take the place of the project's sources. Mutants and sites that do not compile are left out. */
export async function buildSchemata(
  project: Project,
  tests: Tests,
  outlines: readonly Outline[],
  wanted: readonly Mutant[] = [],
): Promise<Schemata | undefined> {
  const sites = outlines.flatMap(sitesOf);
  const projectOf = await plainBuild(project);
  const broken = { mutant: new Set<number>(), site: new Set<number>() };
  for (let builds = 0; builds < MOST_BUILDS; builds += 1) {
    const mutants = wanted.filter(({ id, sites }) => !broken.mutant.has(id) && !sites.some((n) => broken.site.has(n)));
    const sources = new Map(outlines.map((each) => [each.file, instrument(each, sites, mutants, broken.site)]));
    const built = projectOf(sources);
    const errors = (await built.objects('plain')).flatMap(({ diagnostics }) => diagnostics).filter(isError);
    if (errors.length === 0)
      return {
        sandbox: project.sandbox,
        siteCount: sites.length,
        mutants,
        trials: (await tests.trialsOf(built)) ?? [],
      };

    const lines = new Map([...sources].map(([file, text]) => [file, text.split('\n')]));
    const known = broken.mutant.size + broken.site.size;
    for (const { at, via = [] } of errors) {
      const place = [...via.toReversed(), at].find((each) => each && lines.has(each.file));
      const marked = lines.get(place?.file ?? '')?.findLast((text, n) => n < (place?.line ?? 0) && MARK.test(text));
      const [, kind, number] = MARK.exec(marked ?? '') ?? [];
      if (kind) broken[kind as keyof typeof broken].add(Number(number));
    }
    if (broken.mutant.size + broken.site.size === known) break;
  }
  return undefined;
}
