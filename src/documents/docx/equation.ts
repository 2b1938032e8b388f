/** A Word equation as a line of text, such as `(n(n+1))/2`. */
import { grouped } from '../scripts.js';
import { childAt, childrenOf, type Element, isOn, valueAt, within } from './xml.js';

/** Each of its runs is struck out or hidden, or a line is drawn through its box. */
function isStruck(element: Element): boolean {
  const runs = element.name === 'r' ? [element] : within(element, 'r');
  const hasStrike = (settings?: Element) =>
    settings?.children.some((each) => /^(d?strike|vanish)/.test(each.name) && isOn(each));
  return (
    hasStrike(childAt(element, 'borderBoxPr')) ||
    (runs.length > 0 && runs.every((run) => childrenOf(run, 'rPr').some(hasStrike)))
  );
}

export function equationText(element: Element | undefined): string {
  if (!element || /^(del|moveFrom|phant)$|Pr$/.test(element.name) || isStruck(element)) return '';
  const part = (name: string) => equationText(childAt(element, name)).trim();
  const each = (name: string) => childrenOf(element, name).map(equationText);
  const script = (sign: string, name: string) =>
    /^['′″]*$/.test(part(name)) ? part(name) : sign + grouped(part(name));
  const setting = (name: string) => valueAt(element, `${element.name}Pr`, name);
  switch (element.name) {
    case 't':
      return element.text;
    case 'r':
      return each('t').join('');
    case 'f':
      return [part('num'), part('den')].map(grouped).join(setting('type') === 'noBar' ? ' choose ' : '/');
    case 'sSub':
    case 'sSup':
    case 'sSubSup':
      return part('e').replace(/^.*\/.*$/, grouped) + script('_', 'sub') + script('^', 'sup');
    case 'sPre':
      return `${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`;
    case 'limLow':
    case 'limUpp':
      return part('e') + script(element.name === 'limLow' ? '_' : '^', 'lim');
    case 'nary':
      return `${setting('chr') ?? '∫'}${script('_', 'sub')}${script('^', 'sup')} ${part('e')}`;
    case 'rad':
      return ['', '2'].includes(part('deg')) ? `√(${part('e')})` : `(${part('e')})^(1/${grouped(part('deg'))})`;
    case 'd':
      return (setting('begChr') ?? '(') + each('e').join(setting('sepChr') ?? '|') + (setting('endChr') ?? ')');
    case 'func':
      return `${part('fName')} ${grouped(part('e'))}`;
    case 'acc':
      return grouped(part('e')) + (setting('chr') ?? '\u0302');
    case 'bar':
      return `${setting('pos') === 'top' ? 'overline' : 'underline'}(${part('e')})`;
    case 'm':
      return each('mr').join('; ');
    case 'mr':
      return each('e').join(', ');
    case 'eqArr':
      return each('e').join('; ');
    case 'oMathPara':
      return each('oMath').join('\n');
    default:
      return element.children.map(termOf).join('').trimEnd();
  }
}

/** A fraction or a script would run into the letters next to it: `1/2` and `n` are not `1/2n`. */
function termOf(element: Element, at: number, row: readonly Element[]): string {
  const text = equationText(element);
  const textAt = (index: number) => {
    const neighbour = row[index];
    return neighbour?.name === 'r' ? equationText(neighbour) : neighbour?.name.replace(/.*Pr$/, '');
  };
  if (!/^(f|sSub|sSup|sSubSup|func|limLow)$/.test(element.name)) return text;
  const follows = /^[\p{L}\d(]/u.test(textAt(at + 1) ?? '');
  const precedes = /[\p{L}\d)]$/u.test(textAt(at - 1) ?? '');
  if (element.name === 'f') return follows || precedes ? `(${text})` : text;
  return `${precedes && element.name === 'func' ? ' ' : ''}${text}${follows ? ' ' : ''}`;
}
