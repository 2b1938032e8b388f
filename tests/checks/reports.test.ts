import { expect, test } from 'vitest';
import * as junit from '../../src/checks/reports/junit.js';
import * as tap from '../../src/checks/reports/tap.js';

/** An ellipsis ends those of a report that does not say how many tests there are. */
function credits(format, text) {
  const report = format.read(text);
  return report && report.tests.map(({ credit }) => credit).join('') + (report.isIncomplete ? '…' : '');
}

test.each([
  ['ok 1\n1..1\nnot ok 1\nok 2\n1..2\n', '101'],
  ['TAP version 13\n1..2\nok 1\nTAP version 13\n1..1\nok 1', '101'],
  ['ok 1\n1..1\nok 1\n', '11…'],
  ['ok 1\nnot ok 2\nok 1\n1..1\n', '101…'],
  ['TAP version 13\nok 1\nTAP version 13\n1..1\nok 1\n', '11…'],
  ['make: Entering directory\n1..1\nok 1\nnot ok 2\n', '10'],
  ['1..2\n# Subtest: a\n    ok 1\n    not ok 2\n    1..2\nnot ok 1 - a\nok 2\n', '01'],
  ['1..3\nok 1\nBail out!\n', '100'],
  ['1..2\nok 2\nnot ok 1\n', '01'],
  ['1..999999999\nok 1\n', undefined],
  ['', '…'],
])('the TAP %j gives %s', (text, expected) => {
  expect(credits(tap, text)).toBe(expected);
});

const suite = (body) => `<testsuite name="a"><testcase name="b">${body}</testcase></testsuite>`;

test.each([
  [`<testsuites>${suite('')}</testsuites>\n<?xml version="1.0"?>${suite('<failure/>')}`, '10'],
  [`<testsuites tests="2">${suite('')}`, '1…'],
  [`${suite('')}<testsuite><testcase name="c"/>`, '11…'],
  [`${suite('')}<testsuite><testcase name="c">`, '1…'],
  [suite('<system-out><![CDATA[<failure/>]]></system-out>'), '1'],
])('the JUnit %j gives %s', (text, expected) => {
  expect(credits(junit, text)).toBe(expected);
});
