/** One file as text, with its evidence marked and its comments at their lines. */
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import makefile from 'highlight.js/lib/languages/makefile';
import { createLowlight } from 'lowlight';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { onceEach } from '../../core/once.js';
import type { ItemDetail, SourceView, Span, StudentView } from '../class/view.js';
import { masked } from './names.js';
import { cut, findQuotes } from './quotes.js';
import { state } from './store.js';

const lowlight = createLowlight({ c, cpp, makefile });
const LANGUAGES = { c: /\.[ch]$/, cpp: /\.(cpp|cc|cxx|hpp|hh|hxx|tpp|ipp|tcc|txx|inl)$/, makefile: /makefile$|\.mk$/i };
/** Past these, colours and further lines would only make the page slow. */
const MOST = { coloured: 100_000, lines: 5000 };

type Token = [text: string, kind?: string];
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function linesOf(text: string, language?: string): Token[][] {
  const flatten = (node: Node, kind?: string): Token[] => {
    if (node.type === 'text') return [[node.value, kind]];
    return node.type === 'element'
      ? node.children.flatMap((child) => flatten(child, `${[node.properties.className].flat()[0]}`))
      : [];
  };
  const tokens: Token[] =
    language && text.length < MOST.coloured
      ? lowlight.highlight(language, text).children.flatMap((node) => flatten(node))
      : [[text]];
  const lines: Token[][] = [[]];
  for (const [value, kind] of tokens) {
    for (const [index, part] of value.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push([part, kind]);
    }
  }
  return lines;
}

/** Without `files` and `originals`, all are shown. Of a source with a `section`, only that is. */
export type Marks = Partial<
  Pick<ItemDetail, 'files' | 'originals' | 'section' | 'place' | 'evidence' | 'flagged' | 'quotes'>
>;

export const languageOf = (path: string) => Object.entries(LANGUAGES).find(([, pattern]) => pattern.test(path))?.[0];
const shownOf = (source: SourceView) => (state.hidesNames && source.masked) || source;
/** It can be called ahead, while staff read the case before. */
export const linesIn = onceEach(({ path, text }: SourceView) => linesOf(text.trimEnd(), languageOf(path)));
export const shownPath = (source: SourceView, student: StudentView) => masked(shownOf(source).path, [student]);

export interface Comments {
  /** What stands below a line. */
  below(file: string, line: number): ComponentChildren;
  /** The line that a comment is being written for. */
  chosen?: { file: string; line: number };
  choose?(file: string, line: number): void;
}

interface Props {
  student: StudentView;
  source: SourceView;
  marks: Marks;
  comments?: Comments;
}

export function Source({ student, source, marks, comments }: Props) {
  const { text } = shownOf(source);
  const language = languageOf(source.path);
  const lines = linesIn(shownOf(source));
  const { section } = marks;
  const [first, last] = section?.file === source.path ? [section.line, section.lastLine] : [1, MOST.lines];
  // Preact skips a node that it has seen, so a key's or a save's redrawing costs nothing here.
  const rows = useMemo(() => marked(source.path, text, lines.slice(first - 1, last), first, marks), [lines, marks]);
  const choose = language && comments?.choose;
  function onClick({ target, offsetX }: MouseEvent) {
    const line = target as HTMLElement;
    const isOnNumber = line.dataset.number && offsetX < Number.parseFloat(getComputedStyle(line).paddingLeft);
    if (choose && isOnNumber) choose(source.path, Number(line.dataset.number));
  }
  const chosen = comments?.chosen?.file === source.path ? comments.chosen.line : undefined;
  return (
    <figure>
      <figcaption>{shownPath(source, student)}</figcaption>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the form has a key of its own, and a field for the line */}
      <pre class={language ? `code ${choose ? 'commentable' : ''}` : 'prose'} onClick={onClick}>
        {rows.flatMap((row, index) =>
          [
            first + index === chosen ? (
              <span key="chosen" class="chosen">
                {row}
              </span>
            ) : (
              row
            ),
            comments?.below(source.path, first + index) ?? [],
          ].flat(),
        )}
      </pre>
      {!section && lines.length > last && <p class="quiet">The rest is left out.</p>}
    </figure>
  );
}

function marked(path: string, text: string, lines: Token[][], first: number, marks: Marks) {
  const { evidence = [], flagged = [], quotes = [] } = marks;
  const covers = (spans: Span[], number: number) =>
    spans.some(({ file, line, lastLine }) => file === path && number >= line && number <= lastLine);
  const plain = text.split('\n');
  const starts = [0];
  for (const line of plain) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const stretches = quotes.flatMap(({ file, line, lastLine, words }) =>
    file === path ? findQuotes(text.slice(0, starts[lastLine]), [words], starts[line - 1]) : [],
  );
  const contentOf = (tokens: Token[], number: number) =>
    stretches.length > 0
      ? cut(plain[number - 1] ?? '', starts[number - 1] ?? 0, stretches).map(([piece, isQuoted]) =>
          isQuoted ? <mark>{piece}</mark> : piece,
        )
      : tokens.map(([value, token]) => (token ? <span class={token}>{value}</span> : value));
  return lines.map((tokens, index) => {
    const number = first + index;
    const kind = covers(flagged, number) ? 'flagged' : covers(evidence, number) ? 'evidence' : '';
    const Line = kind ? 'mark' : 'span';
    return (
      <Line key={number} class={`line ${kind}`} data-number={number}>
        {kind && (
          <span class="unseen">
            {kind}, line {number}:{' '}
          </span>
        )}
        {contentOf(tokens, number)}
        {'\n'}
      </Line>
    );
  });
}
