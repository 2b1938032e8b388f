/** What each item is given from a document, and what the student and staff are told. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readStudentText, splitStudentText, validateText } from '../../dist/index.js';
import { grade, workspace } from '../support/cli.js';
import { endpoint } from '../support/endpoint.js';
import { docx, wordParagraph as p, pdf, zip } from './files.js';
import { odf, writeAll } from './writers.js';

const TASK = { question: 'How fast is it?', rubric: { bound: 'States the bound.' } };
const WRONG = { criteria: { bound: { pass: false } }, feedback: '' };

/** Grades answers 1 to `count` of each file in one run. Each is then its text, or else its state. */
async function read(files, count = 2, { reply = WRONG, ...options } = {}) {
  const idOf = (file, number) => `${file.replace('.', '-')}-${number}`;
  const numbers = Array.from({ length: count }, (_, at) => at + 1);
  const items = Object.keys(files).flatMap((file) =>
    numbers.map((section) => {
      const id = idOf(file, section);
      return { ...TASK, id, kind: 'text', file, section, rubric: { bound: `For ${id}.` } };
    }),
  );
  const server = await endpoint(() => reply);
  const graded = await grade(items, files, { env: server.env, ...options });
  function resultOf(id) {
    const { state, output } = graded.items[id];
    const prompt = server.requests.find((request) => request.prompt.includes(`For ${id}.`))?.prompt;
    const isFlagged = graded.audit.review.some((flag) => flag.id === id);
    if (prompt)
      return (
        /<student-work-\w+>\n((?:(?!<student-work)[\s\S])*)\n<\/student-work-\w+>$/.exec(prompt)[1] +
        (isFlagged ? ' (flagged)' : '')
      );
    return output.includes('is blank') ? 'blank' : state;
  }
  const answers = Object.keys(files).map((file) => [file, numbers.map((number) => resultOf(idOf(file, number)))]);
  return { ...graded, answers: Object.fromEntries(answers) };
}

/** Each row is a file's name, its content and its answers. */
async function expectAnswers(rows) {
  const files = await Promise.all(rows.map(async ([name, content]) => [name, await content]));
  const { answers } = await read(Object.fromEntries(files));
  expect(answers).toEqual(Object.fromEntries(rows.map(([name, , ...expected]) => [name, expected])));
}

test('what Writer and pandoc wrote is read as it looks', async () => {
  const { span } = odf;
  const files = await writeAll({
    marked:
      odf.p(
        `Q1: It takes 2${span('raised', 'n')} steps, or log${span('lowered', '2')} n on the 1${span('raised', 'st')} run.`,
      ) + odf.p(`Q2: It is ${span('struck', 'not')} ${span('underlined', 'linear')}${span('hidden', ' at all')}.`),
    mixed: odf.p('Q1: See the plot.') + odf.p(odf.plot) + odf.p('Q2:'),
    photos: odf.p(odf.picture) + odf.p(odf.picture),
    formula: 'Q1: $\\frac{n(n+1)}{2} \\le \\sum_{i=1}^{n} \\sqrt{2^{i+1}}$\n\nQ2: Linear.[^1]\n\n[^1]: On average.\n',
  });
  delete files['formula.pdf'];
  delete files['formula.md'];
  // The underlining may be how a choice is made.
  const marked = ['It takes 2^n steps, or log_2 n on the 1st run.', 'It is linear. (flagged)'];
  const { answers } = await read(files);
  expect(answers).toEqual({
    'marked.docx': marked,
    'marked.pdf': marked,
    'mixed.docx': ['See the plot. (flagged)', 'blank'],
    'mixed.pdf': ['See the plot. (flagged)', 'blank'],
    'photos.docx': ['pending', 'pending'],
    'photos.pdf': ['pending', 'pending'],
    'formula.docx': ['(n(n+1))/2≤∑_(i=1)^n √(2^(i+1))', 'Linear. [On average.]'],
  });
});

