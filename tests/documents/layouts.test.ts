import fc from 'fast-check';
import { expect, test } from 'vitest';
import { grade } from '../support/cli.js';
import { endpoint } from '../support/endpoint.js';
import { odf, writeAll } from './writers.js';

const SEED = Number(process.env.LAYOUT_SEED ?? 20);
/** Each answer begins and ends with a word of its own, by which it is known in a prompt. */
const ENDS = [
  ['Walnut', 'zebra'],
  ['Quartz', 'yacht'],
  ['Meadow', 'vigor'],
  ['Harbor', 'umbra'],
];
const WORDS = 'the loop reads each node once and then stops so its cost grows with the length of a list'.split(' ');
const LABELS = [
  'Q#:',
  'Question #.',
  'Problem #',
  'Pregunta #',
  'Aufgabe #:',
  'Exercice # :',
  'Задание #.',
  '#)',
  '(#)',
];
const QUESTION = 'What does it cost?';
const STEPS = ['Read it.', 'Count it.'];

const sheets = fc.record({
  label: fc.constantFrom(...LABELS),
  hasTitle: fc.boolean(),
  answers: fc.tuple(
    ...ENDS.map(([first, last]) =>
      fc.record({
        text: fc
          .array(fc.constantFrom(...WORDS), { maxLength: 30, size: 'max' })
          .map((words) => [first, ...words, `${last}.`].join(' ')),
        form: fc.constantFrom('text', 'text', 'text', 'steps', 'picture', 'plot'),
      }),
    ),
  ),
});

const isDrawn = ({ form }) => form === 'picture' || form === 'plot';
const inline = (answer) => (isDrawn(answer) ? odf[answer.form] : answer.text);
const blocks = (answer) => odf.p(inline(answer)) + (answer.form === 'steps' ? odf.list(STEPS) : '');
const line = (answer) => (isDrawn(answer) ? '![](plot.png){width=2in}' : answer.text);
const markdown = (answer) => line(answer) + (answer.form === 'steps' ? `\n\n1. ${STEPS[0]}\n2. ${STEPS[1]}` : '');
const handout = (all) => all.map(({ label }) => odf.p(`${label} ${QUESTION}`, 'question')).join('');
const placeOf = (at, left = 90) => odf.at(left, 96 + 120 * at);

const writer = (write) => (all, title) => (title ? odf.p(title) : '') + write(all);
const each = (write) => writer((all) => all.map(write).join(''));
const eachInMarkdown =
  (write, head = '') =>
  (all, title) =>
    `${title && `${title}\n\n`}${head}${all.map(write).join('')}`;

const LAYOUTS = {
  labels: each((one) => odf.p(`${one.label} ${inline(one)}`)),
  below: each((one) => odf.p(`${one.label} ${QUESTION}`) + blocks(one)),
  list: each((one) => odf.item(odf.p(QUESTION)) + odf.p(inline(one))),
  nested: each((one) =>
    odf.item(`${odf.p(QUESTION)}<text:list><text:list-item>${odf.p(inline(one))}</text:list-item></text:list>`),
  ),
  boxes: each((one) => odf.p(`${one.label} ${QUESTION}`) + odf.p(odf.box(odf.p(inline(one))))),
  rows: writer((all) =>
    odf.table([[odf.p('No.'), odf.p('Answer')], ...all.map((one) => [odf.p(one.number), blocks(one)])]),
  ),
  counted: writer((all) => odf.table(all.map((one) => [odf.item(odf.p(QUESTION)), odf.p(inline(one))]))),
  centred: writer((all) =>
    odf.table(
      all.map((one) => [odf.p(one.label), odf.p(inline(one))]),
      'middle',
    ),
  ),
  columns: writer((all) =>
    odf.columns(
      all.map((one, at) => odf.p(`${one.label} ${QUESTION}`, at === 2 ? 'column' : 'spaced') + blocks(one)).join(''),
    ),
  ),
  across: writer((all) => odf.table([all.map((one) => odf.p(one.label)), all.map((one) => odf.p(one.text))])),
  twice: writer((all) =>
    [...all.map((one) => `${one.label} ${QUESTION}`), 'Answers', ...all.map((one) => `${one.number}. ${inline(one)}`)]
      .map((text) => odf.p(text))
      .join(''),
  ),
  unlabelled: each((one) => odf.p(inline(one)) + (one.number === 2 ? odf.p('That is all.') : '')),
  typed: (all) => all.map((one, at) => odf.box(odf.p(inline(one)), placeOf(at))).join('') + handout(all),
  beside: (all) =>
    all.map((one, at) => odf.box(odf.p(inline(one)), odf.at(280, 76 + 120 * at))).join('') + handout(all),
  form: (all) => odf.fields(all.map((one, at) => [one.text, placeOf(at)])) + handout(all),
  headings: eachInMarkdown((one) => `## ${one.label}\n\n${markdown(one)}\n\n`),
  answered: eachInMarkdown((one) => `## ${one.label}\n\n${QUESTION}\n\n## Answer\n\n${markdown(one)}\n\n`),
  bold: eachInMarkdown((one) => `**${one.label}** ${line(one)}\n\n`),
  ones: eachInMarkdown((one) => `1. ${line(one)}\n`),
  restarts: eachInMarkdown((one) => `1. ${QUESTION}\n\n${line(one)}\n\n`),
  pipes: eachInMarkdown((one) => `| ${one.number} | ${line(one)} |\n`, '| No. | Answer |\n|--|--------|\n'),
};
const ONLY_TEXT = ['across', 'form'];
/** Nothing in these tells which answer is which, or Word does not say where it lies. All others must be read. */
const MAY_BE_PENDING = /^(across|twice|unlabelled)|^(typed|beside|form)\d+\.docx/;

