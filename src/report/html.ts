/** HTML in which whatever is put in is text, unless it is HTML already. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import fs from 'fs-extra';
import { INSTALLATION } from '../core/installation.js';
import { escapeHtml, printable } from './render.js';

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === 'object') return content.map(markupOf).join('');
  return content === false || content === undefined ? '' : escapeHtml(printable(String(content)));
}

export function html(literals: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(literals.map((literal, index) => literal + markupOf(contents[index])).join(''));
}

export function table(headings: readonly string[], rows: readonly (readonly Content[])[], empty = 'None.'): Html {
  if (rows.length === 0) return html`<p class="quiet">${empty}</p>`;
  const head = headings.map((heading) => (heading ? html`<th scope="col">${heading}</th>` : html`<td></td>`));
  const body = rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`);
  return html`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export const asset = (name: string): Html => new Html(fs.readFileSync(join(INSTALLATION, 'dist/page', name), 'utf8'));

export const page = (title: string, body: Html): string =>
  shell(title, html`<main class="plain"><h1>${title}</h1>${body}</main>`);

/** It loads nothing from elsewhere, and runs no script but its own and those under the address `moreScripts`. */
export function shell(
  title: string,
  body: Html,
  script?: Html,
  moreScripts?: string,
  style = asset('page.css'),
): string {
  const own = script ? `'sha256-${createHash('sha256').update(script.markup).digest('base64')}'` : "'none'";
  const scripts = moreScripts ? `${own} ${moreScripts}` : own;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; connect-src 'self'; style-src 'unsafe-inline'; script-src ${scripts}">
<title>${title}</title><link rel="icon" href="data:,"><style>${style}</style></head>
<body>${body}${script && html`<script>${script}</script>`}</body></html>\n`.markup;
}

/** For paper, with a style of its own. */
export const printedPage = (title: string, style: Html, body: Html): string =>
  shell(title, html`<main>${body}</main>`, undefined, undefined, style);
