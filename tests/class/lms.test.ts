import { join } from 'node:path';
import fs from 'fs-extra';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { readGradebook } from '../../src/class/lms/gradebook.js';
import { match } from '../../src/class/lms/match.js';
import { fill } from '../../src/class/lms/upload.js';
import { markedAmong } from '../../src/class/lms/worksheet.js';
import { openRoster } from '../../src/class/roster.js';
import { readUpload } from '../../src/submission/upload.js';
import { REPOSITORY, rubricate, rubricOf, under, workspace, write } from '../support/cli.js';
import { review } from '../support/review.js';
import { unzip, zipOf } from '../support/zip.js';

const COURSE = join(REPOSITORY, 'examples/course');
const [RIGHT, WRONG] = ['solution', 'submission'].map((name) => fs.readFileSync(join(COURSE, 'lab1', name, 'temps.c')));

async function lab(files) {
  const folder = await workspace();
  await fs.copy(COURSE, folder);
  const cwd = join(folder, 'lab1');
  await write(cwd, files);
  const read = (path) => fs.readFileSync(join(cwd, 'run', path), 'utf8');
  return {
    cwd,
    read,
    run: (...args) => rubricate(args, { cwd }),
    column: (heading) =>
      Papa.parse(read('upload.csv'), { header: true, skipEmptyLines: true }).data.map((row) => row[heading]),
    scoreOf: (name) => JSON.parse(read(`${name}/results.json`)).score,
    pages: () => unzip(fs.readFileSync(join(cwd, 'run/feedback.zip'))),
  };
}

const LAB = 'Lab 1: Temperatures (502)';
const CANVAS = `Student,ID,SIS User ID,SIS Login ID,Section,Quiz (501),${LAB},Current Score
,,,,,,Manual Posting,
"    Points Possible",,,,,5.00,10.00,(read only)
"Lovelace, Ada",101,0071,ada@example.edu,A,4.00,,80.00
"Müller, Zoë",102,0072,zoe@example.edu,A,EX,3.00,
"Away, Al",103,0073,al@example.edu,A,2.50,1.00,50.00
"Absent, Bo",104,0074,bo@example.edu,A,,EX,
"Link, Lu",106,0076,lu@example.edu,A,,9.00,
`.replaceAll('\n', '\r\n');

test("Canvas's download fills in its gradebook, which rescore and review keep current", async () => {
  const { cwd, run, read, column, scoreOf, pages } = await lab({
    'gradebook.csv': CANVAS,
    'submissions.zip': await zipOf({
      'lovelaceada_101_9001_temps-2.c': RIGHT,
      'lovelaceada_101_9002_notes.txt': 'Done.',
      'müllerzoë_LATE_102_9003_lab1-1.zip': await zipOf({ 'lab1/temps.c': WRONG }),
      'droppeddi_105_9004_temps.c': RIGHT,
      'linklu_106_link.html': '<a href="lab1">My lab</a>',
    }),
  });
  const { stdout } = await run('regrade', 'submissions.zip', '--sheet', 'gradebook.csv', '--out', 'run');
  const zoe = scoreOf('müllerzoë_102');
  expect(zoe).toBeLessThan(10);
  expect(read('upload.csv')).toBe(CANVAS.replace('4.00,,', '4.00,10,').replace('EX,3.00', `EX,${zoe}`));
  expect(stdout).toMatch(/late by Canvas: müllerzoë_102\.[\s\S]*no lateness was counted/);
  expect(stdout).toMatch(
    /excused: Bo Absent \(104\)\.\n.*could be graded: Lu Link \(106\)\.\n.*no submission matches: Al Away \(103\)\.\n.*not in the sheet: droppeddi_105\./,
  );
  expect(read('grades.csv')).toContain('lovelaceada_101,Ada Lovelace,0071,ada@example.edu,10,');
  expect(stdout).toContain('typed text or a link: linklu_106.');
  const sent = await pages();
  expect(Object.keys(sent).sort()).toEqual([
    'droppeddi_105_9004_feedback.html',
    'lovelaceada_101_9002_feedback.html',
    'müllerzoë_LATE_102_9003_feedback.html',
  ]);
  expect(`${sent['müllerzoë_LATE_102_9003_feedback.html']}`).toMatch(
    new RegExp(`Score: ${zoe} / 10[\\s\\S]*Cold days`),
  );

  // An item for staff makes every grade provisional, and the sheet is still out of 10.
  const demo = { name: 'Demo', points: 10, items: [{ id: 'demo', kind: 'staff', ask: 'They showed it.' }] };
  await fs.appendFile(join(cwd, 'rubric.yaml'), `  - ${JSON.stringify(demo)}\n`);
  expect((await run('rescore', 'run')).stdout).toMatch(
    /scaled from the rubric's 20.*\n.*provisional: Ada Lovelace \(101\) and Zoë/,
  );
  expect(column(LAB).slice(2)).toEqual(['', '', '1.00', 'EX', '9.00']);

  const server = await review(cwd);
  await server.call('decide', {
    names: ['lovelaceada_101'],
    item: 'demo',
    credit: 0.5,
    note: 'Seen.',
    feedback: 'Speak up.',
  });
  await expect.poll(() => column(LAB).slice(2), { timeout: 20_000 }).toEqual(['7.5', '', '1.00', 'EX', '9.00']);
  await server.stop();
  expect(`${(await pages())['lovelaceada_101_9002_feedback.html']}`).toMatch(/Score: 15 \/ 20[\s\S]*Speak up/);
  expect(fs.readFileSync(join(cwd, 'gradebook.csv'), 'utf8')).toBe(CANVAS);
});

