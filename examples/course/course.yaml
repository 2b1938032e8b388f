# What every assignment of the course shares. docs/course.md explains it.
version: 1

build:
  flags: [-std=c99, -Wall, -Wextra]

policy:
  late: { per_day: 0.1, grace_minutes: 15 }

criteria:
  # Each assignment adds its tests to this criterion.
  - name: Correctness
    points: 8
    items:
      - { id: builds, kind: compile, title: Compiles without warnings, warnings: deny }

  - name: Style
    points: 2
    items:
      - { id: layout, kind: lint, title: Layout, tool: clang-format, config: .clang-format, requires: builds }
      - id: habits
        kind: lint
        title: Good habits
        tool: clang-tidy
        config: .clang-tidy
        # An empty program has no bad habits. Each assignment has an item of this id.
        requires: { id: samples, min: 0.5 }
