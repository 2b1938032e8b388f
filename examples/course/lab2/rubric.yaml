extends: ../course.yaml
title: "Lab 2: A stack"
statement: statement.md
files: [stack.c]
solution: solution
build: { provide: [stack.h] }

criteria:
  - name: Correctness
    points: 18
    items:
      - { id: samples, kind: unit, title: Push and pop, tests: tests/basics.c, weight: 5 }
      - { id: limits, kind: unit, title: Full and empty, tests: tests/limits.c, weight: 3, visibility: after_published }

  # By now each finding costs more. The rest of the item is the course's.
  - name: Style
    items:
      - { id: habits, per_finding: 0.25 }
