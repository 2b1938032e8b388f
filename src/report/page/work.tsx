/** A student's code, answer or report, with its evidence marked. */
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import makefile from 'highlight.js/lib/languages/makefile';
import { createLowlight } from 'lowlight';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Detail, ItemDetail, OriginalView, SourceView, Span, StudentView } from '../class/view.js';
import { Original } from './original.js';
import { Button, count, Scroller, useKeys } from './parts.js';
import { cut, findQuotes } from './quotes.js';
import { change, isEditable, state } from './store.js';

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
type Marks = Partial<Pick<ItemDetail, 'files' | 'originals' | 'section' | 'place' | 'evidence' | 'flagged' | 'quotes'>>;

export function Work({ student, detail, marks }: { student: StudentView; detail: Detail; marks: Marks }) {
  const sources = detail.sources.filter(({ path }) => marks.files?.includes(path) ?? true);
  const own = detail.originals.filter(({ path }) => marks.originals?.includes(path) ?? true);
  const others = detail.originals.filter((each) => !own.includes(each));
  const documents = own.filter(({ source }) => sources.some(({ path }) => path === source));

  const [isRevealed, setRevealed] = useState(false);
  useLayoutEffect(() => setRevealed(false), [state.hidesNames]);
  const isAnonymous = state.hidesNames || student.cells.some((cell) => cell.state === 'blind');
  const isCovered = isEditable && isAnonymous && !isRevealed && detail.originals.length > 0;
  const canSwitch = isEditable && documents.length > 0;
  const showsText = isCovered || !isEditable || (canSwitch && state.showsText);
  function toggle() {
    if (isCovered) setRevealed(true);
    change({ showsText: !showsText });
  }
  useKeys({ o: (isCovered || canSwitch) && toggle });

  const texts = sources.filter(({ path }) => showsText || !documents.some(({ source }) => source === path));
  const show = (original: OriginalView) => (
    <Original
      key={original.path}
      student={student.name}
      original={original}
      place={marks.place?.file === original.source ? marks.place : undefined}
      quotes={marks.quotes?.flatMap(({ file, words }) => (file === original.source ? words : []))}
    />
  );
  const isEmpty = sources.length + own.length === 0;
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = pane.current?.parentElement;
    // A viewer scrolls to the answer itself.
    if (documents.length > 0 && !showsText) return;
    const mark =
      box?.querySelector<HTMLElement>('.line.flagged') ??
      box?.querySelector<HTMLElement>('.line.evidence, .line:has(mark)');
    box?.scrollTo({ top: mark ? mark.offsetTop - box.clientHeight / 3 : 0 });
  }, [sources[0], marks, showsText]);
  return (
    <Scroller label="The work" kind="card work">
      <div ref={pane}>
        {(isCovered || canSwitch) && (
          <div class="row switch">
            <Button onClick={toggle}>
              <kbd>o</kbd> {showsText ? 'Show the original' : 'Show the text that was read'}
            </Button>
            {isCovered && <span class="quiet">It cannot be masked, and may show the student's name.</span>}
          </div>
        )}
        {detail.lacksOriginals && (
          <p class="quiet">
            This run holds no documents or pictures as they were handed in. <code>rubricate regrade</code> adds them.
          </p>
        )}
        {isEmpty && others.length === 0 && (
          <p class="quiet">There is nothing to show here. The upload itself is on Gradescope.</p>
        )}
        {(!showsText || !isEditable) && documents.map(show)}
        {texts.map((source) => (
          <File key={source.path} source={source} marks={marks} />
        ))}
        {!isCovered && own.filter((each) => !documents.includes(each)).map(show)}
        {!isCovered && others.length > 0 && (
          <details open={isEmpty}>
            <summary>{count(others.length, 'other file')} in the upload</summary>
            {others.map(show)}
          </details>
        )}
      </div>
    </Scroller>
  );
}

function File({ source, marks }: { source: SourceView; marks: Marks }) {
  const { evidence = [], flagged = [], quotes = [], section } = marks;
  const { path, text } = (state.hidesNames && source.masked) || source;
  const language = Object.entries(LANGUAGES).find(([, pattern]) => pattern.test(path))?.[0];
  const lines = useMemo(() => linesOf(text.trimEnd(), language), [text, language]);
  const covers = (spans: Span[], number: number) =>
    spans.some(({ file, line, lastLine }) => file === source.path && number >= line && number <= lastLine);
  const [first, last] = section?.file === source.path ? [section.line, section.lastLine] : [1, MOST.lines];
  const plain = text.split('\n');
  const starts = [0];
  for (const line of plain) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const stretches = quotes.flatMap(({ file, line, lastLine, words }) =>
    file === source.path ? findQuotes(text.slice(0, starts[lastLine]), [words], starts[line - 1]) : [],
  );
  const contentOf = (tokens: Token[], number: number) =>
    stretches.length > 0
      ? cut(plain[number - 1] ?? '', starts[number - 1] ?? 0, stretches).map(([piece, isQuoted]) =>
          isQuoted ? <mark>{piece}</mark> : piece,
        )
      : tokens.map(([value, token]) => (token ? <span class={token}>{value}</span> : value));
  return (
    <figure>
      <figcaption>{path}</figcaption>
      <pre class={language ? 'code' : 'prose'}>
        {lines.slice(first - 1, last).map((tokens, index) => {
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
        })}
      </pre>
      {!section && lines.length > last && <p class="quiet">The rest is left out.</p>}
    </figure>
  );
}
