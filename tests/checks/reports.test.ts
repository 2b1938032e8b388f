import { expect, test } from 'vitest';
import * as junit from '../../src/checks/reports/junit.js';
import * as tap from '../../src/checks/reports/tap.js';

const credits = (format, text) =>
  format
    .read(text)
    ?.tests.map(({ credit }) => credit)
    .join('');

test.each([
  ['ok 1\n1..1\nnot ok 1\nok 2\n1..2\n', '101'],
  ['TAP version 13\n1..2\nok 1\nTAP version 13\n1..1\nok 1', '101'],
  ['ok 1\n1..1\nok 1\n', undefined],
  ['make: Entering directory\n1..1\nok 1\nnot ok 2\n', '10'],
  ['1..2\n# Subtest: a\n    ok 1\n    not ok 2\n    1..2\nnot ok 1 - a\nok 2\n', '01'],
  ['1..3\nok 1\nBail out!\n', '100'],
  ['1..2\nok 2\nnot ok 1\n', '01'],
  ['1..999999999\nok 1\n', undefined],
  ['', undefined],
])('the TAP %j gives %s', (text, expected) => {
  expect(credits(tap, text)).toBe(expected);
});

const suite = (body) => `<testsuite name="a"><testcase name="b">${body}</testcase></testsuite>`;

test.each([
  [`<testsuites>${suite('')}</testsuites>\n<?xml version="1.0"?>${suite('<failure/>')}`, '10'],
  [`<testsuites tests="2">${suite('')}`, undefined],
  [`${suite('')}<testsuite><testcase name="c"/>`, undefined],
  [suite('<system-out><![CDATA[<failure/>]]></system-out>'), '1'],
])('the JUnit %j gives %s', (text, expected) => {
  expect(credits(junit, text)).toBe(expected);
});
