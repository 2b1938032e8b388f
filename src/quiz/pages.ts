/** The pages to print: a sheet for each student, and the key for staff. */
import { groupBy } from '../core/group.js';
import { listOf, plural } from '../core/text.js';
import { Html, html, printedPage } from '../report/html.js';
import { inputKeyOf, type Question } from './questions.js';
import type { Quiz, Shortfall } from './quiz.js';

export const SHORTFALLS: Record<Shortfall, string> = {
  'not-built': 'the program is missing, or does not compile',
  'not-run': 'the program could not be run under gdb',
  unrepeatable: 'the program uses chance, the clock or threads',
  undefined: 'the program crashes, does not end, or has undefined behaviour',
  'too-plain': 'the other answers could be read off, or take too long to trace',
};

const STYLE = new Html(`
@page { margin: 12mm }
body { margin: 0; font: 10.5pt / 1.35 sans-serif }
main { max-width: 190mm; margin: auto }
h1 { font-size: 13pt; margin: 0; overflow-wrap: anywhere }
small { font-weight: normal }
p { margin: 1mm 0 2mm }
.sheet + .sheet { break-before: page }
.ask { display: grid; grid-template-columns: minmax(38mm, max-content) 1fr; gap: 4mm; border-top: 1px solid #999; padding: 1.5mm 0; break-inside: avoid }
.ask p { display: flex; justify-content: space-between; align-items: end; gap: 4mm; margin: 1.5mm 0 }
.ask pre, .ask code, .key code { margin: 0; font: 9.5pt / 1.25 monospace; white-space: pre-wrap; overflow-wrap: anywhere }
.blank { flex: 0 0 28mm; height: 7mm; border-bottom: 1px solid #000 }
.source { border-top: 1px solid #000; padding-top: 2mm; font: 9pt / 1.25 monospace; tab-size: 4 }
.source.long { columns: 2; column-gap: 5mm; font-size: 7.5pt; line-height: 1.2; tab-size: 2 }
.source h2 { font: bold 1em monospace; margin: 1mm 0; break-after: avoid }
.source div { display: flex; white-space: pre-wrap; overflow-wrap: anywhere; break-inside: avoid }
.source b { flex: 0 0 4.5ch; font-weight: normal; color: #555 }
.source .named b { font-weight: bold; color: #000 }
.key { font-size: 8.5pt; width: 100%; border-collapse: collapse }
.key tr { break-inside: avoid }
.key td, .key th { padding: 0.7mm 2mm 0.7mm 0; border-top: 1px solid #bbb; vertical-align: top; white-space: normal; text-align: left }
.key code { font-size: 8pt }
@media screen { main { padding: 8mm } .sheet + .sheet { margin-top: 20mm } }
`);

/** With more lines than one column holds under the questions, the code is set in two. */
const LINES_IN_A_COLUMN = 46;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth', 'sixth', 'seventh', 'eighth', 'ninth', 'tenth'];

const timeOf = (visit: number) =>
  ORDINALS[visit - 1] ? `for the ${ORDINALS[visit - 1]} time` : `for time number ${visit}`;
const whoIs = ({ name, people }: Quiz) => listOf(people.flatMap((person) => person.name ?? [])) || name;
const linesOf = (question: Question) => (question.form === 'branches' ? question.lines : [question.line]);

function wording(question: Question, { sources }: Quiz): Html {
  const ofFile = sources.length > 1 ? ` of ${question.file}` : '';
  const line = `line ${question.line}${ofFile}`;
  switch (question.form) {
    case 'variable':
      return html`What is <code>${question.variable}</code> just before ${line} runs ${timeOf(question.visit)}?`;
    case 'expression':
      return html`What is the value of <code>${question.expression}</code> when ${line} runs ${timeOf(question.visit)}?`;
    case 'comparison':
      return html`Is <code>${question.expression}</code> true or false when ${line} runs ${timeOf(question.visit)}?`;
    case 'passes':
      return html`How many times does ${line} run, in all?`;
    case 'result':
      return html`What does the first call of <code>${question.function}</code> return?`;
    case 'branches':
      return html`Which of lines ${listOf(question.lines.map(String))}${ofFile} run, if any?`;
  }
}

