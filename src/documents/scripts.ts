/** Superscripts and subscripts, as they are typed in plain text: `2^n`, `log_2 n`, `x^(n+1)`. */
export type Script = '^' | '_';

export interface Stretch {
  text: string;
  script?: Script;
}

const ONE_TERM = /^([\d.]+|.\p{M}*|\([^()]*\))$/u;
/** These mean the same on the line. */
const ORNAMENT = /^(st|nd|rd|th|[®™°ºª′*]|)$/;
/** A longer stretch is small print. */
const LONGEST_SCRIPT = 30;

export const grouped = (text: string): string => (ONE_TERM.test(text) ? text : `(${text})`);

export function joinScripts(stretches: readonly Stretch[]): string {
  const merged: Stretch[] = [];
  for (const { text, script } of stretches.filter((each) => each.text !== '')) {
    const last = merged.at(-1);
    if (last && last.script === script) last.text += text;
    else merged.push({ text, script });
  }
  return merged
    .map(({ text, script }, at) => {
      const core = text.trim();
      if (!script || at === 0 || ORNAMENT.test(core) || core.length > LONGEST_SCRIPT) return text;
      const after = text.slice(text.trimEnd().length);
      const runsOn = !after && !merged[at + 1]?.script && /^[\p{L}\d]/u.test(merged[at + 1]?.text ?? '');
      return `${script}${runsOn ? `(${core})` : grouped(core)}${after}`;
    })
    .join('');
}
