/** The class's page. The review server gives it no data but the address of the documents' viewers, and report.html holds all of it. */
import { gzipSync } from 'node:zlib';
import { asset, Html, html, shell } from '../html.js';
import type { ClassView, Detail } from './view.js';

/** Compressed, and so opened only when needed; and as base64, which no text can break out of. */
export const embedded = (id: string, value: ClassView | Detail): Html =>
  html`<script type="text/plain" id="${id}">${new Html(gzipSync(JSON.stringify(value)).toString('base64'))}</script>\n`;

export const classPage = (title: string, data: readonly Html[] = [], viewers?: string): string =>
  shell(
    title,
    html`<div id="app"></div><noscript>This page needs JavaScript.</noscript>\n${data}`,
    asset('page.js'),
    viewers,
  );
