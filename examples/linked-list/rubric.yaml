# yaml-language-server: $schema=../../rubric.schema.json
# First put Unity's three files (unity.c, unity.h and unity_internals.h, from ThrowTheSwitch/Unity) in unity/.
version: 1
title: A linked list
statement: statement.md
files: [list.c, main.c]
solution: solution

build:
  flags: [-std=c11, -Wall, -Wextra]
  provide: [list.h]

policy:
  late: { per_day: 0.1, grace_minutes: 15 }
  submissions: { max: 5, per_hours: 24, applies_to: model }

criteria:
  - name: Correctness
    points: 10
    items:
      - { id: builds, kind: compile, title: Compiles without warnings, warnings: deny }
      - { id: functions, kind: unit, title: The list's functions, tests: tests/list_test.c, support: unity, weight: 2 }
      - { id: sorts, kind: io, title: Sorting numbers, cases: cases, weight: 2 }

  - name: Memory
    points: 6
    items:
      - { id: clean, kind: memory, title: No leaks or memory errors, of: [functions, sorts], weight: 3 }
      - { id: rules, kind: rule, title: No global variables, forbid_constructs: globals, require: [malloc, free] }
      - id: checks-malloc
        kind: judge
        title: Running out of memory
        ask: The result of malloc is checked for NULL before it is used.
        weight: 2

  - name: Understanding
    points: 4
    items:
      - id: double-pointer
        kind: text
        title: The pointer to the head
        file: answers.md
        section: Q1
        question: Why does list_insert take a pointer to the head pointer?
        rubric:
          need: Says that inserting can change which node is first.
          cause: Says that C passes arguments by value, so a plain pointer would be a copy.
        reference: The new node may become the first one. Arguments are passed by value, so to change the caller's head the function needs its address.
