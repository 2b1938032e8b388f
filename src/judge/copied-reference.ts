/** Notices an answer that repeats the reference, which suggests that the reference has leaked. */

/** Honest answers often match a reference that is no longer than a definition. */
const LEAST_WORDS = 12;
const LEAST_SHARE = 0.8;
const RUN = 3;

export const wordsOf = (text = ''): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

const runsIn = (words: readonly string[]) => words.slice(RUN - 1).map((_, at) => words.slice(at, at + RUN).join(' '));

/** The reference's words count where they stand in a run that the answer has too. Those that the question gave do not. */
export function repeatsReference(answer: string, reference = '', question = ''): boolean {
  const words = wordsOf(reference);
  const sharedWith = (text: string) => {
    const runs = new Set(runsIn(wordsOf(text)));
    return new Set(
      runsIn(words).flatMap((run, at) => (runs.has(run) ? Array.from({ length: RUN }, (_, step) => at + step) : [])),
    );
  };
  const given = sharedWith(question);
  const secret = words.length - given.size;
  return secret >= LEAST_WORDS && [...sharedWith(answer)].filter((at) => !given.has(at)).length >= LEAST_SHARE * secret;
}
