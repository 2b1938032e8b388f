import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { itemsOf } from '../../src/assignment/assignment.js';
import { GraderFault } from '../../src/core/errors.js';
import { FaultKind } from '../../src/core/finding.js';
import { signsOf } from '../../src/textbook/glossary.js';
import { FAULT_QUERIES } from '../../src/textbook/queries.js';
import { openRetriever } from '../../src/textbook/retriever.js';
import { pdf } from '../documents/files.js';
import { isHubOutOfReach } from '../support/hub.js';
import { asking, course, NOTES, REAL, section } from './course.js';

describe('search', () => {
  it('gives whole sections, best first', async () => {
    const found = await (await (await course()).retriever()).search('names, their purpose and intent', 3);
    expect(found).toHaveLength(2);
    expect(found[0]).toEqual({
      id: expect.stringMatching(/^p[0-9a-f]{10}$/),
      source: 'notes/style.md',
      heading: 'Names',
      page: null,
      text: expect.stringMatching(/^Names\n\nChoose names.*purpose\.$/),
      score: expect.any(Number),
    });
    expect(found[1]?.score).toBeLessThan(found[0].score);
  });

  it('finds by keyword what the embedder cannot see', async () => {
    const { retriever } = await course({ ...NOTES, 'notes/z.md': section('Input', 'Stop reading when you meet EOF.') });
    expect((await (await retriever()).search('EOF', 1))[0]?.heading).toBe('Input');
  });

  it('finds nothing for a blank query', async () => {
    expect(await (await (await course()).retriever()).search(' ', 3)).toEqual([]);
  });

  it.each(['Exercises', '4.9 Review Questions', 'Bibliography', 'References'])(
    'puts "%s" after an explanation',
    async (title) => {
      const aside = section(title, 'Release every heap block (Smith 1999).');
      const { retriever } = await course({ ...NOTES, 'notes/z.md': aside });
      expect((await (await retriever()).search('Release every heap block', 1))[0]?.heading).toBe('Leaks');
    },
  );

  it('refuses vectors of other dimensions than the index has', async () => {
    const { retriever, server } = await course();
    const opened = await retriever();
    server.dimensions = 8;
    await expect(opened.search('names', 1)).rejects.toThrow(/8 dimensions.*256/);
  });

  it('needs an index', async () => {
    const { load } = await course();
    await expect(openRetriever(await load(), async () => REAL)).rejects.toThrow(GraderFault);
  });
});

describe('an item', () => {
  it('gets the piece that matched, or nothing, and no model is asked', async () => {
    const { retriever, server, load } = await course(NOTES, asking('Release every heap block.', 'Bake bread.'));
    const { forItem } = await retriever();
    server.requests.length = 0;
    const [leaks, bread] = await Promise.all(itemsOf(await load()).map(forItem));
    expect([leaks, bread, server.requests]).toMatchObject([[{ heading: 'Leaks' }], [], []]);
    expect(leaks[0].text.length).toBeLessThan(800);
  });

  it('gets at most top_k passages', async () => {
    const files = Object.fromEntries(
      [1, 2, 3].map((n) => [`notes/${n}.md`, section('Leaks', 'Release every heap block.')]),
    );
    const { headings } = await course(files, { textbook: { sources: ['notes'], top_k: 2 } });
    expect(await headings()).toEqual([['Leaks', 'Leaks']]);
  });
});

describe('read', () => {
  const BOOK = {
    'notes/one.md': '# 5 Style\n\n## 5.1 Names\n\nChoose well.\n\n## 5.10 Summary\n\nBe kind.\n',
    'notes/two.md': '# Loops\n\n## Summary\n\nRepeat.\n',
    'notes/book.pdf': pdf(
      [
        [
          { text: 'Pointers', y: 700, size: 18 },
          { text: 'A pointer holds an address.', y: 660 },
        ],
      ],
      { labels: '0 << /S /D /St 58 >>' },
    ),
  };

  it('pins by heading, number, page, file or citation, and [] pins nothing', async () => {
    const pins = [
      ['names', '5.1 Names'],
      ['5.10', '5.10 Summary'],
      ['Chapter 5', '5 Style'],
      [58, 'Pointers'],
      ['page 58', 'Pointers'],
      ['Pointers, p. 58', 'Pointers'],
      ['two.md: Summary', 'Summary'],
      ['Loops: Summary', 'Summary'],
      ['Summary (two.md)', 'Summary'],
      ['two.md', ''],
    ];
    const { headings } = await course(BOOK, asking(...pins.map(([read]) => ({ read })), { ask: 'Pointers', read: [] }));
    expect(await headings()).toEqual([...pins.map(([, heading]) => [heading]), []]);
  });

  it.each([
    ['Pionters', /no heading or page "Pionters". The nearest heading is "Pointers"/],
    [59, /no heading or page "59"/],
    ['Summary', /could be .*one\.md.* and .*two\.md/],
  ])('refuses %s, and says why', async (read, message) => {
    await expect((await course(BOOK, asking({ read }))).index()).rejects.toThrow(message);
  });
});

it.skipIf(await isHubOutOfReach())(
  'the real models find what the notes explain, and nothing else (needs a download)',
  async () => {
    const chapters = ['03-control-flow.md', '05-arrays-and-strings.md', '06-pointers-and-memory.md'];
    const rubric = asking(
      'The program never frees its memory.',
      'Variables have names that say what they hold.',
      'Primes are found with a sieve.',
    );
    rubric.criteria[0].items.push({ id: 'builds', kind: 'compile' });
    const { retriever, headings } = await course(
      Object.fromEntries(chapters.map((name) => [`notes/${name}`, fs.readFileSync(join('textbook', name))])),
      { ...rubric, textbook: { sources: ['notes'] } },
    );
    expect(await headings(REAL)).toEqual([[expect.stringMatching(/freeing memory/)], [], [], []]);
    const { forFault, search } = await retriever(REAL);
    expect((await forFault(FaultKind.enum['out-of-bounds']))?.heading).toBe('Staying within array bounds');
    expect((await search('isalpha', 1))[0]?.heading).toMatch(/ctype/);
    expect(await search('How do I bake sourdough bread?', 3)).toEqual([]);
  },
  120_000,
);

it('has a hash that follows the passages and not the items', async () => {
  const { retriever, setRubric, write } = await course();
  const { hash } = await retriever();
  await setRubric(asking('Names are clear.'));
  expect((await retriever()).hash).toBe(hash);
  await write('notes/more.md', 'One more thing.');
  expect((await retriever()).hash).not.toBe(hash);
});

it("asks the same of a fault's passage, however its query is worded", () => {
  const signs = Object.entries(FAULT_QUERIES).map(([fault, query]) => {
    expect(signsOf('Other words.', { [fault]: 'Other words.' })).toEqual(signsOf(query, FAULT_QUERIES));
    return signsOf(query, FAULT_QUERIES);
  });
  expect(signs.flat()).toHaveLength(3);
});
