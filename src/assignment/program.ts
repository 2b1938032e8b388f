/** The `files` and `build` keys: what is handed in, and how it is built. */
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { BUILD_FILES, type BuildTool, filesOf } from '../core/build-files.js';
import { type Files, isCppFile } from '../core/files.js';
import type { CourseFiles } from './course-files.js';
import { innerPath, list, path, text } from './fields.js';
import { kindOf } from './items.js';
import { type Place, RubricProblem } from './problems.js';
import type { CriterionSpec, Rubric } from './schema.js';

const LANGUAGES = ['c', 'c++'] as const;

const toolKeys = { target: text.optional(), program: innerPath };

export const build = z
  .strictObject({
    language: z.enum(LANGUAGES),
    flags: list(text),
    libs: list(text),
    provide: list(path),
    make: z.strictObject(toolKeys),
    cmake: z.strictObject({ ...toolKeys, options: list(text).optional() }),
  })
  .partial();

/** One program of the upload. Criteria without `files` or `build` of their own share one. */
export interface Program {
  /** Names, which are required, and globs, which are not. */
  files: string[];
  /** The rubric names none, so whatever those files include is taken too. */
  takesIncluded: boolean;
  language: (typeof LANGUAGES)[number];
  flags: string[];
  libs: string[];
  provided: Files<Buffer>;
  /** The folders that each provided file came from and is not laid out in, since a build file may yet want them. */
  providedFrom: ReadonlyMap<string, string[]>;
  tool?: BuildTool;
  /** Some item runs it as a whole. */
  needsMain: boolean;
  hasUnitTests: boolean;
  /** Files of tests that the student writes. They are handed in, but are no part of the program. */
  studentTests: string[];
  /** The solution's path, as the rubric has it. An item that reads it puts it in the zip. */
  solution?: string;
}

const globsOf = (names: string) => names.split(' ').map((name) => `**/${name}`);
const DEFAULT_FILES = {
  c: globsOf('*.c *.h'),
  'c++': globsOf('*.cpp *.cc *.cxx *.h *.hpp *.hh *.hxx *.tpp *.ipp *.tcc *.txx'),
};
const globsFor = (tool: BuildTool) => [
  ...new Set([...DEFAULT_FILES.c, ...DEFAULT_FILES['c++']]),
  ...globsOf(`${filesOf(tool).globs} *.inc *.def *.s *.l *.y *.ld *.sh`),
];

function toolIn(keys: z.output<typeof build> | undefined, place: Place): Program['tool'] {
  const [tool, other] = (Object.keys(BUILD_FILES) as BuildTool['name'][]).flatMap((name) => {
    const written = keys?.[name];
    return written ? { name, ...written, options: ('options' in written && written.options) || [] } : [];
  });
  if (other) throw new RubricProblem([...place, other.name], `choose either "${tool?.name}" or "${other.name}".`);
  return tool;
}

export function loadProgram(
  rubric: Rubric,
  criterion: CriterionSpec,
  place: Place,
  files: CourseFiles,
): Omit<Program, 'needsMain'> {
  const build = { ...rubric.build, ...criterion.build };
  const named = criterion.files ?? rubric.files;
  const language = build.language ?? (named?.some(isCppFile) ? 'c++' : 'c');
  const providePlace = [...(criterion.build?.provide ? place : []), 'build', 'provide'];
  const tool = toolIn(criterion.build, [...place, 'build']) ?? toolIn(rubric.build, ['build']);
  const { laid, from } = tool
    ? files.aroundBuildFile(filesOf(tool), build.provide ?? [], providePlace)
    : { laid: files.sideBySide(build.provide ?? [], providePlace), from: new Map() };
  // Criteria with the same files and build share a program, and so what their items ask of it.
  const items = rubric.criteria
    .filter((other) => isDeepStrictEqual([other.files, other.build], [criterion.files, criterion.build]))
    .flatMap((other) => other.items);
  const studentTests = [...new Set(items.flatMap((item) => kindOf(item).studentTests?.(item) ?? []))];
  return {
    files: named ? [...new Set([...named, ...studentTests])] : tool ? globsFor(tool) : DEFAULT_FILES[language],
    takesIncluded: !named,
    language,
    // "-std=c99 -Wall" written as one entry means two flags.
    flags: (build.flags ?? ['-Wall', '-Wextra']).flatMap((flag) => flag.split(/\s+(?=-)/)),
    libs: (build.libs ?? ['m']).map((library) => library.replace(/^-l/, '')),
    provided: laid,
    providedFrom: from,
    tool,
    hasUnitTests: items
      .map((item) => kindOf(item).traits)
      .some(({ subject, needsMain }) => subject === 'cases' && !needsMain),
    studentTests,
    solution: rubric.solution,
  };
}
