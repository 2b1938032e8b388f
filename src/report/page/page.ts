/** The script inside report.html. It builds elements and sets their text, and never parses a student's as HTML. */
import type { Detail } from '../class/detail.js';

const dialog = document.querySelector('dialog') as HTMLDialogElement;

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function stored<Value>(id: string): Promise<Value> {
  const bytes = Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ''), (unit) => unit.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

function codeView({ files, items }: Detail) {
  const lines = new Map<string, HTMLElement>();
  const views = files.flatMap(({ path, lines: texts }) => {
    const rows = texts.map((text, index) => {
      const citing = items.filter(({ evidence }) =>
        evidence.some(({ file, line, lastLine }) => file === path && index + 1 >= line && index < lastLine),
      );
      const tags = citing.map(({ heading, standing }) => element('small', standing, heading.split(' ')[0] ?? ''));
      const row = element(citing.length > 0 ? 'mark' : 'span', 'line', text, ...tags);
      lines.set(`${path}:${index + 1}`, row);
      return row;
    });
    return [element('h3', '', path), element('pre', 'code', ...rows)];
  });
  return { view: Object.assign(element('div', 'pane', ...views), { tabIndex: 0 }), lines };
}

function itemView(item: Detail['items'][number], lines: ReadonlyMap<string, HTMLElement>): HTMLElement {
  const jumps = item.evidence.map(({ file, line }) => {
    const jump = element('button', '', `${file}:${line}`);
    jump.addEventListener('click', () => lines.get(`${file}:${line}`)?.scrollIntoView({ block: 'center' }));
    return jump;
  });
  const prompt = element('pre', '');
  const exchange = element(
    'details',
    '',
    element('summary', '', 'Prompt, passages and replies'),
    prompt,
    ...item.replies.map((reply) => element('pre', '', reply)),
  );
  exchange.addEventListener('toggle', async () => {
    prompt.textContent = (await Promise.all(item.prompt.map((name) => stored<string>(`block-${name}`)))).join('\n\n');
  });
  const view = element(
    'details',
    `item ${item.standing}`,
    element('summary', '', item.heading),
    ...item.remarks.map((remark) => element('p', '', remark)),
    ...(jumps.length > 0 ? [element('p', 'jumps', 'Evidence: ', ...jumps)] : []),
    ...(item.feedback ? [element('pre', '', item.feedback)] : []),
    ...(item.passages.length > 0 ? [element('p', 'quiet', `Passages: ${item.passages.join('; ')}`)] : []),
    ...(item.prompt.length > 0 ? [exchange] : []),
  );
  view.open = item.standing !== 'full';
  return view;
}

async function open(index: string): Promise<void> {
  const detail = await stored<Detail>(`student-${index}`);
  const close = element('button', '', 'Close');
  close.addEventListener('click', () => dialog.close());
  const { view, lines } = codeView(detail);
  const findings = element(
    'div',
    'pane',
    ...detail.notes.map((note) => element('p', 'quiet', note)),
    ...detail.items.map((item) => itemView(item, lines)),
  );
  dialog.replaceChildren(
    element('header', '', Object.assign(element('h2', '', detail.heading), { id: 'student' }), close),
    findings,
    view,
  );
  dialog.showModal();
}

document.addEventListener('click', ({ target }) => {
  const index = target instanceof HTMLElement && target.dataset.student;
  if (index) void open(index);
});

const search = document.querySelector('#all input') as HTMLInputElement;
search.addEventListener('input', () => {
  const wanted = search.value.trim().toLowerCase();
  for (const row of document.querySelectorAll<HTMLElement>('#all tbody tr'))
    row.hidden = !row.textContent?.toLowerCase().includes(wanted);
});