const WORKSHEET =
  `\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments
Participant 71,Ada Lovelace,ada@example.edu,Submitted for grading - 2 days late,,100.00,Yes,-,
Participant 72,Al Away,al@example.edu,No submission,,100.00,Yes,-,Come and see me
Participant 73,Bo Broken,bo@example.edu,Submitted for grading,90.00,100.00,Yes,-,
Participant 74,Lu Locked,lu@example.edu,Submitted for grading,50.00,100.00,No,-,
`.replaceAll('\n', '\r\n');

test("Moodle's download fills in its worksheet, and a page holds nothing that is hidden", async () => {
  const { cwd, run, read, pages } = await lab({
    'worksheet.csv': WORKSHEET,
    'lab.zip': await zipOf({
      'Ada Lovelace_71_assignsubmission_file/temps.c': RIGHT,
      'Bo Broken_73_assignsubmission_file/lab.zip': 'PK\x03\x04broken',
      'Lu Locked_74_assignsubmission_file/lab.rar': 'Rar!',
    }),
  });
  const rubric = join(cwd, 'rubric.yaml');
  await fs.writeFile(rubric, fs.readFileSync(rubric, 'utf8').replace('after_published', 'hidden'));
  const { stdout } = await run('regrade', 'lab.zip', '--sheet', 'worksheet.csv', '--out', 'run');
  expect(read('upload.csv')).toBe(WORKSHEET.replace('late,,', 'late,100,'));
  expect(stdout).toMatch(/could be graded: Bo Broken \(73\)\.\n.*cannot be changed: Lu Locked \(74\)\./);
  expect(stdout).toContain('2 days late" under "Status": Ada Lovelace (71).');
  const page = `${(await pages())['Ada Lovelace_71_assignsubmission_file_feedback.html']}`;
  expect([page.includes('Sample runs'), page.includes('Cold days')]).toEqual([true, false]);

  // The run keeps its sheet for a later download, which may be flat.
  await write(
    cwd,
    under('later', {
      'Ada Lovelace_71_assignsubmission_file_temps.c': RIGHT,
      'Al Away_72_assignsubmission_file_temps.c': RIGHT,
    }),
  );
  expect((await run('regrade', 'later', '--out', 'run')).stdout).toContain('has 2 grades under "Grade"');

  await write(cwd, { 'other/upload.csv': 'My own.' });
  const refused = await run('regrade', 'later', '--sheet', 'worksheet.csv', '--out', 'other');
  expect([refused.exitCode, fs.readFileSync(join(cwd, 'other/upload.csv'), 'utf8')]).toEqual([2, 'My own.']);
});

