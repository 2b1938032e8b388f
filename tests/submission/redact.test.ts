import { expect, test } from 'vitest';
import { makeRedactor } from '../../src/submission/redact.js';

const redact = (code, people = [], course = '') => makeRedactor({ people, code: [code], prose: [], course }).code(code);
const MAX = [{ name: 'Max Long', email: 'mlong42@example.edu', id: '00123456' }];

test.each([
  [
    'long max = 0; printf("Max: %ld", max); // the max so far',
    'long max = 0; printf("Max: %ld", max); // the max so far',
  ],
  ['// Long, Max (123456) mlong42', '// STUDENT (STUDENT) STUDENT'],
  ['int max_long_sum; puts("MLONG42@example.edu");', 'int STUDENT_sum; puts("STUDENT");'],
  ['// written by max', '// written by STUDENT'],
  ['int n = 91234567;', 'int n = 91234567;'],
])('for Max Long, %j becomes %j', (code, redacted) => {
  expect(redact(code, MAX)).toBe(redacted);
});

test.each([
  [
    '/* Name: Zoë van Dijk\n * SID: s4455667 */ puts("Zoe van Dijk");',
    '/* Name: STUDENT\n * SID: STUDENT */ puts("STUDENT");',
  ],
  ['/** @author li wei and Ana Sousa */', '/** @author STUDENT and STUDENT */'],
  ['// Created by Omar Haddad on 3/10/26.', '// Created by STUDENT on 3/10/26.'],
  ['/* Name: average */ int average;', '/* Name: average */ int average;'],
  ['/* Name: Word Count */', '/* Name: Word Count */'],
  ['// by adding one each time', '// by adding one each time'],
])('without metadata, %j becomes %j', (code, redacted) => {
  expect(redact(code, [], 'Word count')).toBe(redacted);
});

test('a renamed header is still the one that is included', () => {
  const code = '#include "ana_list.h"';
  const redactor = makeRedactor({ people: [{ name: 'Ana Sousa' }], code: [code], prose: [], course: '' });
  expect([redactor.code(code), redactor.path('ana_list.h')]).toEqual(['#include "STUDENT_list.h"', 'STUDENT_list.h']);
});
