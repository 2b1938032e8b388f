/** The numbers that Word shows before paragraphs. A file holds only the rules, and each reader must count. */
import { childAt, childrenOf, type Element, valueAt } from './xml.js';

const LEVELS = 9;
const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

function spell(count: number, format = ''): string {
  if (count < 1 || count >= 40) return `${count}`;
  const letters = /Letter$/.test(format)
    ? String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26))
    : /Roman$/.test(format) && 'x'.repeat(count / 10) + ROMAN_UNITS[count % 10];
  if (!letters) return `${count}`;
  return format.startsWith('upper') ? letters.toUpperCase() : letters;
}

/** The result is to be called for each paragraph of a list, in order. It gives what precedes the paragraph's text. */
export function startCounting(numbering: Element | undefined) {
  const byId = (name: string) =>
    new Map(childrenOf(numbering, name).map((each) => [each.attributes[`${name}Id`], each]));
  const [lists, definitions] = [byId('num'), byId('abstractNum')];
  const atLevel = (parent: Element | undefined, name: string, level: number) =>
    childrenOf(parent, name).find(({ attributes }) => Number(attributes.ilvl) === level);
  /** Lists with one definition count on together. */
  const counters = new Map<Element, (number | undefined)[]>();
  const restarted = new Set<Element>();
  let outermost = LEVELS;

  function definitionOf(list: Element | undefined): Element | undefined {
    const own = definitions.get(valueAt(list, 'abstractNumId'));
    const link = valueAt(own, 'numStyleLink');
    return (link && [...definitions.values()].find((other) => valueAt(other, 'styleLink') === link)) || own;
  }

  return (id: string, ownLevel: string | undefined, style: string | undefined): string => {
    const list = lists.get(id);
    const definition = definitionOf(list);
    if (!definition) return '';
    const styled = childrenOf(definition, 'lvl').find((rule) => style && valueAt(rule, 'pStyle') === style);
    const level = Math.min(Math.abs(Number.parseInt(ownLevel ?? styled?.attributes.ilvl ?? '', 10)) || 0, LEVELS - 1);
    const ruleAt = (at: number) => childAt(atLevel(list, 'lvlOverride', at), 'lvl') ?? atLevel(definition, 'lvl', at);
    const restartAt = (at: number) => childAt(atLevel(list, 'lvlOverride', at), 'startOverride');
    const startAt = (at: number) => Number(restartAt(at)?.attributes.val ?? valueAt(ruleAt(at), 'start') ?? 1);

    const earlier = counters.get(definition) ?? [];
    const restart = restartAt(level);
    const last = restart && !restarted.has(restart) ? undefined : earlier[level];
    if (restart) restarted.add(restart);
    const counts = Array.from({ length: LEVELS }, (_, at) => {
      if (at === level) return last === undefined ? startAt(at) : last + 1;
      if (at < level) return earlier[at] ?? startAt(at);
      return valueAt(ruleAt(at), 'lvlRestart') === '0' ? earlier[at] : undefined;
    });
    counters.set(definition, counts);

    const format = valueAt(ruleAt(level), 'numFmt');
    if (format === 'bullet' || !ruleAt(level)) return '';
    outermost = Math.min(outermost, level);
    const label = (valueAt(ruleAt(level), 'lvlText') ?? `%${level + 1}.`)
      .slice(0, 100)
      .replace(/%([1-9])/g, (_, at) => spell(counts[at - 1] ?? 1, valueAt(ruleAt(at - 1), 'numFmt')));
    // The indent keeps an inner list's numbers from being taken for those of answers.
    return label && `${'    '.repeat(level - outermost)}${label.replace(/^\W?(\d+)\W?$/, '$1.')} `;
  };
}
