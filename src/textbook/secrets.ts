/** Passages reach the model and, through its feedback, students. So the index must hold nothing that is hidden. */
import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { glob } from 'tinyglobby';
import { type Assignment, isJudged, itemsOf, programsOf, type Source } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import { sha256 } from '../core/hash.js';
import { decodeText } from '../documents/decode.js';
import type { SourceFile } from './sources.js';

/** Shorter files can be equal by chance. */
const LEAST_COPY_BYTES = 100;

async function readSolution({ solutionPath: path }: Assignment): Promise<Source | undefined> {
  if (!path) return undefined;
  const names = (await fs.stat(path)).isDirectory() ? (await glob('**', { cwd: path })).sort() : [''];
  return { path, contents: new Map(names.map((name) => [name, fs.readFileSync(join(path, name))])) };
}

/** Tells the statements, the starter and the provided files, which students have anyway. */
function handoutTest(assignment: Assignment): (path: string, content: Buffer) => boolean {
  const items = itemsOf(assignment);
  const statements = items.filter(isJudged).map((item) => item.statement);
  const provided = programsOf(assignment).flatMap((program) => [...program.provided.values()].map(decodeText));
  const handouts = new Set([...statements, ...provided, ...assignment.starter.values()]);
  const statementPath = 'statement' in assignment && assignment.sources.get(`${assignment.statement}`)?.path;
  return (path, content) => path === statementPath || handouts.has(decodeText(content));
}

/** `others` lie among the sources and would not be read; a secret there still shows that the sources are too wide. */
export async function refuseSecrets(assignment: Assignment, files: SourceFile[], others: string[]): Promise<void> {
  const isHandout = handoutTest(assignment);
  const byPath = new Map<string, string>();
  const byHash = new Map<string, string>();
  const hide = async ({ path: root, contents }: Source, role: string) => {
    for (const [inner, content] of contents) {
      const path = join(root, inner);
      if (isHandout(path, content)) continue;
      byPath.set(await fs.realpath(path), role);
      if (content.length >= LEAST_COPY_BYTES) byHash.set(sha256(content), `a copy of ${role}`);
    }
  };
  for (const [written, source] of assignment.sources)
    await hide(source, `the tests, examples or answers ("${written}")`);
  const solution = await readSolution(assignment);
  if (solution) await hide(solution, 'the solution');

  const rubrics = [assignment.rubricPath, ...assignment.sharedFiles].map((path) => fs.realpathSync(path));
  for (const { name, hash } of [...files, ...others.map((name) => ({ name, hash: undefined }))]) {
    const path = await fs.realpath(join(assignment.textbookFolder, name));
    const isSetting = hash && (rubrics.includes(path) || basename(path) === '.env');
    const role = isSetting ? "the grader's settings" : (byPath.get(path) ?? (hash && byHash.get(hash)));
    if (role) {
      throw new UsageError(
        `textbook.sources takes in ${name}, which is part of ${role}. What is indexed can reach students, so move ` +
          'the file, or name only the course material.',
      );
    }
  }
}
