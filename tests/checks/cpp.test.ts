import { expect, test } from 'vitest';
import { blankComments, topLevelDeclarations } from '../../src/core/c-text.js';
import { makeRedactor } from '../../src/submission/redact.js';
import { grade } from '../support/cli.js';

const CPP = { rubric: { build: { language: 'c++' } } };

async function broken(rules, code) {
  const { items } = await grade(
    Object.entries(rules).map(([id, rule]) => ({ id, kind: 'rule', ...rule })),
    code,
    CPP,
  );
  expect(
    Object.values(items).filter(({ state, output }) => state !== 'graded' || output.includes('not compile')),
  ).toEqual([]);
  return Object.keys(items).filter((id) => items[id].status === 'failed');
}
const forbidEach = (names) => Object.fromEntries(names.map((name) => [name.replaceAll(':', ''), { forbid: name }]));
const CONSTRUCTS = Object.fromEntries(
  ['globals', 'recursion', 'loops'].map((name) => [name, { forbid_constructs: name }]),
);

test("rules tell the library's names from the student's, in a header that nothing instantiates", async () => {
  const header = `#pragma once
#include <algorithm>
#include <cstring>
#include <vector>
using namespace std;
namespace bag {
constexpr int LIMIT = 3;
const auto NOTE = R"(std::reverse " /* )";
template <typename T> class Bag {
  vector<T> items;
  static int made;
  void add(const T &item, int count) { items.insert(items.end(), count, item); }
 public:
  Bag(const Bag &) = delete;
  size_t size() const { return items.size(); }
  void add(const T &item) { add(item, 1'000); }
  void swap(T &a, T &b) { int max = 0; T kept = a; a = b; b = kept + max; }
  void sort() { swap(items[0], items[1]); std::sort(items.begin(), items.end()); }
  int count() { return count_if(items.begin(), items.end(), [](T) { return new int; }); }
};
template <typename T> int Bag<T>::made = 0;
}`;
  const names = [
    'swap',
    'max',
    'reverse',
    'memmove',
    'delete',
    'std::map',
    'std::sort',
    'count_if',
    'insert',
    'std::vector',
    'new',
  ];
  const rules = {
    ...forbidEach(names),
    ...CONSTRUCTS,
    header: { forbid_headers: 'string.h' },
    has: { require: ['Bag::size', 'add', 'std::sort'] },
  };
  expect(await broken(rules, { 'bag.hpp': header })).toEqual([
    'stdsort',
    'count_if',
    'insert',
    'stdvector',
    'new',
    'header',
  ]);
});

test('constructs are found in classes and namespaces', async () => {
  const code = `namespace tree { int visits;
struct Node { Node *children[2]; int height() const; };
int Node::height() const { int most = 0; for (auto *child : children) if (child) most = child->height(); return most + 1; } }`;
  expect(await broken({ ...CONSTRUCTS, short: { max_nesting: 1 } }, { 'tree.cpp': code })).toEqual([
    ...Object.keys(CONSTRUCTS),
    'short',
  ]);
});

test("a template's errors are cut down to the student's line", async () => {
  const code =
    '#include <algorithm>\nstruct Point { int x; };\nint main() {\n  Point points[3] = {};\n  std::sort(points, points + 3);\n}\n';
  const { items } = await grade([{ id: 'builds', kind: 'compile' }], { 'main.cpp': code }, CPP);
  expect(items.builds.inFull).toMatch(/The compiler says:\n +main\.cpp:5: error: no match for 'operator<'.*'Point'/);
  expect(items.builds.output).not.toContain('/usr/');
});

test('a method that is missing, undefined or wrong in a template costs only its own tests', async () => {
  const tests = `#include <cassert>
#include "box.h"
namespace {
void test_holds() { assert(Box<int>{4}.get() == 4); }
void test_instantiated() { assert(Box<int>{4}.length() == 1); }
void test_undeclared() { assert(Box<int>{4}.empty()); }
void test_undefined() { assert(label(1) == 2); }
void test_undefined_too() { assert(label(2) == 4); }
}`;
  const code = {
    'box.h':
      'template <class T> struct Box { T value; T get();\nint length() { return value.size(); } };\nint label(int);\n#include "box.cpp"\n',
    'box.cpp': 'template <class T> T Box<T>::get() { return value; }\n',
  };
  const { items } = await grade([{ id: 'unit', kind: 'unit', tests: 'tests.cpp' }], code, {
    ...CPP,
    files: { 'tests.cpp': tests },
  });
  expect(items.unit.output).toContain('1 of 5 tests passed.');
  expect(items.unit.inFull).toContain("has no member named 'empty'");
  expect(items.unit.output).toContain('It needs label(int)');
  expect(items.unit.inFull).toMatch(/test_instantiated" failed\. It does not compile with your box\.h[\s\S]*box\.h:2/);
});

test('raw strings and digit separators hide no comment, and no code', () => {
  const source = `auto a = R"x(// )" /* )x"; int n = 0xFF'FF'FF; // one\nchar c = u8'"'; /* two */ f();`;
  expect(blankComments(source)).toBe(source.replace('// one', '      ').replace('/* two */', '         '));
  expect(
    topLevelDeclarations('namespace a { int f() noexcept { return 1; } }').map(({ bodyStart }) => bodyStart),
  ).toEqual([31]);
});

test('a name is redacted in C++ paths and raw strings', () => {
  const code = '#include "lovelace_list.hpp"\nauto by = R"(by "Ada Lovelace")";';
  const redactor = makeRedactor({ people: [{ name: 'Ada Lovelace' }], code: [code], prose: [], course: '' });
  expect(redactor.code(code) + redactor.output('ada.cpp:3: error')).not.toMatch(/ada|lovelace/i);
});
