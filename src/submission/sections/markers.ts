/** Finds every line that might start a section. Which of them do is decided elsewhere. */
import { type Label, labelOfLine, readLabel } from '../../documents/labels.js';

export interface Marker {
  line: number;
  /** As the student wrote it, without Markdown's marks. */
  heading: string;
  /** What else stands on the line, which may be the answer. */
  rest: string;
  /** Of a heading. A line in bold counts as the innermost. */
  level?: number;
  /** `style` is how it is written, such as `**1)`. A list inside an answer often differs. */
  label?: Omit<Label, 'length'> & { style: string };
  /** Its number also goes on from a list in the answer above. */
  mayBeListItem?: boolean;
}

export const BOLD_LEVEL = 7;

const DIRECTIVE =
  /^(?:include\s*[<"]|define\s+[A-Z_]+\b[ (]|ifn?def\s+\w+$|endif\b|pragma\s|else$|if\s+(?:defined|[01]$))/i;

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
    /^(\s*)(?:\| ?|[-*+>] (?=[*_]*\p{L}))?(#{1,6}(?!#))?([\s\p{Cf}]*)(.*)/u.exec(text.slice(0, 100_000)) ?? [];
  const isListItem = /^\s*[-*+>] /.test(text);
  const bold = /^(\*\*|__)(?!_)(.+?)\1(:?)\s*(.*)/.exec(body);
  const plain = (bold ? `${bold[2]}${bold[3]} ${bold[4]}` : body.replace(/^[*_]+(?=[\p{L}\d])/u, ''))
    .replace(/^(\d+)\\(?=[.)])/, '$1')
    .replace(hashes ? /\s+#+\s*$|\s*\{[#.-].*\}$/ : /$/, '')
    .trim();
  const isIndented = indent.replace(/\t/g, '    ').length > 3;
  const underline = body && !above.trim() && body.length < 80 ? /^\s*(?:(={3,})|-{3,})\s*$/.exec(below) : null;
  const level = hashes ? hashes.length : underline ? (underline[1] ? 1 : 2) : bold && !bold[4] ? BOLD_LEVEL : undefined;

  const found = level !== undefined || bold ? readLabel(plain) : labelOfLine(plain);
  if (isListItem && (found?.word !== 'question' || found.isLoose)) return undefined;
  const after = plain.slice(found?.length).replace(/^[*_]*\s*/, '');
  const rest = /^\s*\|/.test(text) ? after.replace(/\s*\|$/, '') : after;
  const isSetOff = level !== undefined || bold !== null;
  if (found && (!isIndented || (found.word && !found.isLoose))) {
    const style = `${indent.length > 1 ? ' ' : ''}${hashes}${bold ? '**' : ''}${plain.slice(0, found.length).replace(/[\p{L}\p{N}\s]/gu, '')}`;
    // A list or a table may only refer to the questions.
    const isLoose = (found.isLoose && !isSetOff) || isListItem || style.includes('|');
    const label = { word: found.word, number: found.number, style, isLoose };
    const heading = level
      ? plain
      : plain
          .slice(0, found.length)
          .replace(/[\s:：.)|–—-]+$/, '')
          .replace(/^\(/, '');
    return { heading, rest, level, label };
  }
  if (level === undefined || isIndented || plain === '' || (hashes && (DIRECTIVE.test(body) || (!gap && level === 1))))
    return undefined;
  // A comment in a pasted script has code right above or below it.
  if (hashes.length === 1 && /[;{}]\s*$|^\s*(\$ |gcc |make\b|\.\/)/.test(below || above)) return undefined;
  return { heading: plain.replace(/:$/, ''), rest: '', level };
}
