import type { Suite } from '../../assignment/assignment.js';
import { type Files, isCSource } from '../../core/files.js';
import { onceEach } from '../../core/once.js';
import { type Diagnostic, isError } from '../diagnostics.js';
import { findIncluded, quotedIncludes } from '../includes.js';
import type { Project } from '../project.js';
import { type Compiled, link, type Variant } from '../toolchain.js';
import { HARNESS } from './harness.js';
import { Quarantine } from './quarantine.js';

export interface SuiteBuild extends Compiled {
  /** Why each stubbed function could not be built. */
  reasons: readonly Diagnostic[];
}

/** Each round sets aside all that the last one found, so few are needed. */
const MOST_ROUNDS = 8;
/** Where the course makes warnings fatal, these still are: they mean that a test and a function disagree. */
const MISMATCHES = ['implicit-function-declaration', 'incompatible-pointer-types', 'int-conversion'];
const IDENTIFIER = /^[A-Za-z_]\w*$/;

export async function buildSuite(
  project: Project,
  suite: Suite,
  files: Files<Buffer>,
  variant: Variant,
): Promise<SuiteBuild> {
  const included = quotedIncludes(suite.source).map((name) => findIncluded(name, [...files.keys()]));
  const flags = testFlags(project, variant);
  const quarantine = new Quarantine(suite.name, String(files.get(suite.name)));
  const compileTests = onceEach((source: string) =>
    project.compile(suite.name, flags, new Map<string, string | Buffer>([...files, [suite.name, source]])),
  );
  const compileStudents = onceEach((clashes: string) => studentObjects(project, variant, included, clashes));
  const compileHarness = onceEach((stubs: string) =>
    project.compile('harness.c', ['-w'], new Map([['harness.c', `${files.get(HARNESS.source)}${stubs}`]])),
  );
  const supportSources = [...suite.support.keys()].filter(
    (path) => isCSource(path) && path !== suite.name && !included.includes(path),
  );
  const support = await Promise.all(supportSources.map((path) => project.compile(path, [...flags, '-w'], files)));

  let stubs = '';
  let clashes = '';
  let diagnostics: Diagnostic[] = [];
  for (let round = 0; round < MOST_ROUNDS; round += 1) {
    const [tests, students, harness] = await Promise.all([
      compileTests(quarantine.source()),
      compileStudents(clashes),
      compileHarness(stubs),
    ]);
    const ours = [...support, harness, tests];
    diagnostics = ours.flatMap((compiled) => compiled.diagnostics).filter(isError);
    if (diagnostics.length > 0) {
      if (quarantine.isolate(diagnostics)) continue;
      break;
    }

    const objects = [...students, ...ours.flatMap((compiled) => compiled.output ?? [])];
    const linked = await link(project.sandbox, objects, project.flags(variant), project.program.libs);
    if (linked.output) return { output: linked.output, diagnostics: [], reasons: quarantine.reasons };
    diagnostics = linked.diagnostics.filter(isError);
    const before = stubs + clashes;
    quarantine.isolate(diagnostics);
    for (const error of diagnostics) {
      const { undefinedName = '', duplicateName = '' } = error;
      // The student's own code may call what is missing, too.
      if (IDENTIFIER.test(undefinedName)) stubs += stubFor(undefinedName, quarantine.reasonFor(error));
      if (IDENTIFIER.test(duplicateName) && !clashes.split(' ').includes(duplicateName)) clashes += ` ${duplicateName}`;
    }
    if (stubs + clashes === before) break;
  }
  return { diagnostics, reasons: [] };
}

/** Named by a label, so that it cannot contradict a declaration in the harness's headers. */
function stubFor(name: string, reason: number): string {
  const stub = `rubricate_stub_${reason}`;
  return `void ${stub}(void) __asm__("${name}");\nvoid ${stub}(void) { rubricate_unbuildable(${reason}); }\n`;
}

function testFlags(project: Project, variant: Variant): string[] {
  const isStrict = project.program.flags.includes('-Werror');
  // A mismatch must fail in every variant alike, so -w goes too.
  const kept = project.flags(variant).filter((flag) => !/^(-w|-Werror(=.*)?|-pedantic-errors)$/.test(flag));
  return [
    ...['-I', HARNESS.folder, '-include', HARNESS.header],
    ...kept,
    ...(isStrict ? MISMATCHES.map((warning) => `-Werror=${warning}`) : []),
    // Puts an error inside TEST_ASSERT on the test's line, not on Unity's.
    '-ftrack-macro-expansion=0',
  ];
}

/** The files that the course's build accepts, with `main`, and any name that the tests also define, set aside. */
async function studentObjects(
  project: Project,
  variant: Variant,
  included: readonly unknown[],
  clashes: string,
): Promise<Buffer[]> {
  const renames = clashes.split(' ').flatMap((name) => (name ? `-D${name}=${name}_of_student` : []));
  const compiled = await Promise.all(
    (await project.objects('plain')).map(async ({ path, output }, index) => {
      if (!output || included.includes(path)) return undefined;
      if (variant === 'plain' && renames.length === 0 && !output.includes('main')) return output;
      const flags = [...project.flags(variant), '-w', `-Dmain=rubricate_main_${index}`, ...renames];
      return (await project.compile(path, flags)).output;
    }),
  );
  return compiled.filter((object) => object !== undefined);
}
