# yaml-language-server: $schema=rubric.schema.json
# The sample assignment. Every key is explained in docs/rubric.md.
version: 1
title: Word statistics
statement: assignment/statement.md
outcomes:
  - Split a problem into functions
  - Work through a string in one pass
files: [wordstat.c]
solution: assignment/solution

build:
  flags: [-std=c99, -Wall, -Wextra]

# Where a small edit makes the visible tests pass, name its line and give back half of what the slip cost.
repair: { credit: 0.5 }

textbook:
  sources: [textbook]

model:
  provider: groq
  name: openai/gpt-oss-120b
  price: { input: 0.15, cached_input: 0.075, output: 0.60 }

criteria:
  - name: Correctness
    points: 12
    items:
      - { id: builds, kind: compile, title: Compiles without warnings, warnings: deny }
      - { id: samples, kind: io, title: Sample runs, cases: assignment/cases, weight: 4 }
      - { id: functions, kind: unit, title: The two functions, tests: [assignment/wordstat_test.c], weight: 3 }
      - { id: memory, kind: memory, title: No memory errors, of: [samples], requires: [{ id: samples, min: 0.5 }] }
      - {
          id: edge-cases,
          kind: io,
          title: Edge cases,
          cases: assignment/hidden,
          weight: 3,
          visibility: after_published,
        }

  - name: Code quality
    points: 3
    items:
      # A rule is exact and costs nothing, so prefer one wherever it can decide.
      - id: rules
        kind: rule
        title: Keeps to the rules
        forbid: [strtok, gets]
        require: [count_words, most_frequent]
        forbid_constructs: [globals]
      - id: helpers
        kind: judge
        title: Small functions
        ask: The work is split into functions that each do one thing.
        weight: 2
        requires: [{ id: samples, min: 0.5 }]
        show_tests: false # style does not depend on the tests' results
        examples:
          - { file: assignment/examples/monolith.c, verdict: unmet, why: Everything happens in main. }

  - name: Readability
    points: 3
    items:
      - id: constants
        kind: judge
        title: Named constants
        ask: "Array sizes are named constants (#define or enum), not bare numbers."
        requires: [{ id: samples, min: 0.5 }]
        show_tests: false
      - id: comments
        kind: judge
        title: Comments
        ask: Each function other than main has a comment above it that states its purpose.
        comments: true
        requires: [{ id: samples, min: 0.5 }]
        show_tests: false
        levels:
          - { name: all, credit: 1, when: Every such function has one. }
          - { name: some, credit: 0.5, when: "Some have one, and some do not." }
          - { name: none, credit: 0, when: No function has one. }

  - name: Efficiency
    points: 2
    items:
      - id: one-pass
        kind: judge
        title: No repeated work
        ask: Loops do not repeat work whose result cannot change, such as calling strlen in the loop's condition.
        requires: [{ id: samples, min: 0.5 }]
        show_tests: false

  - name: Reflection
    points: 2
    items:
      - id: complexity
        kind: text
        title: Running time
        file: answers.md
        section: Q1
        question: How does the running time of a good solution grow with the length of the input, and why?
        rubric:
          growth: States that the time is linear, or O(n).
          reason: Explains why, by how much work is done for each character.
        reference: { file: assignment/answers.md }
