const searched = new WeakMap<Buffer, Map<string, boolean>>();

/** Whether a file holds a word, such as a function that a program imports. One program serves many runs, so the answer is kept. */
export function mentions(content: string | Buffer, word: string): boolean {
  if (typeof content === 'string') return content.includes(word);
  const answers = searched.get(content) ?? new Map<string, boolean>();
  const answer = answers.get(word) ?? content.includes(word);
  searched.set(content, answers.set(word, answer));
  return answer;
}
