/** Lists a class: Gradescope's export or a download from Canvas or Moodle, zipped or not, or any folder of submissions. */

import { isUtf8 } from 'node:buffer';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import fs from 'fs-extra';
import { openPromise } from 'yauzl';
import type { Assignment } from '../assignment/assignment.js';
import { messageOf, UsageError } from '../core/errors.js';
import { naturalOrder, staysInside } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import { makeScratch, type Scratch } from '../core/scratch.js';
import { decodeText } from '../documents/decode.js';
import { type Exported, readExportMetadata } from '../gradescope/export.js';
import { NO_METADATA } from '../gradescope/metadata.js';
import { submissionName } from '../submission/upload.js';
import { type Downloaded, partsAmong, type Sender, sortDownload } from './lms/download.js';
import { PAGES_FILE } from './lms/pages.js';
import { UPLOAD_FILE } from './lms/upload.js';
import { CLASS_FILE, STUDENT_FILE } from './run.js';

export interface Entry extends Exported {
  name: string;
  path: string;
  sender?: Sender;
}

export interface Roster {
  path: string;
  entries: Entry[];
  /** Folders that hold grades, and so were not taken for submissions. */
  runs: string[];
  /** Files of a download that the student has handed in again. */
  superseded: string[];
  folder: string;
  /** Where a download's files lie, student by student. */
  sorted?: string;
  close(): Promise<void>;
}

const METADATA = 'submission_metadata.yml';
const LITTER = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;
const SHEET = /\.(csv|xlsx?|ya?ml)$/i;
const RUN_FILES = ['grades.csv', 'report.html', UPLOAD_FILE, PAGES_FILE];
const MOST_UNZIPPED_MEGABYTES = 20_000;

/** `out` is where results go, which may lie in the same folder. */
export async function openRoster(path: string, out: string, assignment: Assignment): Promise<Roster> {
  const info = await fs.stat(path).catch(() => {
    throw new UsageError(`There is no class at ${path}.`);
  });
  if (fs.existsSync(out) && fs.realpathSync(path) === fs.realpathSync(out))
    throw new UsageError("--out must not be the class's own folder.");
  const unzipped = info.isDirectory() ? undefined : await makeScratch();
  let sorted: Scratch | undefined;
  const close = async () => void (await Promise.all([unzipped?.remove(), sorted?.remove()]));
  try {
    if (unzipped) await unzip(path, unzipped.path);
    const folder = await classFolder(unzipped?.path ?? path, unzipped !== undefined);
    const parts = await downloadIn(folder, resolve(out));
    if (parts.length > 0) sorted = await makeScratch();
    const { submissions, superseded } = await sortDownload(folder, parts, sorted?.path ?? '', assignment);
    const { entries: others, runs } = await entriesIn(folder, resolve(out), new Set(parts.map(({ entry }) => entry)));
    const entries = [...submissions.map(entryOf), ...others];
    if (entries.length === 0) throw new UsageError(`${path} holds no submissions.`);
    return { path, entries, runs, superseded, folder, sorted: sorted?.path, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A sheet beside the submissions is none of them, unless a download has it as some student's file. */
const namesIn = async (folder: string) =>
  (await fs.readdir(folder, { withFileTypes: true }))
    .filter((entry) => !LITTER.test(entry.name) && !(entry.isFile() && SHEET.test(entry.name)))
    .map(({ name }) => name)
    .sort(naturalOrder);

async function downloadIn(folder: string, out: string) {
  if (await fs.pathExists(join(folder, METADATA))) return [];
  const names = (await fs.readdir(folder)).filter((name) => !LITTER.test(name) && resolve(folder, name) !== out);
  const mayBePart = (name: string) => !SHEET.test(name) || partsAmong([name]).length > 0;
  return partsAmong(names.filter(mayBePart).sort(naturalOrder));
}

const entryOf = (downloaded: Downloaded): Entry => ({
  ...NO_METADATA,
  ...downloaded,
  people: downloaded.sender.name ? [{ name: downloaded.sender.name }] : [],
  history: { ...NO_METADATA.history, name: downloaded.name },
});

/** An export unpacks into one folder, and so does any folder that was zipped. */
async function classFolder(folder: string, wasZipped: boolean): Promise<string> {
  const [only, another] = await namesIn(folder);
  if (!only || another || partsAmong([only]).length > 0 || (await fs.pathExists(join(folder, METADATA)))) return folder;
  const inner = join(folder, only);
  return (wasZipped && (await fs.stat(inner)).isDirectory()) || (await fs.pathExists(join(inner, METADATA)))
    ? inner
    : folder;
}

async function entriesIn(
  folder: string,
  out: string,
  taken: ReadonlySet<string>,
): Promise<Pick<Roster, 'entries' | 'runs'>> {
  const metadataPath = join(folder, METADATA);
  const exported = (await fs.pathExists(metadataPath))
    ? readExportMetadata(decodeText(await fs.readFile(metadataPath)), METADATA)
    : new Map<string, Exported>();
  // A student whose folder is missing still gets a row, which says so.
  const names = (await namesIn(folder)).filter((name) => !taken.has(name));
  const paths = [...new Set([...names, ...exported.keys()])].map((name) => resolve(folder, name));
  if (exported.has(relative(folder, out))) throw new UsageError("--out must not be a student's own folder.");
  const runs = paths.filter((path) => !exported.has(basename(path)) && path !== out && isRun(path));
  const submissions = paths.filter((path) => path !== out && !runs.includes(path) && dirname(path) === resolve(folder));
  const stems = submissions.map(submissionName);
  const entries = submissions.map((path, index) => {
    const stem = stems[index] ?? '';
    const distinct = stems.indexOf(stem) === stems.lastIndexOf(stem) ? stem : basename(path);
    const name = RUN_FILES.includes(distinct) ? `${distinct} (submission)` : distinct;
    const metadata = exported.get(basename(path)) ?? NO_METADATA;
    return { ...metadata, name, path, history: { ...metadata.history, name } };
  });
  return { entries, runs: runs.map((path) => basename(path)) };
}

const isRun = (path: string) =>
  fs.existsSync(join(path, CLASS_FILE)) ||
  (fs.existsSync(join(path, 'grades.csv')) &&
    fs.readdirSync(path).some((name) => fs.existsSync(join(path, name, STUDENT_FILE))));

async function unzip(path: string, folder: string): Promise<void> {
  let bytes = 0;
  try {
    // The library refuses names that climb out, and sizes that lie.
    const zip = await openPromise(path);
    for await (const entry of zip.eachEntry()) {
      bytes += entry.uncompressedSize;
      if (bytes > MOST_UNZIPPED_MEGABYTES * MEGABYTE)
        throw new Error(`it holds more than ${MOST_UNZIPPED_MEGABYTES} MB`);
      // Canvas writes UTF-8 without saying so.
      const spelled = isUtf8(entry.fileNameRaw) ? `${entry.fileNameRaw}`.replaceAll('\\', '/') : '';
      const target = join(folder, staysInside(spelled) ? spelled : entry.fileName);
      await fs.ensureDir(entry.fileName.endsWith('/') ? target : dirname(target));
      if (!entry.fileName.endsWith('/'))
        await pipeline(await zip.openReadStreamPromise(entry), fs.createWriteStream(target));
    }
  } catch (error) {
    throw new UsageError(`${path} cannot be unzipped (${messageOf(error)}). Unzip it yourself, and name the folder.`);
  }
}
