/** Word's XML, by local names, since a file may choose its own prefixes. */
import { Parser } from 'htmlparser2';

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

const local = (name: string) => name.slice(name.indexOf(':') + 1);

/** The root element. */
export function parseXml(xml: string): Element | undefined {
  const top: Element = { name: '', attributes: {}, children: [], text: '' };
  const open = [top];
  const handlers = {
    onopentag(name: string, written: Record<string, string>) {
      const attributes = Object.fromEntries(Object.entries(written).map(([key, value]) => [local(key), value]));
      const element = { name: local(name), attributes, children: [], text: '' };
      open.at(-1)?.children.push(element);
      open.push(element);
    },
    ontext(text: string) {
      (open.at(-1) ?? top).text += text;
    },
    onclosetag: () => open.pop(),
  };
  new Parser(handlers, { xmlMode: true }).end(xml);
  return top.children[0];
}

export const childrenOf = (element: Element | undefined, name: string): Element[] =>
  element?.children.filter((child) => child.name === name) ?? [];

export const childAt = (element: Element | undefined, ...path: string[]): Element | undefined =>
  path.reduce((parent, name) => parent?.children.find((child) => child.name === name), element);

export const valueAt = (element: Element | undefined, ...path: string[]): string | undefined =>
  childAt(element, ...path)?.attributes.val;

/** The outermost of that name, at any depth. */
export const within = (element: Element | undefined, name: string): Element[] =>
  element?.children.flatMap((child) => (child.name === name ? child : within(child, name))) ?? [];

/** A switch is on unless its value says otherwise. */
export const isOn = (element: Element | undefined): boolean =>
  element !== undefined && !['0', 'false', 'off', 'none'].includes(element.attributes.val ?? '');
