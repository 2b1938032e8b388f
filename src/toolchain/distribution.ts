/**
 * What Ubuntu 22.04, and so Gradescope, builds into gcc. Each default can decide a grade, and other distributions have
 * other ones. gcc puts these specs before the course's flags, which can therefore overrule them.
 */
import type { Files } from '../core/files.js';
import type { Job } from '../sandbox/run.js';

const SPECS = `*cpp:
+ -U_FORTIFY_SOURCE %{!O0:%{O*:%{!D_FORTIFY_SOURCE*:-D_FORTIFY_SOURCE=2}}}

*cc1:
+ %{!ffreestanding:%{!nostdlib:-fstack-protector-strong}} -fstack-clash-protection \\
%{!Wformat=0:-Wformat -Wformat-security} ${process.arch === 'x64' ? '%{!fcf-protection*:-fcf-protection}' : ''}

*link:
+ %{!fsanitize=*:--as-needed}

`;

const FOLDER = '.compilers';
const PATH = `${FOLDER}/ubuntu.specs`;

/** For a run of gcc to have. */
export const UBUNTU_SPECS: Files = new Map([[PATH, SPECS]]);

/** `top` is the folder that holds UBUNTU_SPECS. On macOS, gcc is clang, which reads no specs. */
export const asOnUbuntu = (top: string): string[] => (process.platform === 'linux' ? [`-specs=${top}/${PATH}`] : []);

const WRAPPER = `#!/bin/sh
PATH=\${PATH#*/${FOLDER}:}
"\${0##*/}" ${asOnUbuntu('"$(dirname "$0")"/..').join(' ')} "$@"
`;

/** For a job that may call a compiler by itself, as a course's script does. */
export const withUbuntusCompilers = (job: Job): Job => ({
  ...job,
  files: new Map([
    ...job.files,
    ...UBUNTU_SPECS,
    ...['gcc', 'cc', 'g++', 'c++'].map((name) => [`${FOLDER}/${name}`, WRAPPER] as const),
  ]),
  prependToPath: FOLDER,
});
