/** Builds with the course's or the student's CMakeLists.txt, in a folder of its own. */
import { posix } from 'node:path';
import { CMAKE_LISTS } from '../../core/build-files.js';
import { editSource } from '../../core/c-text.js';
import type { Files } from '../../core/files.js';
import type { Way } from './builder.js';
import { CONFIGURING, STAND_INS, throughStandIns } from './stand-ins.js';
import { type Driver, toolBuilder } from './tool.js';

const BUILD = 'build';
/** Holds the path of the run's folder, which CMake writes into much that it makes. */
const TOP = `${STAND_INS}/top`;
/** Ubuntu 22.04's. */
const GRADESCOPE_CMAKE = { major: 3, minor: 22 };

/** Its arguments are the target and the rubric's options. */
const SCRIPT = `cd -P . && printf %s "$PWD" >${TOP}
target=$1 && shift
# An option's path starts from the top, where CMake would start it from whichever folder uses it.
for option; do
  shift
  case \${option%%=*} in -D*_DIR* | -D*_PATH* | -D*_ROOT*) [ ! -d "./\${option#*=}" ] || [ -z "\${option#*=}" ] || option=\${option%%=*}=$PWD/\${option#*=} ;; esac
  set -- "$@" "$option"
done
# CMake retries a refused download for 85 seconds, and gives up at once where the proxy is malformed.
export all_proxy='http://no network'
${CONFIGURING}=1 cmake -S . -B ${BUILD} -G 'Unix Makefiles' -Wno-dev -Wno-deprecated --no-warn-unused-cli \\
  -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF "$@" >/dev/null || exit
# The programs with which CMake tried the compilers are no part of the build.
rm -rf ${BUILD}/CMakeFiles/[0-9]*.[0-9]*.[0-9]*/CompilerId* ${BUILD}/CMakeFiles/[0-9]*.[0-9]*.[0-9]*/*.bin
# The program will run in another folder.
find ${BUILD} -name CMakeFiles -prune -o -type f -regex '.*\\.[ch]\\(pp\\|xx\\)?' -exec sed -i "s|$PWD|/proc/self/cwd|g" {} +
exec make -C ${BUILD} --no-print-directory --keep-going -- "$target"`;

/** By the name that `find_package` takes. */
const PACKAGES: Record<string, string[]> = {
  gtest: ['libgtest-dev', 'libgmock-dev'],
  catch2: ['catch2'],
  cmocka: ['libcmocka-dev'],
  pkgconfig: ['pkg-config'],
  flex: ['flex'],
  bison: ['bison'],
  python: ['python3'],
  python3: ['python3'],
  zlib: ['zlib1g-dev'],
};

const DOWNLOAD =
  /Failed to clone repository|could not find (git|svn|hg) for|Each download failed|error: downloading '|DOWNLOAD cannot compute hash/;
const NOT_INSTALLED =
  /^\S*(CMakeLists\.txt|\.cmake):\d+: error: .*(Could NOT find|Could not find a (package )?configuration file|CMake \S+ or higher is required|required package was not found).*/m;

const driver: Driver = {
  start({ target = 'all', options }, files, isCourses) {
    const laid = new Map(files);
    for (const [path, content] of files) {
      if (!CMAKE_LISTS.isMain(path)) continue;
      laid.set(posix.join(posix.dirname(path), 'CMakeLists.txt'), isCourses ? content : forGradescope(content));
    }
    return { command: ['sh', '-c', SCRIPT, 'cmake', target, ...options.map(throughStandIns)], files: laid };
  },
  read({ program }, run, isCourses) {
    const top = String(run.files.get(TOP) ?? '/proc/self/cwd');
    const said = String(run.stderr).replaceAll(`${top}/`, '').replaceAll(top, '.');
    const stderr = asDiagnostics(said);
    const files = new Map([...run.files].map(([path, content]) => [path, relocated(path, content, top)]));
    const needsNetwork = DOWNLOAD.test(said);
    const setUpFault = needsNetwork
      ? 'CMake tried to download something, as FetchContent does, and a build has no network. Install it with "packages" and use find_package, or provide its source and name that in "options", as -DFETCHCONTENT_SOURCE_DIR_<NAME>=<folder>.'
      : NOT_INSTALLED.exec(stderr)?.[0];
    return {
      run: { ...run, stderr: Buffer.from(stderr), files },
      program: programAmong(files, program),
      setUpFault: isCourses ? setUpFault : undefined,
      cause: needsNetwork ? { kind: 'needs-network' } : undefined,
    };
  },
  buildsLibrariesFirst: true,
  // With a cache that names another folder, a script could not run CMake itself.
  isInternal: (path) => /(^|\/)(CMakeCache\.txt$|CMakeFiles\/(?!.*cmake_pch\.h(xx)?$))/.test(path),
};

/** An editor writes its own release of CMake into a new project, which needs nothing of it. */
function forGradescope(content: Buffer): Buffer {
  const { major, minor } = GRADESCOPE_CMAKE;
  return editSource(content, (text) =>
    text.replace(/(cmake_minimum_required\s*\(\s*VERSION\s+)(\d+)\.(\d+)[\d.]*/i, (whole, start, first, second) =>
      (Number(first) - major || Number(second) - minor) >= 0 ? `${start}${major}.${minor}` : whole,
    ),
  );
}

/** CMake's errors, each in one line as a compiler's is. Its warnings are not about the student's code. */
function asDiagnostics(said: string): string {
  return said.replace(
    /^CMake (Error|(?:Deprecation )?Warning)(?: at (.+?:\d+))?[^:\n]*:(.*(?:\n(?: .*)?$)*)/gm,
    (_, severity: string, at: string | undefined, text: string) =>
      severity === 'Error' ? `${at ?? 'CMakeLists.txt:1'}: error: ${text.trim().replace(/\s+/g, ' ')}` : '',
  );
}

/** So that ctest, for one, finds the programs from wherever the folder is laid out again. */
function relocated(path: string, content: Buffer, top: string): Buffer {
  if (content.includes(0) || !content.includes(top)) return content;
  return editSource(content, (text) => text.replaceAll(top, posix.relative(`/${posix.dirname(path)}`, '/') || '.'));
}

/** A target of a subfolder is built in a subfolder, unless the project sends it elsewhere. */
function programAmong(made: Files, program: string): string {
  const [only, other] = [...made.keys()].filter((path) => `/${path}`.endsWith(`/${program}`));
  return only && !other && !made.has(`${BUILD}/${program}`) ? only : `${BUILD}/${program}`;
}

export const cmake: Way = {
  builderFor: (project) => toolBuilder(project, driver),
  packages: (text) => [
    ...['cmake', 'make'],
    ...[...text.matchAll(/find_package\s*\(\s*"?(\w+)/gi)].flatMap(([, name = '']) =>
      Object.hasOwn(PACKAGES, name.toLowerCase()) ? (PACKAGES[name.toLowerCase()] ?? []) : [],
    ),
  ],
  // Unless a project names its languages, CMake tries both compilers.
  mayCompileCpp: () => true,
};
