# yaml-language-server: $schema=../../rubric.schema.json
version: 1
title: A ring buffer
statement: statement.md
solution: solution

build:
  provide: [Makefile, include]
  make: { program: libring.a }

criteria:
  - name: The ring
    points: 6
    items:
      - { id: suite, kind: unit, title: The course's tests, tests: tests/check_ring.c, weight: 2 }
      - { id: memory, kind: memory, title: No leaks or memory errors, of: suite }

  - name: Your tests
    points: 4
    items:
      - { id: own-tests, kind: mutants, title: Faulty rings caught, tests: src/my_test.c, against: [bugs/never_full.c, bugs/leak.c] }
