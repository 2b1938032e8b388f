import { basename } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import { onceEach } from '../../core/once.js';
import { decodeText, withoutEditorMarks } from '../../documents/decode.js';
import type { CourseFiles } from '../course-files.js';
import type { TextOrFile } from '../fields.js';
import { type Place, RubricProblem } from '../problems.js';
import type { CaseSpec, CasesSpec, Checker, Comparison } from './io.js';
import type { Step } from './io-steps.js';

/** A Buffer is a file from a folder of cases. */
type Content = TextOrFile | Buffer;
type Draft = Omit<CaseSpec, 'stdin' | 'stdout'> & { stdin?: Content; stdout?: Content };

export const CASE_FILE = /^(.+)\.(in|out)$/i;

export function loadIoCases(spec: CasesSpec, place: Place, files: CourseFiles) {
  const casesPlace = [...place, 'cases'];
  const drafts = typeof spec.cases === 'string' ? pairUp(spec, spec.cases, casesPlace, files) : spec.cases;
  // Cases that name one checker share it, so that it is compiled once.
  const checkerAt = onceEach(
    (path: string): Checker => ({
      name: basename(path),
      content: withoutEditorMarks(files.bytes(path, [...place, 'checker'])),
    }),
  );
  return drafts.map((draft: Draft, index) => {
    const named = typeof draft.stdout === 'object' && 'file' in draft.stdout ? draft.stdout.file : undefined;
    const isPaired = typeof spec.cases === 'string' && (draft.stdout || !(spec.checker || spec.outputs));
    /** Where the expected output comes from, if it is a file. */
    const stdoutFile = isPaired ? `${spec.cases}/${draft.name}.out` : named;
    const inherited = {
      ...spec,
      ...draft,
      stdout: files.outputsMayBeMissing && stdoutFile ? undefined : draft.stdout,
      env: (spec.env || draft.env) && { ...spec.env, ...draft.env },
      inputs: { ...spec.inputs, ...draft.inputs },
      outputs: { ...spec.outputs, ...draft.outputs },
    };
    const ioCase = completeCase(inherited, draft.name ?? `case ${index + 1}`, [...casesPlace, index], files);
    return { ...ioCase, stdoutFile, checker: inherited.checker ? checkerAt(inherited.checker) : undefined };
  });
}

function pairUp(spec: CasesSpec, folder: string, place: Place, files: CourseFiles): Draft[] {
  const drafts = new Map<string, Draft>();
  for (const [path, content] of files.folderContents(folder, place)) {
    const [, name, side] = CASE_FILE.exec(path) ?? [];
    if (!name || !side) continue;
    drafts.set(name, { name, weight: 1, ...drafts.get(name), [`std${side.toLowerCase()}`]: content });
  }
  if (drafts.size === 0) throw new RubricProblem(place, `"${folder}" holds no NAME.in and NAME.out files.`);
  const unchecked = [...drafts.values()].find((draft) => !draft.stdout);
  if (unchecked && !spec.checker && !spec.outputs && !files.outputsMayBeMissing) {
    throw new RubricProblem(
      place,
      `"${folder}" has ${unchecked.name}.in but no ${unchecked.name}.out. \`rubricate check --update\` writes it from the solution.`,
    );
  }
  return [...drafts.values()];
}

function completeCase(draft: Draft, name: string, place: Place, files: CourseFiles) {
  const mode = draft.compare ?? 'lines';
  if (draft.tolerance && (mode === 'exact' || mode === 'regex')) {
    throw new RubricProblem(place, `"tolerance" needs "compare: lines" or "compare: tokens".`);
  }

  function read(content: Content, key: string, how = mode): Buffer {
    if (typeof content === 'string') return Buffer.from(content);
    const bytes = Buffer.isBuffer(content) ? content : files.bytes(content.file, [...place, key]);
    return how === 'exact' ? bytes : withoutEditorMarks(bytes);
  }

  function readExpected(content: Content, key: string, how = mode): Buffer {
    const bytes = read(content, key, how);
    if (how !== 'regex') return bytes;
    // The newline that ends a file is the editor's, not the pattern's.
    const pattern = typeof content === 'string' ? content : decodeText(bytes).replace(/\n$/, '');
    try {
      new RegExp(pattern);
    } catch (error) {
      throw new RubricProblem([...place, key], `in "${name}": ${messageOf(error)}.`);
    }
    return Buffer.from(pattern);
  }

  const readAll = (key: 'inputs' | 'outputs', reader: typeof read): Files<Buffer> =>
    new Map(Object.entries(draft[key] ?? {}).map(([path, content]) => [path, reader(content, key)]));

  const comparison: Comparison = { mode, tolerance: draft.tolerance, ignoreCase: draft.ignore_case ?? false };
  const steps = draft.steps?.map(({ expect, send, eof, signal, show = draft.show, compare = mode }): Step => {
    if (send !== undefined) return { kind: 'send', line: send.replace(/\n$/, '') };
    if (signal) return { kind: 'signal', signal };
    if (expect === undefined) return { kind: eof ? 'eof' : 'waits' };
    const text = readExpected(expect, 'steps', compare);
    const tolerance = compare === 'exact' ? undefined : draft.tolerance;
    return { kind: 'expect', text, comparison: { ...comparison, mode: compare, tolerance }, show };
  });

  return {
    name,
    weight: draft.weight,
    args: draft.args ?? [],
    env: draft.env,
    /** In place of `stdin` and `stdout`. */
    steps,
    stdin: read(draft.stdin ?? '', 'stdin'),
    inputs: readAll('inputs', read),
    exit: draft.exit ?? 0,
    stdout: draft.stdout === undefined ? undefined : readExpected(draft.stdout, 'stdout'),
    stderr: draft.stderr === undefined ? undefined : readExpected(draft.stderr, 'stderr'),
    outputs: readAll('outputs', readExpected),
    comparison,
    show: draft.show,
  };
}
