/** Runs clang-tidy on each file as the build compiles it, and keeps what it finds in the student's own. */
import { posix } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import type { Linter } from '../../assignment/kinds/lint.js';
import { blank, dropDirectives, editSource } from '../../core/c-text.js';
import { GraderFault } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import { onceEach } from '../../core/once.js';
import { exitedWith, type Sandbox } from '../../sandbox/run.js';
import { unitsToRead } from '../analysis/translation.js';
import { ownPath } from '../diagnostics.js';
import type { Project } from '../project.js';
import type { Unit } from '../toolchain.js';
import { eased, isSideEffect, type Reading } from './gcc-habits.js';
import { failure, Lines, type LintFinding, NotParsed, runLinter } from './linter.js';

const REPORT = '.findings.yaml';
const CONFIG = '--config-file=.clang-tidy';
const ARGUMENTS = [CONFIG, '--quiet', '--warnings-as-errors=-*', `--export-fixes=${REPORT}`];

/** The build's flags that say what the code means, and its warnings, which a configuration may ask to see. */
const UNDERSTOOD =
  /^-([DUI]|include|imacros|isystem|iquote|idirafter|std=|ansi$|pthread$|fopenmp$|m32$|pedantic$|W(?!error|fatal|[lap],))/;
const TAKES_VALUE = /^-([DUI]|include|imacros|isystem|iquote|idirafter)$/;
/** gcc only warns of these, and some releases of clang stop at them. */
const LENIENT = [
  '-Wno-unknown-warning-option',
  '-Wno-error=implicit-function-declaration',
  '-Wno-error=implicit-int',
  '-Wno-error=int-conversion',
  '-Wno-error=incompatible-function-pointer-types',
  '-Wno-error=return-type',
  '-Wno-error=return-mismatch',
  '-Wno-error=c++11-narrowing',
  '-Wno-error=register',
  '-Wno-error=non-pod-varargs',
  '-Wno-error=reserved-user-defined-literal',
];
/** One error can hide the next. */
const MOST_READINGS = 4;

const Report = z.object({
  Diagnostics: z.array(
    z.object({
      DiagnosticName: z.string(),
      DiagnosticMessage: z.object({ Message: z.string(), FilePath: z.string(), FileOffset: z.coerce.number() }),
    }),
  ),
});

const isSilencer = (directive: string) => /^(\d|pragma\s+(GCC|clang)\s+(system_header|diagnostic))/.test(directive);

/** Takes away what would silence the tool, or show it other code than gcc sees. Each line keeps its number. */
function withoutSilencers(source: string): string {
  const plain = source
    .replaceAll('NOLINT', 'NOLYNT')
    .replace(/\b__(clang|llvm)(?=_)/g, (name) => name.toUpperCase())
    .replace(/\b_Pragma\s*\(\s*"\s*(GCC|clang)\s+(system_header|diagnostic)(\\.|[^"\\])*"\s*\)/g, blank)
    .replace(/\[\[\s*(clang|gsl)::suppress\b[^\]]*\]\]|__attribute__\s*\(\(\s*suppress\s*\)\)/g, blank);
  // That drops the comments too, which some checks read, so it is done only where it is needed.
  const dropped = dropDirectives(plain, isSilencer);
  return dropped === dropDirectives(plain, () => false) ? plain : dropped;
}

export async function findTidyFaults(linter: Linter, project: Project): Promise<LintFinding[]> {
  const { own } = project;
  const files = new Map(
    [...(await project.sources())].map(([path, content]) => [
      path,
      own.has(path) ? editSource(content, withoutSilencers) : content,
    ]),
  );
  const units = await unitsToRead(project);
  const outcomes = await Promise.all(units.map(({ unit }) => tidy(project, linter, unit, files)));
  // A file that the program can do without need not compile.
  const [error] = outcomes.flatMap(({ error }, index) => (units[index]?.isSpare ? [] : (error ?? [])));
  const parsed = outcomes.filter(({ error }) => !error);
  if (error || parsed.length === 0) throw new NotParsed(error ?? outcomes[0]?.error ?? 'There is no code to read.');
  // A header is seen once for each file that includes it.
  const found = parsed.flatMap(({ findings }) => findings).filter(({ at }) => own.has(at.file));
  return [...new Map(found.map((finding) => [JSON.stringify(finding), finding])).values()];
}

