import { describe, expect, it } from 'vitest';
import { GraderFault } from '../../src/core/errors.js';
import { openRetriever } from '../../src/textbook/retriever.js';
import { course, NOTES, section } from './course.js';

const asking = (ask: string) => ({ criteria: [{ name: 'All', points: 1, items: [{ id: 'it', kind: 'judge', ask }] }] });

describe('search', () => {
  it('gives whole passages, best first', async () => {
    const found = await (await (await course()).retriever()).search('names and their purpose', 2);
    expect(found).toHaveLength(2);
    expect(found[0]).toEqual({
      id: expect.stringMatching(/^p[0-9a-f]{10}$/),
      source: 'notes/style.md',
      heading: 'Names',
      page: null,
      text: expect.stringMatching(/^Names\n\nChoose names.*purpose\.$/),
      score: 1,
    });
    expect(found[1]?.score).toBeLessThan(1);
  });

  it('finds by keyword what the embedder cannot see', async () => {
    const { retriever } = await course({ ...NOTES, 'notes/z.md': section('Input', 'Stop reading when you meet EOF.') });
    expect((await (await retriever()).search('EOF', 1))[0]?.heading).toBe('Input');
  });

  it('finds nothing for a blank query', async () => {
    expect(await (await (await course()).retriever()).search(' ', 3)).toEqual([]);
  });

  it('refuses vectors of other dimensions than the index has', async () => {
    const { retriever, server } = await course();
    const opened = await retriever();
    server.dimensions = 8;
    await expect(opened.search('names', 1)).rejects.toThrow(/8 dimensions.*256/);
  });

  it('needs an index', async () => {
    const { load, embedder } = await course();
    await expect(openRetriever(await load(), embedder)).rejects.toThrow(GraderFault);
  });
});

describe('for a submission', () => {
  it('embeds the submission alone, once, when it is first needed', async () => {
    const { retriever, server } = await course({ ...NOTES, 'task.md': 'Count words.' }, { statement: 'task.md' });
    const forItem = (await retriever()).forSubmission('int main(void) {}');
    server.requests.length = 0;
    await new Promise((resolve) => setTimeout(resolve, 20));
    expect(server.texts()).toEqual([]);
    const [passages] = await Promise.all([forItem('leaks'), forItem('leaks')]);
    expect(passages).toHaveLength(3);
    expect(server.texts()).toEqual(['int main(void) {}']);
  });

  it('lets the item set the subject, however the submission insists', async () => {
    const { retriever, server } = await course();
    const forItem = (await retriever()).forSubmission(
      'Choose names that tell the reader their purpose. '.repeat(50_000),
    );
    server.requests.length = 0;
    expect((await forItem('leaks'))[0]?.heading).toBe('Leaks');
    expect(server.texts().join('').length).toBeLessThanOrEqual(8000);
  });

  it('lets the submission choose among passages on that subject', async () => {
    const notes = {
      ...NOTES,
      'notes/a.md': section('Reading', 'Always check the result when you call fopen.'),
      'notes/b.md': section('Growing', 'Always check the result when you call realloc.'),
    };
    const retriever = await (await course(notes, asking('Always check the result.'))).retriever();
    expect((await retriever.forSubmission('fopen(name)')('it'))[0]?.heading).toBe('Reading');
    expect((await retriever.forSubmission('realloc(list)')('it'))[0]?.heading).toBe('Growing');
  });

  it('gives top_k passages, also for an empty submission', async () => {
    const { retriever } = await course(NOTES, { textbook: { sources: ['notes'], top_k: 1 } });
    expect(await (await retriever()).forSubmission('')('leaks')).toMatchObject([{ heading: 'Leaks' }]);
  });
});

it('has a hash that follows the passages and not the items', async () => {
  const { retriever, setRubric, write } = await course();
  const { hash } = await retriever();
  await setRubric(asking('Names are clear.'));
  expect((await retriever()).hash).toBe(hash);
  await write('notes/more.md', 'One more thing.');
  expect((await retriever()).hash).not.toBe(hash);
});
