/** Finds every line that might start a section. Which of them do is decided elsewhere. */
export interface Marker {
  line: number;
  /** As the student wrote it, without Markdown's marks. */
  heading: string;
  /** What else stands on the line, which may be the answer. */
  rest: string;
  /** Of a heading. A line in bold counts as the innermost. */
  level?: number;
  label?: Label;
}

export interface Label {
  /** In lower case, "q" spelt out, and empty for a plain number. */
  word: string;
  number: string;
  /** How it is written, such as `**1)`. A list inside an answer often differs. */
  style: string;
  /** No mark sets it off, as in "Q2 it is linear". */
  isLoose: boolean;
}

/** From the word most likely to number whole answers to the least. */
export const LABEL_WORDS = ['question', 'problem', 'exercise', 'task', 'part', 'section', 'answer'];
export const BOLD_LEVEL = 7;

const WORDED = new RegExp(
  `^(${LABEL_WORDS.join('|')}|q)(?:\\s*[.#]?\\s*(\\d+(?:\\.\\d+)*(?:[a-z]|\\([a-z]\\))?)|(?<=..)\\s+([a-h]|[ivx]{1,4})(?=\\s*([:.)–—-]|$)))(?![\\w'’])`,
  'i',
);
const NUMBERED = /^\(?(\d{1,2}[a-z]?)(?:([.):])(?!\d)|(\s+[-–—])\s|$)/i;
const SEPARATOR = /^\s*(?:[:.)\]–—-]+|$)/;
/** "Question 2 asks the same" is a sentence. */
const CONTINUES_SENTENCE =
  /^\s*(?:,|(?:is|was|and|or|of|has|had|asks?|asked|shows?|showed|says?|said|covers?|explains?|above|below|also|already)\b)/i;
const DIRECTIVE =
  /^(?:include\s*[<"]|define\s+[A-Z_]+\b[ (]|ifn?def\s+\w+$|endif\b|pragma\s|else$|if\s+(?:defined|[01]$))/i;

export function readLabel(text: string): (Omit<Label, 'style'> & { length: number }) | undefined {
  const worded = WORDED.exec(text);
  if (worded) {
    const word = `${worded[1]}`.toLowerCase();
    const number = `${worded[2] ?? worded[3]}`.toLowerCase().replace(/^0+(?=\d)|[()]/g, '');
    const separator = SEPARATOR.exec(text.slice(worded[0].length))?.[0];
    return {
      word: word === 'q' ? 'question' : word,
      number,
      isLoose: separator === undefined,
      length: worded[0].length + (separator?.length ?? 0),
    };
  }
  const numbered = NUMBERED.exec(text);
  if (!numbered) return undefined;
  const number = `${numbered[1]}`.toLowerCase().replace(/^0+(?=\d)/, '');
  return { word: '', number, isLoose: !numbered[2] && !numbered[3], length: numbered[0].length };
}

export function findMarkers(lines: readonly string[]): Marker[] {
  const markers: Marker[] = [];
  // A document that is indented as a whole has no code in it for that.
  const margin = lines.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), 80);
  for (let line = 0; line < lines.length; line += 1) {
    const text = lines[line]?.slice(margin) ?? '';
    const fence = /^\s*(`{3,}|~{3,})[^`]*$/.exec(text)?.[1];
    // A fence that is never closed hides nothing.
    if (fence)
      line = Math.max(
        line,
        lines.findIndex((other, at) => at > line && other.trim().startsWith(fence)),
      );
    const marker = fence ? undefined : readMarker(text, lines[line - 1] ?? '', lines[line + 1] ?? '');
    if (marker) markers.push({ ...marker, line });
  }
  return markers;
}

function readMarker(text: string, above: string, below: string): Omit<Marker, 'line'> | undefined {
  const [, indent = '', hashes = '', gap = '', body = ''] =
    /^(\s*)(#{1,6}(?!#))?(\s*)(.*)/.exec(text.slice(0, 100_000)) ?? [];
  const bold = /^(\*\*|__)(.+?)\1(:?)\s*(.*)/.exec(body);
  const plain = (bold ? `${bold[2]}${bold[3]} ${bold[4]}` : body.replace(/^[*_]+(?=\w)/, ''))
    .replace(hashes ? /\s+#+\s*$|\s*\{[#.-].*\}$/ : /$/, '')
    .trim();
  const isIndented = indent.replace(/\t/g, '    ').length > 3;
  const underline = body && !above.trim() && body.length < 80 ? /^\s*(?:(={3,})|-{3,})\s*$/.exec(below) : null;
  const level = hashes ? hashes.length : underline ? (underline[1] ? 1 : 2) : bold && !bold[4] ? BOLD_LEVEL : undefined;

  const found = readLabel(plain);
  const rest = plain.slice(found?.length).replace(/^[*_]*\s*/, '');
  const isSetOff = level !== undefined || bold !== null;
  const isLabel = found && (!found.isLoose || isSetOff || (found.word !== '' && !CONTINUES_SENTENCE.test(rest)));
  if (isLabel && (!isIndented || (found.word && !found.isLoose))) {
    const style = `${indent.length > 1 ? ' ' : ''}${hashes}${bold ? '**' : ''}${plain.slice(0, found.length).replace(/[\w\s]/g, '')}`;
    const label = { word: found.word, number: found.number, style, isLoose: found.isLoose && !isSetOff };
    const heading = level
      ? plain
      : plain
          .slice(0, found.length)
          .replace(/[\s:.)–—-]+$/, '')
          .replace(/^\(/, '');
    return { heading, rest, level, label };
  }
  if (level === undefined || isIndented || plain === '' || (hashes && (DIRECTIVE.test(body) || (!gap && level === 1))))
    return undefined;
  // A comment in a pasted script has code right above or below it.
  if (hashes.length === 1 && /[;{}]\s*$|^\s*(\$ |gcc |make\b|\.\/)/.test(below || above)) return undefined;
  return { heading: plain.replace(/:$/, ''), rest: '', level };
}
