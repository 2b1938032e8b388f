import { expect, it, vi } from 'vitest';
import { docx, pdf, pptx, wordParagraph } from '../documents/files.js';
import { rubricate, rubricOf, workspace } from '../support/cli.js';
import { embeddingServer, NOTES } from './course.js';

async function courseWith(files: Record<string, string | Buffer>) {
  const server = await embeddingServer();
  const textbook = {
    sources: ['notes'],
    rerank: false,
    embedder: { provider: 'compatible', base_url: server.baseUrl },
  };
  const rubric = rubricOf([{ id: 'leaks', kind: 'judge', ask: 'Nothing leaks.' }], { textbook });
  const cwd = await workspace({ 'rubric.yaml': rubric, ...files });
  return { server, run: (...args: string[]) => rubricate(args, { cwd }) };
}

it('indexes and searches every format', async () => {
  const { run } = await courseWith({
    'notes/book.pdf': pdf(
      [
        [
          { text: 'Pointers', y: 700, size: 18 },
          { text: 'A pointer holds an address.', y: 660 },
        ],
      ],
      {
        labels: '0 << /S /D /St 58 >>',
      },
    ),
    'notes/week.pptx': await pptx([{ shapes: { title: 'Loops', body: 'Test, then repeat' } }]),
    'notes/lab.docx': await docx(wordParagraph('Files', 'heading 1'), wordParagraph('Close what you open.')),
    'notes/page.html': '<h1>Macros</h1><p>Bracket each parameter.',
    'notes/style.md': '# Names\n\nSay what it is for.',
    'notes/old.txt': 'Unions\n======\n\nMembers share storage.',
  });
  const { stdout } = await run(
    'search',
    'pointer address; loops, files, macros, names, unions',
    '--json',
    '--top',
    '10',
  );
  const found: { heading: string }[] = JSON.parse(stdout);
  expect(found).toContainEqual(expect.objectContaining({ source: 'notes/book.pdf', heading: 'Pointers', page: 58 }));
  expect(
    found
      .map(({ heading }) => heading)
      .sort()
      .join(),
  ).toBe('Files,Loops,Macros,Names,Pointers,Unions');
});

it('exits with 2 for a scanned PDF', async () => {
  const { run } = await courseWith({ 'notes/scan.pdf': pdf([[]]) });
  expect(await run('index')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('is a scanned PDF') });
});

it('recovers from a killed process, with two more at once', async () => {
  const { run, server } = await courseWith(NOTES);
  server.script.push(() => {});
  const killed = run('index');
  await vi.waitUntil(() => server.requests.length > 0, { timeout: 60_000 });
  killed.kill('SIGKILL');
  await killed;
  expect(await Promise.all([run('index'), run('index')])).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
  const asked = server.requests.length;
  expect(await run('index')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('4 passages') });
  expect(server.requests).toHaveLength(asked);
});
