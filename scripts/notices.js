// The copyright notices of the packages that the build bundles.
import { dirname, join } from 'node:path';
import fs from 'fs-extra';

const HEADING = 'Rubricate bundles code from the packages below. Each is under its own licence.';
const RULE = '='.repeat(80);
const NOTICE_FILE = /^(licen[sc]e|copying|copyright|notice)(?!.*\.[cm]?[jt]s$)/i;
/** These come with another package already bundled inside, which esbuild cannot see. */
const INSIDE = {
  jszip: 'It includes pako, by Vitaly Puzrin and Andrei Tuputcyn, under the MIT licence and the zlib licence.',
  'pdfjs-dist': 'It includes parts of core-js, by Denis Pushkarev, under the MIT licence.',
  unpdf:
    'It includes PDF.js, by the Mozilla Foundation, under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0',
};

/** `inputs` are paths, as esbuild's metafile has them. */
export function noticesFor(inputs) {
  const foldersByPackage = new Map();
  for (const path of inputs) {
    // A prefix such as "(disabled):" marks a file that was left out.
    const root = /^[^:]*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    if (!root) continue;
    const folders = foldersByPackage.get(root) ?? new Set([root]);
    // A package may keep a copy of another in one of its folders, with that one's licence.
    for (let folder = dirname(path); folder.length > root.length; folder = dirname(folder)) folders.add(folder);
    foldersByPackage.set(root, folders);
  }
  const entries = new Set([...foldersByPackage].map(([root, folders]) => entryFor(root, [...folders].sort())));
  return `${[HEADING, ...[...entries].sort()].join(`\n\n${RULE}\n`)}\n`;
}

function entryFor(root, folders) {
  const { name, version, license, licenses, author, repository } = fs.readJsonSync(join(root, 'package.json'));
  const facts = {
    Licence: license?.type ?? license ?? licenses?.map(({ type }) => type).join(' or ') ?? 'not stated',
    Author: author?.name ?? author,
    Source: repository?.url ?? repository,
  };
  const lines = Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  const texts = folders.flatMap((folder) => textsIn(folder, NOTICE_FILE));
  const notices = texts.length > 0 ? texts : textsIn(root, /^readme/i).flatMap(licenceSection);
  return [[`${name} ${version}`, ...lines].join('\n'), ...notices, INSIDE[name] ?? []].flat().join('\n\n');
}

const textsIn = (folder, pattern) =>
  fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && pattern.test(file.name))
    .map(({ name }) => fs.readFileSync(join(folder, name), 'utf8').trim());

const licenceSection = (readme) => /^#+ licen[sc]e\s+([\s\S]+)/im.exec(readme)?.[1].split(/^#/m)[0].trim() ?? [];
