import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { pdf } from '../documents/files.js';
import { course, NOTES } from './course.js';

const SOLUTION = `#include <stdio.h>
int main(void) {
    int words = 0, inside = 0, c;
    while ((c = getchar()) != EOF) {
        if (c == ' ' || c == '\\n') inside = 0;
        else if (!inside) { inside = 1; words++; }
    }
    printf("%d\\n", words);
}
`;
const FILES = {
  ...NOTES,
  'task/statement.md': 'Count the words.',
  'task/count.h': 'int count(void);',
  'solution/count.c': SOLUTION,
  'cases/one.in': 'a b',
  'cases/one.out': '2',
};

function withSources(sources: string[], files: Record<string, string | Buffer> = {}) {
  return course(
    { ...FILES, ...files },
    {
      statement: 'task/statement.md',
      solution: 'solution',
      build: { provide: ['task/count.h'] },
      textbook: { sources },
      criteria: [{ name: 'All', points: 1, items: [{ id: 'runs', kind: 'io', cases: 'cases' }] }],
    },
  );
}

async function refusal(sources: string[], files?: Record<string, string | Buffer>): Promise<string> {
  const { index, server } = await withSources(sources, files);
  const error = await index().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(server.requests).toEqual([]);
  return error.message;
}

describe('sources', () => {
  it('are files, folders and globs, each file once', async () => {
    const { index } = await withSources(['notes/style.md', 'notes/*.md', 'C [2nd]'], { 'C [2nd]/a.txt': 'Hello.' });
    expect(await index()).toMatchObject({ sources: 3 });
  });

  it('pass over other formats and empty files with a note, and litter without one', async () => {
    const litter = { 'notes/~$draft.docx': 'x', 'notes/.DS_Store': 'x', 'notes/old.ppt': 'x', 'notes/new.md': '' };
    const { index, notes } = await withSources(['notes'], litter);
    expect(await index()).toMatchObject({ passages: 4 });
    expect(notes).toEqual([
      'Not indexed, for their format: notes/old.ppt.',
      'There is no text to index in notes/new.md.',
    ]);
  });

  it('must exist and be readable', async () => {
    expect(await refusal(['book'])).toContain('no file or folder "book"');
    expect(await refusal(['notes/*.pdf'])).toContain('"notes/*.pdf" has no PDF');
    expect(await refusal(['empty.md'], { 'empty.md': '\n' })).toContain('no text in empty.md');
    expect(await refusal(['notes'], { 'notes/scan.pdf': pdf([[]]) })).toContain('notes/scan.pdf is a scanned PDF');
    expect(await refusal(['notes'], { 'notes/bad.docx': 'x' })).toContain('notes/bad.docx cannot be read');
  });
});

describe('secrets', () => {
  it('are refused', async () => {
    expect(await refusal(['**/*.c'])).toContain('solution/count.c, which is part of the solution');
    expect(await refusal(['cases'])).toContain('cases/one.in, which is part of the tests');
    expect(await refusal(['.'])).toContain('which is part of');
    expect(await refusal(['rubric.yaml'])).toContain("the grader's settings");
    expect(await refusal(['.env'], { '.env': 'GRADER_API_KEY=k' })).toContain("the grader's settings");
    expect(await refusal(['notes'], { 'notes/copy.txt': SOLUTION })).toContain('a copy of the solution');
  });

  it('are refused behind a link', async () => {
    const { index, folder } = await withSources(['notes']);
    await fs.symlink(join(folder, 'cases/one.out'), join(folder, 'notes/extra.txt'));
    await expect(index()).rejects.toThrow('notes/extra.txt, which is part of the tests');
  });

  it('do not include the statement or provided files', async () => {
    expect(await (await withSources(['task'])).index()).toMatchObject({ sources: 2 });
  });

  it('bring a warning when a passage nearly has the solution, and not for a shared idiom', async () => {
    const example = (title: string, code: string) => `# ${title}\n\n\`\`\`c\n${code}\n\`\`\`\n`;
    const { retriever } = await withSources(['notes'], {
      'notes/worked.md': example('Counting', SOLUTION.replaceAll('    ', '\t').replace('printf', '/* Done. */ printf')),
      'notes/idiom.md': example('Copying', 'int main(void) { int c; while ((c = getchar()) != EOF) { putchar(c); } }'),
    });
    expect((await retriever()).warnings()).toEqual([
      expect.stringMatching(/Counting.*notes\/worked\.md nearly reproduces the solution/),
    ]);
  });
});