/** Each submission's files, and the cells that they fill where the nth submission scores n + 0.5 of 10. */
async function readClass(files, sheet, { wanted = ['main.c'], column = undefined } = {}) {
  const folder = await workspace({
    'rubric.yaml': rubricOf([{ id: 'builds', kind: 'compile' }], { files: wanted }),
    ...under('class', files),
    'sheet.csv': sheet ?? '',
  });
  const roster = await openRoster(
    join(folder, 'class'),
    join(folder, 'run'),
    await loadAssignment(join(folder, 'rubric.yaml')),
  );
  const laid = {};
  for (const { name, path } of roster.entries) {
    const { files } = await readUpload(path);
    laid[name] = (await Promise.all(files.map(async (file) => `${file.path}=${await file.read()}`))).join(' ');
  }
  await roster.close();
  if (!sheet) return { laid, roster };
  const path = join(folder, 'sheet.csv');
  const { gradebook, entries } = match(
    await readGradebook({ path, title: 'Lab 1: Temperatures', column }),
    roster.entries,
  );
  const rows = entries.map(({ name }, at) => ({ name, score: at + 0.5, max: 10 }));
  return {
    laid,
    roster,
    entries,
    gradebook,
    cells: fill(gradebook, rows).map(({ grade, outcome }) => grade ?? outcome),
  };
}

test("a number that Canvas added to a file's name goes, and the student's own stays", async () => {
  const { laid, roster } = await readClass(
    {
      'a_1_10_main.c': 'old',
      'a_1_11_main-1.c': 'new',
      'a_1_12_data-3.csv': 'd',
      'b_2_20_part-1.c': 'p',
      'b_2_21_part-2.c': 'q',
      'b_2_22_Makefile-4': 'all: main-x.o',
      'c_3_30_lab-2-1.c': '#include "list-2.h"',
      'c_3_31_list-2.h': 'h',
      'c_3_32_4_notes.txt': 'n',
      'd_LATE_4_text.html': 't',
      'gradebook.csv': 'x',
    },
    undefined,
    { wanted: ['main.c', 'lab-2.c'] },
  );
  expect(laid).toEqual({
    a_1: 'data.csv=d main.c=new',
    b_2: 'Makefile=all: main-x.o part-1.c=p part-2.c=q',
    c_3: '4_notes.txt=n lab-2.c=#include "list-2.h" list-2.h=h',
    d_4: 'text.html=t',
  });
  expect(roster.superseded).toEqual(['a_1_10_main.c']);
});

test('files that only look like a download stay one submission each', async () => {
  const { laid } = await readClass({ 'lab_2_1001_ada.c': 'a', 'lab_2_1002_bo.c': 'b' });
  expect(Object.keys(laid)).toEqual(['lab_2_1001_ada', 'lab_2_1002_bo']);
});

test("Canvas's anonymous students are kept apart, and match no row", async () => {
  const files = { anon_101_7_main: 'a', 'LATE_anon_Xk3Zq_8_main-1.c': 'b', 'LATE_anon_Xk3Zq_9_b.h': 'c' };
  const { laid, entries, cells } = await readClass(files, CANVAS);
  expect(laid).toEqual({ anon_101: 'main=a', anon_Xk3Zq: 'b.h=c main.c=b' });
  expect(entries.map(({ sender }) => sender.page)).toEqual([
    'anon_101_7_feedback.html',
    'LATE_anon_Xk3Zq_9_feedback.html',
  ]);
  expect(cells).toEqual(['absent', 'absent', 'absent', 'excused', 'absent']);
});

