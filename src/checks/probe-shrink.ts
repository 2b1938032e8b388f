/** Makes a failing input smaller, knowing nothing of its format. */

const MOST_TRIES = 400;
/** What a run that reaches its time limit counts for. */
export const SLOW_TRY = 80;
const COUNTS_TRIED = 2;
const INTEGER = /(?<![\w.])-?\d+(?![\w.])/g;
const LINE = /.*\n|.+/g;
const WORDS = [/[ \t]+\S+/g, /\S+[ \t]+/g];
/** Not of a number, and never the last one left of a word. */
const LETTERS = [/(?<=\S)[^\s\d.\x80-\xff-]/g, /[^\s\d.\x80-\xff-](?=\S)/g];

const replaced = (text: string, { 0: old, index }: RegExpExecArray, next: string) =>
  text.slice(0, index) + next + text.slice(index + old.length);

/** Without a run of pieces, long runs first. An input often states how many follow, so a count may drop with them. */
function* withoutPieces(input: string, pattern: RegExp): Generator<string> {
  const pieces = [...input.matchAll(pattern)];
  for (let size = Math.ceil(pieces.length / 2); size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let end = pieces.length; end >= size; end -= size) {
      const run = pieces.slice(end - size, end);
      const [start = 0, text] = [run[0]?.index, run.map(([piece]) => piece).join('')];
      if (!input.startsWith(text, start)) continue;
      const [head, tail] = [input.slice(0, start), input.slice(start + text.length)];
      const counts = [...head.matchAll(INTEGER)].filter(
        ([count]) => Number(count) >= size && Number(count) <= input.length,
      );
      for (const count of counts.slice(0, COUNTS_TRIED))
        yield replaced(head, count, `${Number(count[0]) - size}`) + tail;
      yield head + tail;
    }
  }
}

function* withSmallerNumbers(input: string): Generator<string> {
  for (const number of input.matchAll(/-?\d+(\.\d+)?/g)) {
    const value = Number(number[0]);
    const smaller = [0, 1, -1, value / 10, value / 2, value, value - Math.sign(value)].map(Math.trunc);
    for (const other of new Set(smaller))
      if (Math.abs(other) < Math.abs(value) && Number.isSafeInteger(other)) yield replaced(input, number, `${other}`);
  }
}

const dropping = (pattern: RegExp) => (input: string) => withoutPieces(input, pattern);
/** None joins two lines or two words. A lax `valid` would allow that, and a right program might then fail. */
const PASSES = [...[LINE, ...WORDS].map(dropping), withSmallerNumbers, ...LETTERS.map(dropping)];

/** `attempt` says whether an input still fails, and how many tries that counts for. */
export async function shrink(
  input: string,
  attempt: (input: string) => Promise<{ fails: boolean; tries: number }>,
): Promise<string> {
  const seen = new Set([input]);
  let left = MOST_TRIES;

  async function firstFailing(candidates: Iterable<string>): Promise<string | undefined> {
    for (const candidate of candidates) {
      if (left <= 0) break;
      if (seen.has(candidate)) continue;
      seen.add(candidate);
      const { fails, tries } = await attempt(candidate);
      left -= tries;
      if (fails) return candidate;
    }
    return undefined;
  }

  let best = input;
  let before: string | undefined;
  while (best !== before) {
    before = best;
    for (const pass of PASSES)
      for (let next = await firstFailing(pass(best)); next !== undefined; next = await firstFailing(pass(best)))
        best = next;
  }
  return best;
}
