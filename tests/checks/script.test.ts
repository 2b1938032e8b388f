import { expect, test } from 'vitest';
import { grade, program } from '../support/cli.js';

const script = (id, run, rest = {}) => ({ id, kind: 'script', run, ...rest });

test('a script reports by JSON or by its exit status, and a broken one is pending', async () => {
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

test('each test of a report is a case, and stopping early earns nothing more', async () => {
  const junit = `<?xml version="1.0"?><testsuites><testsuite name="list">
    <testcase classname="list" name="adds"/><testcase name="later"><skipped/></testcase>
    <testcase name="sorts"><failure message="1 &lt; 2"><![CDATA[at <sort>]]></failure></testcase>
    <testcase name="frees"><error message="crashed"/></testcase><testcase name="finds"></testcase></testsuite></testsuites>`;
  const results = {
    tests: [
      { name: 'small', score: 1, max_score: 1 },
      { name: 'large', score: 1, max_score: 2, output: 'Too slow.' },
      { name: 'secret', score: 0, max_score: 1, output: 'secret', visibility: 'after_published' },
    ],
  };
  const files = {
    'r/whole.tap':
      '1..5\r\nok 1 - adds\r\nnot ok 2 - sorts\r\n# wanted 3\r\nok 3 # SKIP\r\nnot ok 4 # TODO\r\nok 5\r\n',
    'r/junit.xml': junit,
    'r/results.json': results,
  };
  const tap = (id, run, rest = {}) => script(id, run, { report: 'tap', support: ['r'], ...rest });
  const expected = [
    [tap('whole', 'cat whole.tap; exit 1'), 2 / 3, /Test "sorts" failed\.[\s\S]*wanted 3/],
    [tap('plan-last', 'echo ok; echo not ok; echo 1..2'), 0.5, /Test 2 failed/],
    [tap('crash', './program crash'), 0.25, /stopped before this one ended/],
    [tap('hang', './program hang', { limits: { wall: 0.3 } }), 0.25, /timed out/],
    [tap('forged', 'echo 1..1; echo ok 1; echo not ok 1'), 0, /0 of 1/],
    [tap('late-fault', 'echo 1..1; echo ok 1; exit 3'), 0.5, /exit status 3/],
    [tap('junit', 'echo testing; cat junit.xml', { report: 'junit' }), 0.5, /1 < 2\n +at <sort>[\s\S]*frees/],
    [tap('file', 'cp junit.xml out.xml', { report: 'junit', report_file: 'out.xml' }), 0.5, /2 of 4/],
    [tap('gradescope', 'cat results.json', { report: 'gradescope' }), 0.5, /Too slow[\s\S]*A hidden test/],
    [tap('total', `echo '{"score": 30}'`, { report: 'gradescope', out_of: 40 }), 0.75, /75%/],
    [tap('enough', 'cat whole.tap', { full_marks: 0.6 }), 1, /60% earns full marks/],
    [script('short', `echo '{"score": 0.35}'`, { full_marks: 0.7 }), 0.5, /Your result is 35%/],
    [script('env', 'test "$LEVEL" = 010', { env: { LEVEL: '010' } }), 1, /Passed/],
    [script('so-far', './program hang', { limits: { wall: 0.3 } }), 0, /timed out[\s\S]*ok 1/],
  ];
  const unreadable = [
    tap('no-plan', 'echo ok 1'),
    tap('planted', 'true', { report: 'junit', report_file: 'junit.xml' }),
    tap('cut-off', 'head -2 junit.xml', { report: 'junit' }),
  ];
  const criteria = [...expected.map(([item]) => item), ...unreadable].map((item) => ({
    name: item.id,
    points: 12,
    items: [item],
  }));
  const code = program('puts("1..4\\nok 1"); if (argv[1][0] == \'c\') abort(); system("sleep 9");');
  const { items } = await grade([], code, { files, rubric: { criteria } });
  for (const [{ id }, fraction, message] of expected) {
    expect(items[id].output, id).toMatch(message);
    expect([id, items[id].state, items[id].score]).toEqual([id, 'graded', 12 * fraction]);
  }
  for (const { id } of unreadable) expect([id, items[id].state, items[id].score]).toEqual([id, 'pending', 0]);
  expect(items.gradescope.output).not.toContain('secret');
});

test("a script's leaderboard is kept, and its standard error goes to staff alone", async () => {
  const report = { score: 1, leaderboard: [{ name: 'Seconds', value: 1.5, order: 'asc' }] };
  const { audit, items } = await grade(
    [
      script('timed', `echo '${JSON.stringify(report)}'`),
      script('broken', 'echo Checking; echo no such table >&2; exit 1'),
    ],
    program(''),
  );
  expect(JSON.stringify(audit)).toContain(JSON.stringify(report.leaderboard));
  expect(audit.review).toMatchObject([{ id: 'broken', reason: expect.stringContaining('no such table') }]);
  expect(items.broken.output).not.toContain('no such table');
});

test('scripts and cases find the program and the helpers that make built', async () => {
  const { results } = await grade(
    [
      script('both-names', './program | grep helped && ./shell | grep helped && ./tools/helper'),
      { id: 'case', kind: 'io', cases: [{ stdout: 'helped' }] },
    ],
    {
      Makefile: 'all: shell tools/helper\n',
      'shell.c': program('return system("tools/helper") != 0;'),
      'tools/helper.c': program('puts("helped");'),
    },
    { rubric: { build: { make: { target: 'all', program: 'shell' } } } },
  );
  expect(results.score, JSON.stringify(results.tests)).toBe(10);
});