test('Word', async () => {
  const run = (text, format = '') => `<w:r><w:rPr>${format}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
  const second = (content) => docx(p('Q1: One.'), `<w:p>${run('Q2: ')}${content}</w:p>`);
  const math = (content) => second(`<m:oMath>${content}</m:oMath>`);
  const floating = (from) =>
    `<w:r><w:drawing><wp:anchor><wp:positionV relativeFrom="${from}"><wp:posOffset>0</wp:posOffset></wp:positionV><a:blip/></wp:anchor></w:drawing></w:r>`;
  const item = (list, text, mark = '') =>
    `<w:p><w:pPr><w:numPr><w:numId w:val="${list}"/></w:numPr><w:rPr>${mark}</w:rPr></w:pPr>${text && run(text)}</w:p>`;
  const withParts = (body, parts) =>
    zip({ 'word/document.xml': `<w:document><w:body>${body.join('')}</w:body></w:document>`, ...parts });
  const lists = (text, format = 'decimal') => ({
    'word/numbering.xml': `<w:numbering>
      <w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl></w:abstractNum>
      <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
      <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="2"/></w:lvlOverride></w:num>
    </w:numbering>`,
  });
  const header = {
    'word/_rels/document.xml.rels': '<Relationships><Relationship Type="/header" Target="h.xml"/></Relationships>',
    'word/h.xml': `<w:hdr>${p('Q2: Two.')}</w:hdr>`,
  };
  await expectAnswers([
    ['tracked.docx', second(`<w:del>${run('Not ')}</w:del><w:ins>${run('Two.')}</w:ins>`), 'One.', 'Two.'],
    ['control.docx', second(`<w:sdt><w:sdtContent>${run('Two.')}</w:sdtContent></w:sdt>`), 'One.', 'Two.'],
    ['unfilled.docx', second(run('Click or tap here to enter text.')), 'One.', 'blank'],
    ['symbol.docx', second(run('Q', '<w:rFonts w:ascii="Symbol"/>') + run('(n)')), 'One.', 'Θ(n)'],
    ['object.docx', second('<w:r><w:object/></w:r>'), 'One.', 'pending'],
    ['comment.docx', second('<w:r><w:commentReference w:id="1"/></w:r>'), 'One.', 'pending'],
    ['chosen.docx', second(run('How fast is it?', '<w:highlight w:val="yellow"/>')), 'One.', 'pending'],
    ['underlined.docx', second(run('a', '<w:u w:val="single"/>') + run(' or b')), 'One.', 'a or b (flagged)'],
    ['boxed.docx', second(run('a', '<w:bdr w:val="single"/>') + run(' or b')), 'One.', 'a or b (flagged)'],
    ['shaded.docx', second(run('a', '<w:shd w:fill="FFFF00"/>') + run(' or b')), 'One.', 'a or b (flagged)'],
    ['pasted.docx', second(run('Two.', '<w:shd w:fill="F6F8FA"/>')), 'One.', 'Two.'],
    ['prompted.docx', second(run('Answer:', '<w:u w:val="single"/>')), 'One.', 'blank'],
    ['field.docx', second('<w:r><w:instrText>EQ \\f(1,2)</w:instrText></w:r>'), 'One.', 'pending'],
    ['divided.docx', math(`<m:f><m:num>${run('1')}</m:num><m:den>${run('2n')}</m:den></m:f>`), 'One.', '1/(2n)'],
    ['power.docx', math(`<m:sSup><m:e>${run('2')}</m:e><m:sup>${run('2n')}</m:sup></m:sSup>`), 'One.', '2^(2n)'],
    [
      'crossed.docx',
      math(`<m:borderBox><m:borderBoxPr><m:strikeH/></m:borderBoxPr>${run('3')}</m:borderBox>${run('4')}`),
      'One.',
      '4',
    ],
    ['near.docx', second(floating('paragraph')), 'One.', 'pending'],
    ['far.docx', docx(`<w:p>${run('Q1: One.')}${floating('page')}</w:p>`, p('Q2:')), 'One. (flagged)', 'pending'],
    ['header.docx', withParts([p('Q1: One.'), p('Q2:')], header), 'One. (flagged)', 'pending'],
    ['worded.docx', withParts([item(1, 'One.'), item(1, 'Two.')], lists('Question %1:')), 'One.', 'Two.'],
    ['roman.docx', withParts([item(1, 'One.'), item(1, 'Two.')], lists('%1.', 'upperRoman')), 'One.', 'Two.'],
    ['late.docx', withParts([item(2, 'Two.')], lists('%1.')), 'skipped', 'Two.'],
    [
      'deleted.docx',
      withParts([item(1, '', '<w:del/>'), item(1, 'One.'), item(1, 'Two.')], lists('%1)')),
      'One.',
      'Two.',
    ],
  ]);
});

test('PDF', async () => {
  const handout = [
    { text: 'Q1:', y: 700 },
    { text: 'Q2:', y: 500 },
  ];
  const first = [...handout, { text: 'One.', y: 680 }];
  const note = (subtype, rest = '') => ({ annotations: [`<< /Subtype /${subtype} /Rect [90 420 300 490] ${rest} >>`] });
  const photo = `q 200 0 0 80 90 400 cm BI /W 400 /H 400 /CS /G /BPC 1 /F /AHx ID ${'0'.repeat(40_000)}> EI Q`;
  const columns = [
    ...['Q1:', 'One.', 'Q2:', 'Two,'].map((text, at) => ({ text, y: 700 - 12 * at })),
    { text: 'and more.', x: 320, y: 700 },
  ];
  const second = (text, extras) => pdf([[...first, { text, x: 100, y: 480 }]], extras);
  const paged = (lineOn) => pdf([1, 2].map((page) => [{ text: `Q${page}: How fast is it?`, y: 700 }, lineOn(page)]));
  const listing = ['Lab 1', 'Q1: One.', '', 'Q2: Two.'].flatMap((text, at) => [
    { text: `${at + 1}`, x: 40, y: 700 - 12 * at, size: 8 },
    { text, y: 700 - 12 * at },
  ]);
  const radio =
    '<< /Subtype /Widget /Rect [80 478 92 490] /FT /Btn /Ff 32768 /T (a) /V /b /AP << /N << /b null >> >> >>';
  const broken = ['It is n-', 'k in gen-', 'eral.'].map((text, at) => ({ text, y: 480 - 12 * at }));
  const fraction = [...handout.slice(0, 1), { text: '1', y: 686 }, { text: '2', y: 672 }, handout[1]];
  await expectAnswers([
    ['last.pdf', pdf([[...first, { text: 'Two.', y: 480 }]]), 'One.', 'Two.'],
    [
      'level.pdf',
      pdf([[...handout, { text: 'Two.', x: 400, y: 500 }, { text: 'One.', x: 400, y: 700 }]]),
      'One.',
      'Two.',
    ],
    ['right.pdf', pdf([[...handout, { text: 'One.', x: 400, y: 660 }]]), 'One.', 'blank'],
    ['columns.pdf', pdf([columns]), 'One.', 'Two,\nand more.'],
    ['note.pdf', pdf([first], note('FreeText', '/Contents (Two.)')), 'One.', 'Two.'],
    ['ink.pdf', pdf([first], note('Ink', '/InkList [[90 420 300 490]]')), 'One.', 'pending'],
    ['field.pdf', pdf([first], note('Widget', '/FT /Tx /T (a)')), 'One.', 'blank'],
    ['photo.pdf', pdf([first], { painted: photo }), 'One.', 'pending'],
    ['bars.pdf', pdf([first], { painted: '90 400 20 60 re 120 400 20 30 re f' }), 'One.', 'pending'],
    ['box.pdf', pdf([first], { painted: '72 400 450 80 re S 72 682.5 m 500 682.5 l S' }), 'One.', 'blank'],
    ['fraction.pdf', pdf([fraction], { painted: '72 682 m 77.6 682 l S' }), '1 2 (flagged)', 'blank'],
    ['numbers.pdf', paged((page) => ({ text: `${page}`, y: 680 })), 'How fast is it?\n1', 'How fast is it?\n2'],
    [
      'uncounted.pdf',
      paged((page) => ({ text: `${8 * page ** 3}`, y: 60 })),
      'How fast is it?\n8',
      'How fast is it?\n64',
    ],
    ['footer.pdf', paged((page) => ({ text: `${page}`, x: 300, y: 40 })), 'blank', 'blank'],
    ['either.pdf', paged((page) => ({ text: `${page}`, y: 40 })), 'pending', 'pending'],
    ['lines.pdf', pdf([listing]), 'One.', 'Two.'],
    ['sideways.pdf', pdf([first], { painted: 'BT /P 10 Tf 0 1 -1 0 90 420 Tm (Two.) Tj ET' }), 'One.', 'pending'],
    ['overbar.pdf', second('A or B', { painted: '100 489 m 107 489 l S' }), 'One.', 'A or B (flagged)'],
    ['underline.pdf', second('A or B', { painted: '100 478.5 m 107 478.5 l S' }), 'One.', 'A or B (flagged)'],
    [
      'unknown.pdf',
      pdf([first], { painted: 'BT /P 10 Tf 72 480 Td (x \\001 y) Tj ET' }),
      'One.',
      'x \ufffd y (flagged)',
    ],
    ['raised.pdf', pdf([[...first, { text: 'n', x: 95, y: 508 }]]), 'One.', 'n (flagged)'],
    ['list.pdf', pdf([first], note('Widget', '/FT /Ch /T (a) /V (b) /Opt [[(a) (No.)] [(b) (Two.)]]')), 'One.', 'Two.'],
    ['radio.pdf', second('heap', { annotations: [radio] }), 'One.', '☒ heap'],
    ['hyphens.pdf', pdf([[...first, ...broken]]), 'One.', 'It is n-k in general.'],
    ['scan.pdf', pdf([[], first]), 'One. (flagged)', 'pending'],
  ]);
});

test('Markdown and plain text', async () => {
  const rows = [
    ['1. One.\n1. Two.', 'One.', 'Two.'],
    ['## Question 1\n\n## Answer\n\nOne.\n\n## Question 2\n\n## Answer\n', '## Answer\n\nOne.', 'blank'],
    ['Q1: It is ~~not~~ linear.\nQ2: `~~a + b~~`', 'It is linear.', '`~~a + b~~`'],
    ['Q1: &\nQ2: ->', '&', '->'],
    ['Q1: How fast is it? (5 points)\n**Answer:** ______\nQ2:\n[Your answer here]', 'blank', 'blank'],
    ['Q1: ![a plot](a.png)\nQ2: How fast is it?\n<img src="b.png">', 'pending', 'pending'],
    ['---\nQ1: One.\n---\nQ2: Two.', 'One.', 'Two.'],
    ['- Q1: One.\n- Q2: Two.', 'One.', 'Two.'],
    ['**1\\.** One.\n\n**2\\.** Two.', 'One.', 'Two.'],
    ['| 1 | 10 |\n| 2 | 20 |\n\n1. One.\n2. Two.', 'One.', 'Two.'],
    ['## Q1: O(n)\n## Q2: Memory\n', 'pending', 'blank'],
    ['## Q1\n\n## My thoughts\n\nOne.\n\n## Q2\nTwo.', 'pending', 'Two.'],
    ['Q1: ...\nQ2:\n```\n***\n```', '...', '```\n***\n```'],
    ['## Q1\n\n---\n\n## Q2\n***', 'blank', 'pending'],
    ['## Q1\n<!-- Your answer here -->\n## Q2\n<!-- Two. -->', 'blank', 'pending'],
    ['## Q1\nprev <!-- a\n\n## Q2\nb --> next', 'prev <!-- a', 'b --> next'],
    ['## Q1\n\n    <!-- code -->\n\n## Q2\nTwo. <!-- And more. -->', '<!-- code -->', 'Two. (flagged)'],
    ['Q1: One. <!-- a\nQ2: b -->', 'One. (flagged)', 'pending'],
    ['Q1: How fast is it?\nQ2: How fast is it?\n\nA1: One.\nA2: Two.', 'pending', 'pending'],
    ['1. How fast is it?\n2. How fast is it?\n\nMy answers:\n\nOne.\n\nTwo.', 'pending', 'pending'],
    ['Q1:\nQ2:\n\nOne.\n\nTwo.', 'pending', 'One.\n\nTwo. (flagged)'],
    ['Q1: How fast is it?\nA1: One.\nQ2: How fast is it?\nA2:', 'How fast is it?\nA1: One.', 'How fast is it?\nA2:'],
    ['Q1: The same as in\nQ2. It is only faster.', 'pending', 'pending'],
    // An answer is missing only where nothing could be it.
    ['Lab 2\nName: A B\n\nQ1: One.', 'One.', 'skipped'],
    ['It is linear.\n\nQ2: Two.', 'pending', 'Two.'],
    ['Q1: One.\n\nAs for the second, two.', 'One.\nAs for the second, two. (flagged)', 'pending'],
    ['Q1: One. Q2: Two.', 'pending', 'pending'],
    ['Küsimus 1\n\nOne.\n\nKüsimus 2\n\nTwo.', 'pending', 'pending'],
    ['1. Get.\n2. Put.\n\n3. C.\n4. D.\n\n3. E.\n4. F.', 'pending', 'pending'],
    ['Two.', 'pending', 'pending'],
    ['1. Work alone.\n2. Be brief.\n\nMy work\n\n1. One.\n2. Two.', 'pending', 'pending'],
  ];
  await expectAnswers(rows.map((row, at) => [`sheet${at}.md`, ...row]));
});

test.each(
  `Pregunta #|Questão #:|Exercice n°#|Frage #|Aufgabe #)|Domanda #|Vraag #.|Zadanie #|Soru #|Câu #:|Вопрос №#|Ερώτηση #|שאלה #|السؤال #|प्रश्न #|问题#：|第#题|問#|문제 #|#번`.split(
    '|',
  ),
)('%s is a label', (label) => {
  const text = `${label.replace('#', 2)}\nTwo.\n${label.replace('#', 1)}\nOne.`;
  expect(splitStudentText(text).map((section) => section.text)).toEqual(['Two.', 'One.']);
});

