/** Tells a file that is not plain text by how it begins, whatever its name. */

/** In order, since a Word file is a zip. Some bytes may have been taken for line ends by now. */
const SIGNS = {
  rtf: /^\s*\{\\rtf/,
  word: /^\xd0\xcf.\xe0|^PK..[\s\S]*(\[Content_Types\]\.xml|word\/|_rels\/|opendocument)/,
  pdf: /^%PDF-/,
  html: /^\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|meta|body)\b/i,
  image: /^(\x89PNG|\xff\xd8\xff|GIF8[79]a)/,
  archive: /^(PK[^ -~]{2}|[^ -~]\x8b[^ -~]|Rar!|7z\xbc\xaf)/,
  program: /^([^ -~]ELF|MZ.?[^ -~\s]|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|!<arch>|gpch)/,
};

export type Format = keyof typeof SIGNS;

export function formatOf(content: Buffer): Format | undefined {
  const start = content.toString('latin1', 0, 2000);
  return (Object.keys(SIGNS) as Format[]).find((format) => SIGNS[format].test(start));
}
