/** A student's code or answer, with its evidence marked. */
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import makefile from 'highlight.js/lib/languages/makefile';
import { createLowlight } from 'lowlight';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { SourceView, Span } from '../class/view.js';
import { Scroller } from './parts.js';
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

export interface Marks {
  evidence?: Span[];
  flagged?: Span[];
  /** Of a document, the only part to show. */
  section?: Span;
}

export function Work({ sources, marks }: { sources: SourceView[]; marks: Marks }) {
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = pane.current?.parentElement;
    const mark = box?.querySelector<HTMLElement>('.line.flagged') ?? box?.querySelector<HTMLElement>('mark');
    box?.scrollTo({ top: mark ? mark.offsetTop - box.clientHeight / 3 : 0 });
  }, [sources[0], marks]);
  return (
    <Scroller label="The work" kind="card work">
      <div ref={pane}>
        {sources.length === 0 && (
          <p class="quiet">There is no text to show here. The upload itself is on Gradescope.</p>
        )}
        {sources.map((source) => (
          <File key={source.path} source={source} marks={marks} />
        ))}
      </div>
    </Scroller>
  );
}

function File({ source, marks: { evidence = [], flagged = [], section } }: { source: SourceView; marks: Marks }) {
  const { path, text } = (state.hidesNames && source.masked) || source;
  const language = Object.entries(LANGUAGES).find(([, pattern]) => pattern.test(path))?.[0];
  const lines = useMemo(() => linesOf(text.trimEnd(), language), [text, language]);
  const covers = (spans: Span[], number: number) =>
    spans.some(({ file, line, lastLine }) => file === source.path && number >= line && number <= lastLine);
  const [first, last] = section?.file === source.path ? [section.line, section.lastLine] : [1, MOST.lines];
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
              {tokens.map(([value, token]) => (token ? <span class={token}>{value}</span> : value))}
              {'\n'}
            </Line>
          );
        })}
      </pre>
      {!section && lines.length > last && <p class="quiet">The rest is left out.</p>}
    </figure>
  );
}
