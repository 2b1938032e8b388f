import { dirname, posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fs from 'fs-extra';
import writeFileAtomic from 'write-file-atomic';
import { once } from './once.js';

/** File contents by relative path, with `/` between folders. */
export type Files<Content = string | Buffer> = ReadonlyMap<string, Content>;

export const isCppFile = (path: string): boolean => /\.(cpp|cc|cxx|hpp|hh|hxx|tpp|ipp|tcc|txx)$/.test(path);
/** A file of C or C++ that is compiled by itself. */
export const isCSource = (path: string): boolean => /\.(c|cpp|cc|cxx)$/.test(path);
/** A source or a header, of C or C++. */
export const isCFile = (path: string): boolean => /\.([ch]|inl)$/.test(path) || isCppFile(path);

/** A PDF or a Word file, whose bytes are not its text. */
export const isDocument = (path: string): boolean => /\.(pdf|docx)$/i.test(path);

/** A document or a picture, which staff must see as it looks. */
export const isOriginal = (path: string): boolean =>
  /\.(pdf|docx?|odt|png|jpe?g|gif|webp|avif|bmp|svg|heic|tiff?)$/i.test(path);

export function staysInside(path: string): boolean {
  return path !== '' && !posix.isAbsolute(path) && !path.split('/').includes('..');
}

/** Whether a file could be put there: no file has that path, lies below it, or is where it needs a folder. */
export const isFree = (path: string, others: readonly string[]): boolean =>
  !others.some((other) => `${other}/`.startsWith(`${path}/`) || path.startsWith(`${other}/`));

/** Making one takes milliseconds, and most submissions have nothing to sort. */
const collator = once(() => new Intl.Collator('en', { numeric: true }));

/** Orders `case2` before `case10`, whatever the machine's locale. */
export const naturalOrder = (a: string, b: string): number => collator().compare(a, b);

/** A reader finds the old file or the new one, never a part. */
export async function writeAtomically(path: string, content: string | Buffer, mode?: number): Promise<void> {
  // A dozen trips to the thread pool would cost several times what the writing does.
  fs.ensureDirSync(dirname(path));
  writeFileAtomic.sync(path, content, { mode, fsync: false });
}

export const writeJsonAtomically = (path: string, data: unknown): Promise<void> =>
  writeAtomically(path, `${JSON.stringify(data, null, 2)}\n`);

/** In milliseconds, and 0 where the file is missing. */
export const modifiedAt = (path: string): number => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Null, where the file is missing or holds no JSON. */
export const readJson = (path: string): unknown => fs.readJsonSync(path, { throws: false });

/** Leaves a file alone that holds the same data already, in whatever order. Resolves to whether it wrote. */
export async function updateJson(path: string, data: unknown): Promise<boolean> {
  if (fs.existsSync(path) && isDeepStrictEqual(readJson(path), JSON.parse(JSON.stringify(data)))) return false;
  await writeJsonAtomically(path, data);
  return true;
}
