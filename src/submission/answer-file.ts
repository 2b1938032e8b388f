import { candidatesForName, choose, endsWithPath, isGlob, matchGlobs } from './candidates.js';
import { absence, ambiguity, type Selection } from './select.js';
import type { Upload } from './upload.js';

const ANSWER_FORMATS = ['txt', 'md', 'rmd', 'qmd', 'pdf', 'docx'];

/** The one file of written answers. `answers.pdf` will do where `answers.md` is asked for. */
export async function selectAnswerFile(upload: Upload, wanted: string): Promise<Selection> {
  const stem = wanted.replace(/\.\w+$/, '');
  const named = (name: string) =>
    isGlob(name)
      ? [...matchGlobs(upload.files, [name]).matches.values()].flat()
      : candidatesForName(upload.files, name);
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
  if (!chosen) {
    const problem = paths.length > 0 ? ambiguity(paths, wanted) : absence(upload, wanted);
    return { files: new Map(), notes: [], problems: [problem], isAmbiguous: paths.length > 0 };
  }
  const notes = chosen.path === wanted ? [] : [`Used ${chosen.path} as ${wanted}.`];
  return { files: new Map([[chosen.path, await chosen.read()]]), notes, problems: [], isAmbiguous: false };
}
