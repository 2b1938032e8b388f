import { expect, test } from 'vitest';
import { grade, program } from '../support/cli.js';

test('a script reports by JSON or by its exit status, and a broken one is pending', async () => {
  const script = (id, run, rest = {}) => ({ id, kind: 'script', run, ...rest });
  const { items } = await grade(
    [
      script('json', 'sh half.sh', { support: ['half.sh'] }),
      script('passes', './program | grep -q hi && test -f main.c'),
      script('fails', 'echo No banner.; exit 1'),
      script('absent', 'no-such-tool'),
      script('wild', `echo '{"score": 7}'`),
    ],
    program('puts("hi");'),
    { files: { 'half.sh': 'echo working\r\necho \'{"score": 0.5, "message": "Half way."}\'\r\n' } },
  );
  expect(Object.values(items).map(({ score, state }) => `${score} ${state}`)).toEqual([
    '1 graded',
    '2 graded',
    '0 graded',
    '0 pending',
    '0 pending',
  ]);
  expect(items.json.output).toContain('Half way.');
  expect(items.fails.output).toContain('No banner.');
});