test('in any layout, an item is given its own answer or is pending', { timeout: 180_000 }, async () => {
  const names = Object.keys(LAYOUTS).flatMap((layout) => [`${layout}1`, `${layout}2`]);
  const drawn = fc.sample(sheets, { seed: SEED, numRuns: names.length, unbiased: true });
  const answersIn = (name) => {
    const { label, answers } = drawn[names.indexOf(name)];
    const form = ONLY_TEXT.includes(name.slice(0, -1)) ? { form: 'text' } : {};
    return answers.map((answer, at) => ({ ...answer, ...form, number: at + 1, label: label.replace('#', at + 1) }));
  };
  const sources = names.map((name, at) => [
    name,
    LAYOUTS[name.slice(0, -1)](answersIn(name), drawn[at].hasTitle ? 'Homework 3' : ''),
  ]);
  const files = await writeAll(Object.fromEntries(sources));
  expect(Object.keys(files).length).toBeGreaterThan(2 * names.length);

  const wanted = Object.keys(files).flatMap((file) =>
    answersIn(file.split('.')[0]).map((answer) => ({
      ...answer,
      file,
      id: `${file.replace('.', '-')}-${answer.number}`,
    })),
  );
  const items = wanted.map(({ id, file, number }) => {
    return { id, kind: 'text', file, section: number, question: QUESTION, rubric: { cost: `Says what ${id} costs.` } };
  });
  const server = await endpoint(() => ({ criteria: { cost: { pass: false } }, feedback: '' }));
  const graded = await grade(items, files, { env: server.env });

  const wrong = wanted.flatMap((answer) => {
    const { id, file, number, text } = answer;
    const { state, output } = graded.items[id];
    const prompt = server.requests.find((request) => request.prompt.includes(`what ${id} costs`))?.prompt ?? '';
    const given = prompt.slice(prompt.lastIndexOf("# The student's answer")).replace(/\s+/g, ' ');
    const isOwn =
      given.includes(text) && ENDS.every((ends, at) => at + 1 === number || !ends.some((word) => given.includes(word)));
    // In a nested list, the letter before a picture is text, which is graded and flagged.
    const isFlagged =
      graded.audit.review.some((flag) => flag.id === id) && !ENDS.flat().some((word) => given.includes(word));
    const isRight =
      state === 'pending'
        ? isDrawn(answer) || MAY_BE_PENDING.test(file)
        : isDrawn(answer)
          ? isFlagged && /^nested/.test(file)
          : isOwn;
    return isRight ? [] : `${id} (${answer.label} ${answer.form}) is ${state}: ${given || output}`;
  });
  expect(wrong).toEqual([]);
});