/** The tool says nothing of a header in a system folder, and a student's Makefile could call their own that. */
const withoutSystemFolder = (flag: string) => flag.replace(/^-(isystem|idirafter)(?=[^/])/, '-I');

async function tidy(project: Project, linter: Linter, { path, flags, language }: Unit, files: Files<Buffer>) {
  const understood = flags.filter((flag, index) => UNDERSTOOD.test(flag) || TAKES_VALUE.test(flags[index - 1] ?? ''));
  const kind = /\.h\w*$/.test(path) ? `${language.kind}-header` : language.kind;
  const compiling = [
    ...language.baseline(0, flags),
    ...understood.filter(language.takes).map(withoutSystemFolder),
    ...LENIENT,
    '-ferror-limit=0',
    '-x',
    kind,
  ];
  let reading: Reading = { files, flags: compiling };
  for (let count = 1; ; count += 1) {
    const outcome = await read(project, linter, path, reading);
    const next = language.kind === 'c' && count < MOST_READINGS && eased(reading, outcome.errors);
    if (!next) return outcome;
    reading = next;
  }
}

async function read({ sandbox, own }: Project, linter: Linter, path: string, reading: Reading) {
  const { files, flags } = reading;
  // A large header of the course's would otherwise fill the report.
  const names = [...own.keys()].map((each) => posix.basename(each).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const args = [...ARGUMENTS, `--header-filter=(^|/)(${names.join('|')})$`, `./${path}`, '--', ...flags];
  const run = await runLinter(sandbox, linter, args, files, [REPORT]);
  // It writes no report where it has nothing to say.
  const report = run.files.get(REPORT);
  const reported =
    report && run.ending.kind === 'exit' ? Report.parse(parse(String(report), { schema: 'failsafe' })) : undefined;
  const linesOf = onceEach((file: string) => new Lines(files.get(file) ?? Buffer.alloc(0)));
  const fileOf = (path: string) => path && ownPath(posix.normalize(path));
  const diagnostics = reported?.Diagnostics ?? [];
  const errors = diagnostics.flatMap(({ DiagnosticName: check, DiagnosticMessage: said }) =>
    check === 'clang-diagnostic-error'
      ? { file: fileOf(said.FilePath), offset: said.FileOffset, message: said.Message }
      : [],
  );
  const findings = diagnostics.map(({ DiagnosticName: check, DiagnosticMessage: said }) => {
    const file = fileOf(said.FilePath);
    const line = linesOf(file).at(said.FileOffset);
    const column = said.FileOffset - linesOf(file).startOf(line) + 1;
    return { kind: 'lint', at: { file, line }, column, check, message: said.Message } as const;
  });

  const misread = findings.find(({ check }) => check === 'clang-tidy-config');
  if (misread) throw new GraderFault(`clang-tidy cannot use the item's "config": ${misread.message}`);
  const stop = findings.find(({ check }) => check === 'clang-diagnostic-error');
  if (!stop && !exitedWith(run, 0)) throw failure(linter, run);
  const place = stop && files.has(stop.at.file) ? `${stop.at.file}:${stop.at.line}` : path;
  return {
    findings: findings.filter(({ message }) => !isSideEffect(reading, message)),
    errors,
    error: stop && `clang-tidy cannot parse ${place}, though gcc can: ${stop.message}`,
  };
}

/** The entries of `Checks` that match none of this release's, which the tool would pass over in silence. */
export async function unknownChecks(sandbox: Sandbox, linter: Linter): Promise<string[]> {
  const questions = [['--dump-config'], ['--list-checks', '--checks=*'], ['--list-checks', '--checks=-*,none\nmisc-*']];
  const [dumped, listed, onTwoLines] = await Promise.all(
    questions.map((args) => runLinter(sandbox, linter, [CONFIG, ...args])),
  );
  // Only later releases take a line's end for a comma.
  const separator = String(onTwoLines?.stdout).includes('misc-') ? /[,\n]/ : ',';
  const known = String(listed?.stdout).split(/\s+/);
  const matches = (glob: string) => {
    const pattern = new RegExp(`^${glob.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`);
    return known.some((name) => pattern.test(name));
  };
  const entries = String(parse(String(dumped?.stdout), { schema: 'failsafe' })?.Checks ?? '').split(separator);
  return entries
    .map((entry) => entry.trim())
    .filter((glob) => /[^-\s]\s/.test(glob) || (!/^($|-|clang-diagnostic-)/.test(glob) && !matches(glob)));
}