function inputOf({ stdin, args }: Question): Html {
  const lines = stdin.replaceAll('\n', '↵\n').replace(/\n$/, '');
  const quoted = args?.map((arg) => (/^\S+$/.test(arg) ? arg : JSON.stringify(arg)));
  return html`${quoted && html`With the arguments<pre>${quoted.join(' ')}</pre>`}${
    stdin ? html`With the input<pre>${lines}</pre>` : !args && 'With no input'
  }`;
}

function sheet(title: string, quiz: Quiz): Html {
  const { questions, sources } = quiz;
  const asked = [...groupBy(questions, inputKeyOf).values()].map(
    (group) =>
      html`<div class="ask"><div>${inputOf(group[0] as Question)}</div><div>${group.map(
        (each) =>
          html`<p><span>${questions.indexOf(each) + 1}. ${wording(each, quiz)}</span><span class="blank"></span></p>`,
      )}</div></div>`,
  );
  // Blank lines are left out, to save paper.
  const code = sources.flatMap(([file, text]) => [
    html`<h2>${file}</h2>`,
    ...text.split('\n').flatMap((line, index) => {
      const isNamed = questions.some((each) => each.file === file && linesOf(each).includes(index + 1));
      return line.trim()
        ? html`<div class="${isNamed && 'named'}"><b>${index + 1}</b><span>${line.trimEnd()}</span></div>`
        : [];
    }),
  ]);
  return html`<section class="sheet"><h1>${whoIs(quiz)} <small>${title}</small></h1>
<p>This is your own program. Trace it by hand, from its start.</p>${asked}
<div class="source ${code.length > LINES_IN_A_COLUMN && 'long'}">${code}</div></section>`;
}

export const quizPage = (title: string, quizzes: readonly Quiz[]): string =>
  printedPage(`Quiz: ${title}`, STYLE, html`${quizzes.map((quiz) => quiz.questions.length > 0 && sheet(title, quiz))}`);

function briefly(question: Question): Html {
  const line = `line ${question.line}`;
  switch (question.form) {
    case 'variable':
      return html`<code>${question.variable}</code>, ${line}`;
    case 'expression':
    case 'comparison':
      return html`<code>${question.expression}</code>, ${line}`;
    case 'passes':
      return html`runs of ${line}`;
    case 'result':
      return html`result of <code>${question.function}</code>`;
    case 'branches':
      return html`lines that run`;
  }
}

export function keyPage(title: string, quizzes: readonly Quiz[], count: number): string {
  const numbers = Array.from({ length: count }, (_, index) => html`<th scope="col">${index + 1}</th>`);
  const rows = quizzes.map((quiz) => {
    const { questions, shortfall } = quiz;
    const lack = `${questions.length > 0 ? `Only ${plural(questions.length, 'question')}` : 'No fair question'}: ${shortfall && SHORTFALLS[shortfall]}.`;
    return html`<tr><th scope="row">${whoIs(quiz)}${whoIs(quiz) !== quiz.name && html` <small>${quiz.name}</small>`}</th>${questions.map(
      (each) => html`<td><b>${each.answer}</b> <small>(${briefly(each)})</small></td>`,
    )}${shortfall && html`<td colspan="${count - questions.length}">${lack}</td>`}<td>${questions.reduce((sum, { steps }) => sum + steps, 0) || ''}</td></tr>`;
  });
  return printedPage(
    `Key: ${title}`,
    STYLE,
    html`<h1>Key <small>${title}</small></h1>
<p>Each answer was read from a run of the student's program. Effort is the number of lines to trace. A wrong answer is a reason to talk, and proves nothing about who wrote the code.</p>
<table class="key"><thead><tr><th scope="col">Student</th>${numbers}<th scope="col">Effort</th></tr></thead><tbody>${rows}</tbody></table>`,
  );
}
