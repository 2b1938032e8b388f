import { dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { UsageError } from '../core/errors.js';
import { type Files, isCFile } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { type Assignment, type Criterion, type Item, itemsOf, type Program } from './assignment.js';
import { CourseFiles } from './course-files.js';
import { definitionsOf } from './definitions.js';
import { type ItemContext, kindOf, loadItem } from './items.js';
import { loadMistakes } from './mistakes.js';
import { PACK_RECORD } from './prepared.js';
import { RubricProblem, validate } from './problems.js';
import { loadProgram } from './program.js';
import { readOverrides } from './read-overrides.js';
import { findInconsistencies } from './references.js';
import { DEFAULT_LIMITS } from './run-settings.js';
import { type ItemSpec, type Rubric, RubricSchema } from './schema.js';
import { readWholeRubric, type WholeRubric } from './whole-rubric.js';

const PackRecord = z.object({
  version: z.literal(1),
  moved: z.record(z.string(), z.string()),
  hash: z.string().optional(),
  /** Some are known only from the solution, which the zip may lack. */
  packages: z.array(z.string()).optional(),
  /** For each item of a practice zip: what its program is like with the items that were left out. */
  programs: z
    .array(z.object({ needsMain: z.boolean(), hasUnitTests: z.boolean(), studentTests: z.array(z.string()) }))
    .optional(),
});
export type PackRecord = z.infer<typeof PackRecord>;

export interface LoadOptions {
  /** For writing them. */
  outputsMayBeMissing?: boolean;
  /** For a rubric that is not the one they were made for. */
  ignoreOverrides?: boolean;
}

/** Rejects with a UsageError that names the file, the line and the cause. */
export async function loadAssignment(rubricPath: string, options: LoadOptions = {}): Promise<Assignment> {
  const bytes = await fs.readFile(rubricPath).catch(() => {
    throw new UsageError(
      `Cannot read the rubric ${rubricPath}. Work in the assignment's folder, or pass --rubric FILE.`,
    );
  });
  return assignmentFrom(rubricPath, bytes, options);
}

export async function assignmentFrom(rubricPath: string, bytes: Buffer, options: LoadOptions): Promise<Assignment> {
  const whole = readWholeRubric(rubricPath, bytes);
  const { data, text, sharedFiles, reject } = whole;
  const { valid: rubric, problems } = validate(RubricSchema, data);
  if (!rubric) throw reject(problems);
  const inconsistencies = [...findInconsistencies(rubric)];
  if (inconsistencies.length > 0) throw reject(inconsistencies);

  const folder = dirname(resolve(rubricPath));
  const recordPath = join(folder, PACK_RECORD);
  const record = (await fs.pathExists(recordPath)) ? PackRecord.parse(await fs.readJson(recordPath)) : undefined;
  const files = new CourseFiles(folder, record?.moved ?? {}, options.outputsMayBeMissing);
  try {
    await files.openDocument(rubric.statement, ['statement']);
    for (const [index, { statement }] of rubric.criteria.entries())
      await files.openDocument(statement, ['criteria', index, 'statement']);
    const criteria = loadCriteria(rubric, files, whole);
    for (const [index, { program }] of itemsOf({ criteria }).entries())
      Object.assign(program, record?.programs?.[index]);
    const isShown = criteria.some(({ items }) => items.some(({ needs }) => needs.solution));
    // A second reader keeps the solution out of `sources`, and so out of the zip.
    const solutionReader = isShown ? files : new CourseFiles(folder, {});
    const solutionPaths = rubric.solution && (isShown || !record) ? [rubric.solution] : [];
    const handedOut = files.sideBySide(rubric.starter, ['starter']);
    const assignment = {
      ...rubric,
      packages: [...rubric.packages, ...(record?.packages ?? [])],
      overrides: options.ignoreOverrides ? [] : await readOverrides(folder, criteria),
      solution: cFiles(solutionReader.sideBySide(solutionPaths, ['solution'])),
      starter: cFiles(handedOut),
      handedOut,
      statementText:
        rubric.statement && (rubric.repair?.model || files.sources.has(rubric.statement))
          ? files.prose(rubric.statement, ['statement'])
          : undefined,
      rubricPath: resolve(rubricPath),
      rubricText: text,
      sharedFiles,
      folder,
      textbookFolder: dirname(whole.fileOf(['textbook', 'sources'])),
      criteria,
      definitions: definitionsOf(data, files.sources),
      hash: hashOf([text, [...files.sources].map(([written, source]) => [written, source.contents])]),
      sources: files.sources,
      solutionPath: rubric.solution && !record ? files.locate(rubric.solution, ['solution']) : undefined,
      packed: record !== undefined,
    };
    return { ...assignment, mistakes: loadMistakes(rubric, assignment) };
  } catch (error) {
    throw error instanceof RubricProblem ? reject([error]) : error;
  }
}

function cFiles(files: Files<Buffer>): Files<string> {
  return new Map([...files].filter(([path]) => isCFile(path)).map(([path, content]) => [path, content.toString()]));
}

function loadCriteria(rubric: Rubric, files: CourseFiles, whole: WholeRubric): Criterion[] {
  const programs = new Map<string, Program>();
  const entries = new Map<string, [ItemSpec, ItemContext]>();
  const find = onceEach((id: string): Item => loadItem(...(entries.get(id) as [ItemSpec, ItemContext])));

  rubric.criteria.forEach((criterion, index) => {
    const place = ['criteria', index];
    const loaded = loadProgram(rubric, criterion, place, files);
    // Criteria that describe the same program share it, so that it is built once.
    const identity = hashOf(loaded);
    const program = programs.get(identity) ?? { ...loaded, needsMain: false };
    program.needsMain ||= criterion.items.some((spec) => kindOf(spec).traits.needsMain);
    programs.set(identity, program);
    const statementPath = criterion.statement ?? rubric.statement;
    const statement = statementPath && files.prose(statementPath, [...(criterion.statement ? place : []), 'statement']);
    criterion.items.forEach((spec, position) => {
      const allow = ('allow' in spec && spec.allow) || rubric.allow;
      const limits = { ...DEFAULT_LIMITS, ...rubric.limits, ...(allow && { allow }) };
      const itemPlace = [...place, 'items', position];
      const inherited = whole.sharedAt(itemPlace);
      const shared = inherited && { ...inherited, criterion: criterion.name };
      entries.set(spec.id, [
        spec,
        { place: itemPlace, files, program, statement, limits, shared, starter: rubric.starter, find },
      ]);
    });
  });
  return rubric.criteria.map(({ name, points, type, items }) => ({
    name,
    points,
    type,
    items: items.map(({ id }) => find(id)),
  }));
}
