import { candidatesForName, choose, endsWithPath, isGlob, matchGlobs } from './candidates.js';
import { notChosen, type Selection } from './select.js';
import type { Upload } from './upload.js';

const ANSWER_FORMATS = ['txt', 'md', 'rmd', 'qmd', 'pdf', 'docx'];

const stemOf = (path: string) => path.replace(/\.\w+$/, '');

/**
 * The one file of written answers. `answers.pdf` will do where `answers.md` is asked for, but `q1/answer.md` will not
 * do for `q2/answer.md`, if it is among `all` that the rubric asks for.
 */
export async function selectAnswerFile(upload: Upload, wanted: string, all: readonly string[]): Promise<Selection> {
  const stem = stemOf(wanted);
  const fit = (path: string, name: string) =>
    endsWithPath(stemOf(path).toLowerCase(), stemOf(name).toLowerCase()) ? stemOf(name).length : 0;
  const isAnothers = (path: string) => all.some((other) => other.includes('/') && fit(path, other) > fit(path, wanted));
  const files = upload.files.filter(({ path }) => !isAnothers(path));
  const named = (name: string) =>
    isGlob(name) ? [...matchGlobs(files, [name]).matches.values()].flat() : candidatesForName(files, name);
  const isLoneAnswer =
    upload.isLoneFile && ANSWER_FORMATS.some((format) => upload.files[0]?.path.toLowerCase().endsWith(`.${format}`));
  const asAsked = isLoneAnswer ? upload.files.map((file) => ({ file })) : named(wanted);
  const inOtherFormats = () => [...ANSWER_FORMATS, 'md.txt'].flatMap((format) => named(`${stem}.${format}`));
  const candidates = asAsked.length > 0 ? asAsked : inOtherFormats();
  const paths = candidates.map(({ file }) => file.path);
  const chosen = await choose(
    candidates.map(({ file }) => ({ file, exact: endsWithPath(file.path, wanted) })),
    (file) => file.read(),
  );
  if (!chosen) return { files: new Map(), notices: [], problems: [notChosen(upload, wanted, paths)] };
  const { path } = chosen;
  return {
    files: new Map([[path, await chosen.read()]]),
    notices: path === wanted ? [] : [{ kind: 'used-as', path, name: wanted }],
    problems: [],
  };
}
