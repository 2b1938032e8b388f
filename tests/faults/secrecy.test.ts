import fc from 'fast-check';
import { expect, test } from 'vitest';
import { traced } from './course.js';

/** `last_word` steps over the end of its text, into whichever constant of the tests lies next. */
const PROGRAM = `#include <stdio.h>
#include <string.h>
int last_word(const char *text) {
  const char *word = text + strlen(text) + 1;
  return word[0] == 0;
}
int main(void) {
  int n, total = 0;
  scanf("%d", &n);
  for (int i = 1; i < n; i++)
    total += i;
  printf("%d\\n", total);
}
`;

const suite = (secret) => `#include <assert.h>
int last_word(const char *);
void test_shown(void) { assert(last_word("ab") == 2); }
void test_kept_back(void) { const char *hidden_variable = "${secret}"; assert(last_word(hidden_variable) == 2); }
`;

test('nothing that the debugger tells depends on a hidden case or a hidden test', async () => {
  const hidden = fc.record({ stdin: fc.nat(99).map(String), secret: fc.stringMatching(/^[a-z]{9}$/) });
  async function viewWith({ stdin, secret }) {
    const io = { kind: 'io', cases: [{ stdin: '3', stdout: '6' }] };
    const unit = { kind: 'unit', tests: 'tests.c' };
    const items = [
      { id: 'secret-io', kind: 'io', visibility: 'hidden', cases: [{ stdin, stdout: secret }] },
      { id: 'secret-unit', ...unit, visibility: 'hidden', except: ['*shown'] },
      { id: 'io', ...io },
      { id: 'unit', ...unit, only: ['*shown'] },
    ];
    const { results, audit } = await traced(items, PROGRAM, { files: { 'tests.c': suite(secret) } });
    const view = { output: results.output, tests: results.tests.filter(({ visibility }) => visibility === 'visible') };
    expect(audit.traced.map(({ id, traces }) => [id, traces.length])).toEqual([
      ['io', 1],
      ['unit', 1],
    ]);
    expect(JSON.stringify([view, audit.traced])).not.toMatch(new RegExp(`${secret}|hidden_variable|kept_back`));
    return [view, audit.traced.map(({ traces }) => traces)];
  }
  const property = fc.asyncProperty(hidden, hidden, async (one, other) => {
    expect(await viewWith(one)).toEqual(await viewWith(other));
  });
  await fc.assert(property, { seed: 22, numRuns: 1, endOnFailure: true });
});
