import { expect, test } from 'vitest';
import { causeInSource } from '../../src/checks/source-causes.js';
import { withOutlines } from '../../src/mutation/outline.js';
import { causeOf } from '../../src/report/measured/causes.js';
import { meaningOf } from '../../src/report/measured/compiler-causes.js';

const at = (line) => ({ file: 'main.c', line });
const NULL = { kind: 'null-pointer' };
const PAST = { kind: 'out-of-bounds', side: 'past', access: 'wrote' };
const PAST_BLOCK = { ...PAST, onHeap: true, allocatedAt: at(2) };
const ONE_PAST = { kind: 'index-out-of-bounds', index: 5, length: 5 };

/** `before` is on line 2, and the fault on line 3. A string is what the debugger saw there. */
function causeFor(found, before, faulty) {
  const source = `int f(int count, char *text) {\n${before}\n${faulty}\n}\n`;
  const symptom = typeof found === 'string' ? { fault: { kind: 'output-differs' }, event: found } : { fault: found };
  return withOutlines({ program: { language: 'c' } }, new Map([['main.c', source]]), (outlines) => {
    const { kind, ...values } = causeInSource({ ...symptom, at: at(3) }, outlines) ?? {};
    return kind && causeOf(symptom.fault, { kind, values });
  });
}

test.each([
  [NULL, 'int n;', 'scanf("%s %d", text, n);', /address.*&.*value of `n`/],
  [NULL, 'int v[3][3];', 'scanf("%d", v[0][1]);', /value of `v\[0\]\[1\]`/],
  [NULL, '', 'printf("%d%% %s", count, text[0]);', /`text\[0\]` is a single character.*%s/],
  [NULL, 'int *p;', '*p = 1;', /Line 2 declares the pointer `p`/],
  [PAST_BLOCK, 'int *v = (int *) malloc(count);', 'v[1] = 0;', /`count`, which counts bytes.*sizeof\(int\)/],
  [PAST_BLOCK, 'struct big *v; v = malloc(sizeof(v));', 'v->last = 0;', /size of the pointer itself/],
  [PAST_BLOCK, 'char *s = malloc(strlen(text));', 'strcpy(s, text);', /strlen does not count/],
  [ONE_PAST, 'int v[5], i; for (i = 0; i <= count; i++)', 'v[i] = 0;', /line 2 runs while `i <= count`/],
  [PAST, 'char s[4];', 'scanf("%s", s);', /scanf does not know how large/],
  [{ ...PAST, access: 'read' }, 'char s[1] = {1};', 'puts(s);', /puts reads on until/],
  [{ kind: 'leak' }, '', 'text = malloc(8);', /malloc gives you.*free/],
  [{ kind: 'division-by-zero' }, '', 'return 8 / 2 % (count - 1);', /divisor here is `\(count - 1\)`\./],
  [{ kind: 'stack-overflow' }, '', 'return f(count, text);', /f calls itself/],
  [{ kind: 'bad-array-size' }, 'int n;', 'int v[n]; scanf("%d", &n);', /`n` has no value yet/],
  ['looped', 'int c;', "while ((c = getchar()) != '\\n') count++;", /never checks whether the input has ended/],
  ['looped', 'int c;', "while ((c = getchar()) != ' ' || c != EOF) count++;", /always true.*whatever `c` is/],
  [ONE_PAST, "int c; while (c != 'a' || c != ' ')", 'text[count++] = c = getchar();', /line 2 .* always true/],
  [{ ...PAST, variable: 'i' }, '', 'memset(text, 0, 8);', /`i` is declared outside f/],
  ['printed', 'float x = 1;', 'printf("%d", x);', /`x` is a float or a double.*%d/],
])('%j after %j at %j has its cause', async (found, before, faulty, cause) => {
  expect(await causeFor(found, before, faulty)).toMatch(cause);
});

test.each([
  [NULL, 'int *p = 0, v[3][3];', 'scanf("%d %d", p, v[0]);'],
  [NULL, 'int *p; make(&p);', '*p = 1;'],
  [PAST_BLOCK, 'int *v = malloc(count * sizeof *v);', 'v[count] = 0;'],
  [PAST_BLOCK, 'int bytes = count * sizeof(int), *v = malloc(bytes);', 'v[count] = 0;'],
  [PAST_BLOCK, 'char *s = malloc(count);', 's[count] = 0;'],
  [ONE_PAST, 'int v[5], i; for (i = 0; i <= count - 1; i++)', 'v[i] = 0;'],
  [{ kind: 'division-by-zero' }, '', 'return 1 / count + 1 / text[0];'],
  ['looped', 'int c;', 'while ((c = getchar()) != EOF) count++;'],
  ['looped', 'int c;', "while (c != ' ' || count != 'a' || c != 32) count++;"],
  [{ ...PAST, variable: 's' }, 'char s[4];', 'memset(s, 0, 8);'],
  ['printed', 'float x = 1;', 'printf("%*d %f", count, count, x);'],
])('%j after %j at %j is given no cause that the code does not show', async (found, before, faulty) => {
  expect(await causeFor(found, before, faulty)).toBeUndefined();
});

test.each([
  ["format '%d' expects argument of type 'int *', but argument 2 has type 'int'", /needs the address/],
  ["format '%d' expects argument of type 'int *', but argument 2 has type 'float *'", /has the type float/],
  ["format '%d' expects argument of type 'int', but argument 2 has type 'int *'", /takes the values themselves/],
  ["format '%s' expects argument of type 'char *', but argument 2 has type 'int'", /for a whole string/],
  ["implicit declaration of function 'strlen'", /<string\.h>/],
  ["implicit declaration of function 'draw'", /no function named draw/],
  ["'n' redeclared as different kind of symbol", /`n` is declared for a second time/],
])('gcc says %j', (message, meaning) => {
  expect(meaningOf(message)).toMatch(meaning);
});

test.each([
  ['1 2', '1 2\udcff', /EOF/],
  ['6\n', '6/n', /backslash/],
  ['1\t2\n', '1\t2\t\n', /after its last character/],
  ['mean: 3.00\n', 'mean: 3.000000\n', /3\.000000 where 3\.00 .* after the point/],
  ['00:01:00\n', '0:1:0\n', /zeros in front/],
  ['3\n', 'Type a number\n', /a prompt/],
  ['3.00\n', '6.00\n', /^$/],
  ['100\n', '10\n', /^$/],
  ['99888888888888888888888\n', '99888888888888888888887\n', /^$/],
  ['a/n', 'b/n', /^$/],
])('where %j is expected, the cause of %j', (expected, got, cause) => {
  expect(causeOf({ kind: 'output-differs', line: 1, expected, got }) ?? '').toMatch(cause);
});
