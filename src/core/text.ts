export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** "a, b and c", naming at most `most`. */
export function listOf(names: readonly string[], most = 8): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** The start of a text that may be huge, with a line that says what was left out. */
export function excerpt(text: string, mostLines = 12, mostWidth = 160): string {
  const lines = text.replace(/\n$/, '').split('\n');
  const shown = lines.slice(0, mostLines).map((line) => shorten(line, mostWidth));
  if (lines.length > mostLines) shown.push(`… ${plural(lines.length - mostLines, 'more line')}`);
  return shown.join('\n');
}

/** The line, counted from 1, on which an offset lies. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Spells a character that cannot be seen. A lone surrogate from DC80 on stands for a byte that was not UTF-8. */
export function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const hex = (value: number, digits: number) => value.toString(16).toUpperCase().padStart(digits, '0');
  if (code < 0x20 || code === 0x7f) return `\\x${hex(code, 2)}`;
  return code >= 0xdc80 && code <= 0xdcff ? `\\x${hex(code - 0xdc00, 2)}` : `<U+${hex(code, 4)}>`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export const percent = (share: number): string => `${Math.round(share * 1000) / 10}%`;

/** "21 hours" or "1 hour and 5 minutes". Days are left out, since the clocks may change during one. */
export function timeSpan(minutes: number): string {
  const whole = Math.max(1, Math.ceil(minutes));
  const parts = [
    [Math.floor(whole / 60), 'hour'],
    [whole % 60, 'minute'],
  ] as const;
  return listOf(parts.flatMap(([count, unit]) => (count > 0 ? plural(count, unit) : [])));
}

/** An address or a time, in what a test framework printed. */
export const VARIES = /\b0x[0-9a-f]{6,}\b|\b\d+(\.\d+)? ?(ms|µs|ns)\b/gi;
