# yaml-language-server: $schema=../../rubric.schema.json
version: 1
title: Egg boxes
statement: statement.md
files: [eggs.c]
solution: solution

criteria:
  - name: Counting boxes
    points: 4
    items:
      - id: boxes
        kind: io
        title: The number of boxes
        cases:
          - name: one full box
            steps: [{ expect: "Eggs:" }, { send: "6" }, { expect: "Boxes: 1" }]
          - name: one egg over
            steps: [{ expect: "Eggs:" }, { send: "13" }, { expect: "Boxes: 3" }]

  - name: Checking the input
    points: 6
    items:
      - id: asks-again
        kind: io
        title: Asking again
        cases:
          - name: rejects a word
            steps: [{ send: none }, { waits: true }]
          - name: rejects an empty line
            steps: [{ send: "" }, { waits: true }]
          - name: rejects -1, and then accepts 7
            steps:
              - { send: "-1" }
              - { expect: "Eggs:" }
              - { send: "7" }
              - { expect: "Boxes: 2" }
