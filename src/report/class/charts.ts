/** Charts as inline SVG. */
import { parse, View } from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';

const ACCENT = '#3b6fd4';
const config = {
  background: 'transparent',
  view: { stroke: null },
  font: 'system-ui, sans-serif',
  axis: {
    labelColor: 'currentColor',
    titleColor: 'currentColor',
    gridColor: '#8883',
    domainColor: '#888',
    tickColor: '#888',
    labelFontSize: 12,
    titleFontSize: 12,
  },
};

function draw(spec: TopLevelSpec): Promise<string> {
  return new View(parse(compile({ ...spec, config }).spec), { renderer: 'none' }).toSVG();
}

export function histogram(scores: readonly number[], max: number): Promise<string> {
  const top = scores.reduce((most, score) => Math.max(most, score), max) || 1;
  return draw({
    width: 460,
    height: 200,
    data: { values: scores.map((score) => ({ score })) },
    mark: { type: 'bar', color: ACCENT, cornerRadiusEnd: 2 },
    encoding: {
      x: { field: 'score', bin: { extent: [0, top], maxbins: 22 }, title: 'Score' },
      y: { aggregate: 'count', title: 'Submissions', axis: { tickMinStep: 1 } },
    },
  });
}

export function scatter(
  points: readonly (readonly [number, number])[],
  [x, y]: readonly [string, string],
  max: number,
): Promise<string> {
  const axis = (field: string, title: string) => ({ field, title, type: 'quantitative' as const });
  const encoding = { x: axis('x', x), y: axis('y', y) };
  return draw({
    width: 280,
    height: 280,
    layer: [
      {
        data: { values: [0, max].map((end) => ({ x: end, y: end })) },
        mark: { type: 'line', color: '#888', strokeDash: [4, 4] },
        encoding,
      },
      {
        data: { values: points.map(([a, b]) => ({ x: a, y: b })) },
        mark: { type: 'circle', color: ACCENT, opacity: 0.4, size: 60, aria: false },
        encoding,
      },
    ],
  });
}

export function boxPlots(groups: readonly (readonly [name: string, scores: readonly number[]])[]): Promise<string> {
  return draw({
    width: 460,
    height: 36 * groups.length,
    data: { values: groups.flatMap(([name, scores]) => scores.map((score) => ({ name, score }))) },
    mark: { type: 'boxplot', extent: 'min-max', color: ACCENT, rule: { color: '#888' } },
    encoding: {
      y: { field: 'name', type: 'nominal', title: null, sort: null },
      x: { field: 'score', type: 'quantitative', title: 'Score' },
    },
  });
}