describe('what was taken', () => {
  const LONG = 'It is linear, because each of the nodes is read just once and no more.';

  test('is shown to the student, and stored with its place', async () => {
    const text = `---\ntitle: Lab\n---\nQ1: <!-- hint --> One.\n\n## Q2\n\nHow fast is it?\n${LONG}\n`;
    const pages = [[{ text: 'Q1: One.', y: 700 }], [{ text: 'Q2: Two,', y: 700 }], [{ text: 'and more.', y: 600 }]];
    const { items, audit } = await read({ 'a.md': text, 'b.pdf': pdf(pages) });
    const taken = audit.findings.map((finding) => finding.taken);
    expect(items['a-md-2'].output).toContain(
      'We read your answer as: "It is linear, because each of the nodes is read just once…"',
    );
    expect(taken.slice(0, 2).map(({ spans: [{ start, end }] }) => text.slice(start, end))).toEqual([
      'One.',
      `How fast is it?\n${LONG}`,
    ]);
    expect(taken.map(({ pages }) => pages)).toEqual([[], [], [1], [2, 3]]);
  });

  test('is shown before the due date, where the verdict waits for it', async () => {
    const { items } = await read({ 'a.md': 'Q1: One.\nQ2: ![](b.png)' }, 2, {
      rubric: { model: { when: 'after_due' } },
      args: ['--metadata', 'metadata.json'],
      files: { 'metadata.json': { assignment: { due_date: '2999-01-01T00:00:00Z' } } },
    });
    expect(items['a-md-1'].output).toMatch(/"One\."[\s\S]*after the due date/);
    expect(items['a-md-2'].output).toMatch(/a picture.*after the due date/);
  });

  test('with a picture, says so, and is not flagged at full credit', async () => {
    const reply = { criteria: { bound: { pass: true, quote: 'One' } }, feedback: '' };
    const { answers, items } = await read({ 'a.md': 'Q1: One. ![](a.png)\nQ2: ![](b.png)' }, 2, { reply });
    expect(answers['a.md']).toEqual(['One. ![](a.png)', 'pending']);
    expect(items['a-md-1'].output).toContain('could not read a picture');
    expect(items['a-md-2'].output).toMatch(/may be in a picture.*staff will grade it/);
  });
});

test('through the library, an answer that was not read has no score', async () => {
  const folder = await workspace({ 'a.docx': await docx(p('Q1:'), '<w:p><w:r><w:object/></w:r></w:p>') });
  const text = await readStudentText(join(folder, 'a.docx'));
  expect(await validateText({ ...TASK, text, section: 1, baseUrl: (await endpoint()).url })).toMatchObject({
    score: null,
    review: expect.stringContaining('was not read'),
  });
  const [section] = splitStudentText(text);
  expect(section).toEqual({ heading: 'Q1', text: '⟦object⟧' });
  const server = await endpoint(() => WRONG);
  expect((await validateText({ ...TASK, text: section.text, baseUrl: server.url })).score).toBeNull();
  await validateText({ ...TASK, text: `Linear.${section.text}`, baseUrl: server.url, model: 'm' });
  expect(server.requests.map(({ prompt }) => [prompt.includes('Linear.'), prompt.includes('⟦')])).toEqual([
    [true, false],
  ]);
});
