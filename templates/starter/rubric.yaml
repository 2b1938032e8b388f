# yaml-language-server: $schema=rubric.schema.json
version: 1
title: Sum of numbers
statement: statement.md
files: [sum.c] # what students hand in
solution: solution # for `rubricate check`; it stays out of the zip

build:
  flags: [-std=c99, -Wall, -Wextra]

# Where a small edit makes the visible tests pass, name its line and give back half of what the slip cost.
repair: { credit: 0.5 }

# To have feedback cite your course material, name its files or folders:
# textbook: { sources: [notes.pdf] }

model:
  provider: groq # put GROQ_API_KEY=... in a file named .env, beside this one
  name: openai/gpt-oss-120b
  price: { input: 0.15, cached_input: 0.075, output: 0.60 } # dollars for a million tokens

criteria:
  - name: Correctness
    points: 8
    items:
      - { id: builds, kind: compile, title: Compiles without warnings, warnings: deny }
      # Add cases/NAME.in, and `rubricate check --update` writes NAME.out from your solution.
      - { id: sums, kind: io, title: Sums, cases: cases, weight: 3 }

  - name: Style
    points: 2
    items:
      - id: names
        kind: judge
        title: Clear names
        ask: Each variable's name says what it holds.
        requires: [{ id: sums, min: 0.5 }] # so that an empty skeleton earns nothing
        levels: # with a middle level, one vague name does not cost the whole item
          - { name: met, credit: 1, when: Every name does. A loop's counter may be a letter. }
          - { name: partly met, credit: 0.5, when: "Most names do, and one or two are vague." }
          - { name: unmet, credit: 0, when: Most names are vague. }
        examples:
          - { file: examples/terse.c, verdict: unmet, why: Nothing tells a from b. }
