# yaml-language-server: $schema=../../rubric.schema.json
version: 1
title: Fractions
statement: statement.md
files: [fraction.h, fraction.cpp]
solution: solution

build:
  language: c++
  flags: [-std=c++17, -Wall, -Wextra]
  provide: main.cpp

criteria:
  - name: Correctness
    points: 8
    items:
      - { id: builds, kind: compile, title: Compiles without warnings, warnings: deny }
      - { id: class, kind: unit, title: The Fraction class, tests: tests/fraction_test.cpp, weight: 5 }
      - { id: sums, kind: io, title: Summing fractions, cases: cases, weight: 2 }

  - name: Rules
    points: 2
    items:
      - { id: own-gcd, kind: rule, title: Your own divisor, forbid: [std::gcd, __gcd], requires: builds }
