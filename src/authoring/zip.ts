/** The zip that an instructor uploads. It has the layout of the repository, and needs nothing from npm. */

import { join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { ZipFile } from 'yazl';
import type { Assignment } from '../assignment/assignment.js';
import type { PackRecord } from '../assignment/load.js';
import { OVERRIDES_FILE } from '../assignment/overrides.js';
import { PACK_RECORD } from '../assignment/prepared.js';
import { type Files, staysInside, writeAtomically } from '../core/files.js';
import { hashOf, sha256 } from '../core/hash.js';
import { INSTALLATION, VERSION } from '../core/installation.js';
import { PACKED_INDEX } from '../textbook/store.js';
import { languagesOf, parsesCode } from '../toolchain/prepare.js';
import { systemPackages } from './packages.js';

export interface PackOptions {
  /** Variables for `.env`. */
  settings: Readonly<Record<string, string>>;
  /** Only its owner may then read the zip, and the file in it that has the key. */
  holdsKey: boolean;
  /** Reviewed records and the solution's answers, by their path in the zip. */
  prepared: Files<Buffer>;
}

/** A string is the path of a file to copy. */
type Entries = [name: string, content: Buffer | string][];

const SCRIPTS = ['setup.sh', 'run_autograder'];
const RESERVED =
  /^(dist|native|node_modules|\.rubricate|\.env|rubric\.yaml|package\.json|setup\.sh|run_autograder|Dockerfile|\.)(\/|$)/i;

export async function writeZip(assignment: Assignment, options: PackOptions, path: string): Promise<void> {
  const entries = new Map([...graderEntries(assignment), ...courseEntries(assignment, options)]);
  const zip = new ZipFile();
  for (const [name, content] of [...entries].sort(([a], [b]) => (a < b ? -1 : 1))) {
    // A local date without a time zone, and one mode, make the same bytes on every machine.
    const attributes = {
      mtime: new Date(2000, 0, 1),
      forceDosTimestamp: true,
      mode: SCRIPTS.includes(name) ? 0o100755 : name === '.env' && options.holdsKey ? 0o100600 : 0o100644,
    };
    const bytes = typeof content === 'string' ? await fs.readFile(content) : content;
    // `addBuffer` would compress every file at once, with a quarter of a megabyte for each.
    zip.addReadStreamLazy(name, attributes, (give) => give(null, Readable.from(bytes)));
  }
  zip.end();
  await writeAtomically(path, await buffer(zip.outputStream), options.holdsKey ? 0o600 : undefined);
}

const copied = (folder: string, patterns: string[]): Entries =>
  globSync(patterns, { cwd: folder, dot: true }).map((name) => [name, join(folder, name)]);

function graderEntries(assignment: Assignment): Entries {
  const manifest = { name: 'rubricate', version: VERSION, type: 'commonjs', private: true };
  const parsers = parsesCode(assignment)
    ? ['web-tree-sitter', ...languagesOf(assignment).map(({ grammar }) => grammar)]
    : [];
  const patterns = [
    ...[...SCRIPTS, 'Dockerfile', 'native/**', 'dist/THIRD-PARTY-NOTICES.txt'],
    // A zip's index is built already.
    ...['dist/autograder.js', 'dist/autograder/*.cjs', '!dist/autograder/indexing-*'],
    ...parsers.map((name) => `dist/wasm/${name}.wasm`),
  ];
  return [['package.json', Buffer.from(JSON.stringify(manifest))], ...copied(INSTALLATION, patterns)];
}

function courseEntries(assignment: Assignment, { settings, prepared }: PackOptions): Entries {
  const record: PackRecord = {
    version: 1,
    moved: {},
    hash: hashOf([VERSION, assignment.hash, assignment.overrides]),
    packages: systemPackages(assignment),
  };
  const sources = [...assignment.sources].flatMap(([written, { contents }]): Entries => {
    let place = posix.normalize(written);
    if (!staysInside(place) || RESERVED.test(place) || /^\w:/.test(place)) {
      place = `.rubricate/files/${sha256(written).slice(0, 12)}`;
      record.moved[written] = place;
    }
    return [...contents].map(([inner, content]) => [posix.join(place, inner), content]);
  });
  const variables = Object.entries(settings).map(([name, value]) => `${name}='${value}'\n`);
  return [
    ['rubric.yaml', assignment.rubricPath],
    ['.env', Buffer.from(variables.join(''))],
    [PACK_RECORD, Buffer.from(JSON.stringify(record))],
    ...sources,
    ...copied(assignment.folder, [OVERRIDES_FILE]),
    ...prepared,
    ...(assignment.textbook ? copied(assignment.folder, PACKED_INDEX) : []),
  ];
}
