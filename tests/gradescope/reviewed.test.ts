import { expect, test } from 'vitest';
import { course, work } from '../support/class.js';
import { deploy } from '../support/gradescope.js';

test('the zip holds each record once, and students with the same work each get their own grade', async () => {
  const upload = { 'main.c': work(2) };
  const submissions = Object.fromEntries([1, 2, 3].map((id) => [`submission_${id}/main.c`, upload['main.c']]));
  const overrides = '- { submission: 2, adjust: -3, note: Copied. }';
  const { folder, regrade, server } = await course(submissions, { files: { 'overrides.yaml': overrides } });
  await regrade();
  const asked = server.requests.length;
  const { files, submit } = await deploy(folder, { env: server.env, args: ['--grades', 'run', '--no-check'] });
  const reviewed = Object.entries(files).flatMap(([name, content]) =>
    name.includes('/reviewed/') ? `${content}` : [],
  );
  expect(reviewed.join().match(/"rubricate":/g)).toHaveLength(3);

  const scores = [];
  for (const id of [1, 2, 9]) scores.push((await submit(upload, { metadata: { id } })).results.score);
  expect([scores, server.requests.length]).toEqual([[10, 7, 10], asked]);
});