test('a blind Moodle class fills in a German worksheet, from old folders and online text', async () => {
  const sheet = `ID;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Bewertung)
Teilnehmer/in8;Zur Bewertung abgegeben;10,00;10,00;Ja;-
Teilnehmer/in7;Zur Bewertung abgegeben;10,00;10,00;Nein;-`;
  const files = {
    'Teilnehmerin_7_assignsubmission_file_/src/main.c': 'a',
    'Teilnehmerin_7_assignsubmission_onlinetext_/onlinetext.html': 't',
    'Teilnehmerin_8_assignsubmission_file_my_main.c': 'b',
  };
  const { laid, entries, gradebook, cells } = await readClass(files, sheet);
  expect(laid).toEqual({ Teilnehmerin_7: 'onlinetext.html=t src/main.c=a', Teilnehmerin_8: 'my_main.c=b' });
  expect([entries.flatMap(({ people }) => people), gradebook.column, cells]).toEqual([[], 2, ['1,5', '0,5']]);
  const marked = markedAmong(gradebook, gradebook.students);
  expect(marked.map(({ words, students }) => [words, students[0].id])).toEqual([
    ['Ja', '8'],
    ['Nein', '7'],
  ]);
});

test("a Moodle group's grade goes to its members, and not to the participant with its number", async () => {
  const sheet = `Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 1,Ada L,Submitted,Team B,,10.00,-
Participant 2,Bo M,Submitted,Team A,,10.00,-
Participant 3,Cy N,Submitted,Team A,,10.00,-
Participant 4,Di O,Submitted,Default group,,10.00,-`;
  const files = { 'Team A_1_assignsubmission_file/main.c': 'a', 'Default group_assignsubmission_file/main.c': 'b' };
  const { cells, gradebook } = await readClass(files, sheet);
  expect(cells).toEqual(['absent', '1.5', '1.5', '0.5']);
  const bonus = { name: 'Default group', score: 11, max: 10 };
  expect(fill(gradebook, [bonus]).at(-1)).toMatchObject({ outcome: 'capped', grade: '10' });
});

test('any class matches by login or SIS id, and two submissions of one student fill in nothing', async () => {
  const files = { 'ADA@example.edu/main.c': 'a', '72/main.c': 'b', '103/main.c': 'c', '0073/main.c': 'd' };
  expect((await readClass(files, CANVAS)).cells).toEqual(['3.5', '0.5', 'ambiguous', 'excused', 'absent']);
});

test('a sheet is read as a spreadsheet saves it, and its column is never guessed', async () => {
  const files = { 'lovelaceada_101_1_main.c': 'a' };
  const saved =
    'sep=;\nCS 101;;;;\n\nLastName;FirstName;ID;Section;Week 1 (7)\nPoints Possible;;;;20,00\nLovelace;Ada; 101.0;A;\n;;;;\n';
  expect(await readClass(files, Buffer.from(`\ufeff${saved}`, 'utf16le'))).toMatchObject({
    cells: ['1'],
    gradebook: { delimiter: ';', rows: { length: 3 } },
  });
  const renamed = CANVAS.replace('Lab 1: Temperatures', 'Week 1');
  await expect(readClass(files, renamed)).rejects.toThrow('--column. It has "Quiz (501)" and "Week 1 (502)".');
  await expect(readClass(files, saved.replace(';A;', ';A;12'))).rejects.toThrow('--column');
  expect((await readClass(files, renamed, { column: 'week 1' })).gradebook.column).toBe(6);
  await expect(readClass(files, renamed, { column: 'Week 2' })).rejects.toThrow('has no assignment "Week 2"');
  await expect(readClass(files, renamed.replace('Week', 'Final Score'), { column: 'Final Score 1' })).rejects.toThrow(
    'Canvas imports no column with "Final Score"',
  );
  await expect(readClass(files, WORKSHEET)).rejects.toThrow("The download is Canvas's, and the sheet is Moodle's.");
  await expect(readClass(files, WORKSHEET.replace('Maximum Grade', 'Scale'))).rejects.toThrow('no maximum grade');
  await expect(readClass(files, WORKSHEET.replace('100.00', '#REF!'))).rejects.toThrow('"#REF!", is not a number');
  await expect(readClass(files, 'submission,score\ns1,5\n')).rejects.toThrow('is neither');
});
