# yaml-language-server: $schema=../../rubric.schema.json
version: 1
title: Leap years
statement: statement.md
files: [leap.c]
solution: solution
packages: [python3]

criteria:
  - name: Tests
    points: 10
    items:
      - id: old-tests
        kind: script
        title: Telling leap years from common ones
        run: python3 run_tests.py
        support: old
        report: gradescope
        report_file: results.json
