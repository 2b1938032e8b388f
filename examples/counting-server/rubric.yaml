# yaml-language-server: $schema=../../rubric.schema.json
version: 1
title: A counting server
statement: statement.md
files: [counts.c, server.c]
solution: solution

build:
  provide: [Makefile, counts.h]
  make: { program: server }

criteria:
  - name: The counts
    points: 6
    items:
      - { id: counts, kind: unit, title: Counting words, tests: tests/counts_test.c }
      - { id: races, kind: memory, tool: threads, title: No races or deadlocks, of: counts, requires: counts, weight: 2 }

  - name: The server
    points: 4
    items:
      - id: clients
        kind: script
        title: Serving clients
        run: ./clients.sh
        support: tests/clients.sh
        report: tap
        allow: sockets
