/** Lists a class: Gradescope's export, as a zip or a folder, or any folder of submissions. */

import { basename, dirname, join, relative, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import fs from 'fs-extra';
import { openPromise } from 'yauzl';
import { messageOf, UsageError } from '../core/errors.js';
import { naturalOrder } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import { makeScratch } from '../core/scratch.js';
import { decodeText } from '../documents/decode.js';
import { type Exported, readExportMetadata } from '../gradescope/export.js';
import { NO_METADATA } from '../gradescope/metadata.js';
import { submissionName } from '../submission/upload.js';
import { CLASS_FILE, STUDENT_FILE } from './run.js';

export interface Entry extends Exported {
  name: string;
  path: string;
}

export interface Roster {
  path: string;
  entries: Entry[];
  /** Folders that hold grades, and so were not taken for submissions. */
  runs: string[];
  folder: string;
  close(): Promise<void>;
}

const METADATA = 'submission_metadata.yml';
const LITTER = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;
const SHEET = /\.(csv|xlsx?|ya?ml)$/i;
const RUN_FILES = ['grades.csv', 'report.html'];
const MOST_UNZIPPED_MEGABYTES = 20_000;

/** `out` is where results go, which may lie in the same folder. */
export async function openRoster(path: string, out: string): Promise<Roster> {
  const info = await fs.stat(path).catch(() => {
    throw new UsageError(`There is no class at ${path}.`);
  });
  if (fs.existsSync(out) && fs.realpathSync(path) === fs.realpathSync(out))
    throw new UsageError("--out must not be the class's own folder.");
  const unzipped = info.isDirectory() ? undefined : await makeScratch();
  const close = async () => unzipped?.remove();
  try {
    if (unzipped) await unzip(path, unzipped.path);
    const folder = await classFolder(unzipped?.path ?? path, unzipped !== undefined);
    const { entries, runs } = await entriesIn(folder, resolve(out));
    if (entries.length === 0) throw new UsageError(`${path} holds no submissions.`);
    return { path, entries, runs, folder, close };
  } catch (error) {
    await close();
    throw error;
  }
}

const namesIn = async (folder: string) =>
  (await fs.readdir(folder, { withFileTypes: true }))
    .filter((entry) => !LITTER.test(entry.name) && !(entry.isFile() && SHEET.test(entry.name)))
    .map(({ name }) => name)
    .sort(naturalOrder);

/** An export unpacks into one folder, and so does any folder that was zipped. */
async function classFolder(folder: string, wasZipped: boolean): Promise<string> {
  const [only, another] = await namesIn(folder);
  if (!only || another || (await fs.pathExists(join(folder, METADATA)))) return folder;
  const inner = join(folder, only);
  return (wasZipped && (await fs.stat(inner)).isDirectory()) || (await fs.pathExists(join(inner, METADATA)))
    ? inner
    : folder;
}

async function entriesIn(folder: string, out: string): Promise<Pick<Roster, 'entries' | 'runs'>> {
  const metadataPath = join(folder, METADATA);
  const exported = (await fs.pathExists(metadataPath))
    ? readExportMetadata(decodeText(await fs.readFile(metadataPath)), METADATA)
    : new Map<string, Exported>();
  // A student whose folder is missing still gets a row, which says so.
  const paths = [...new Set([...(await namesIn(folder)), ...exported.keys()])].map((name) => resolve(folder, name));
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
      const target = join(folder, entry.fileName);
      await fs.ensureDir(entry.fileName.endsWith('/') ? target : dirname(target));
      if (!entry.fileName.endsWith('/'))
        await pipeline(await zip.openReadStreamPromise(entry), fs.createWriteStream(target));
    }
  } catch (error) {
    throw new UsageError(`${path} cannot be unzipped (${messageOf(error)}). Unzip it yourself, and name the folder.`);
  }
}
