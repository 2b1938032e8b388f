extends: ../course.yaml
title: "Lab 1: Temperatures"
statement: statement.md
files: [temps.c]
solution: solution

criteria:
  - name: Correctness
    items:
      - { id: samples, kind: io, title: Sample runs, cases: cases, weight: 4 }
      - { id: cold, kind: io, title: Cold days, cases: hidden, weight: 3, visibility: after_published }
