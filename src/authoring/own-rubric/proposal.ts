/** What the model is asked about the instructor's own rubric. Code checks all of the reply. */
import * as z from 'zod';
import { RuleProposal, TestsProposal } from '../proposed-checks.js';

const Level = z.object({ name: z.string(), points: z.number(), wording: z.string() });

const Item = z.object({
  title: z.string(),
  wording: z.string(),
  points: z.number().nullable(),
  levels: z.array(Level),
  decided_by: z.enum(['build', 'warnings', 'tests', 'memory', 'rule', 'clang-format', 'clang-tidy', 'model', 'staff']),
  tests: TestsProposal,
  rule: RuleProposal.extend({
    max_function_lines: z.number().nullable(),
    max_nesting: z.number().nullable(),
  }).nullable(),
  about_comments: z.boolean(),
});
export type ProposedItem = z.infer<typeof Item>;

const Criterion = z.object({
  name: z.string(),
  points: z.number(),
  type: z.enum(['normal', 'bonus', 'penalty']),
  items: z.array(Item).min(1),
});
export type ProposedCriterion = z.infer<typeof Criterion>;

export const Proposal = z.object({ criteria: z.array(Criterion).min(1) });

export const SYSTEM = `You transcribe an instructor's rubric for C or C++ into an autograder's. Copy names, wording and points exactly as the rubric has them. Add nothing, and mend nothing, even if the points do not add up. Leave out what is not about the work, such as deadlines. Reply with one JSON object, whose "criteria" are in the rubric's order. Each has:
- "name" and "points".
- "type": "bonus" for extra credit, "penalty" for a deduction, whose "points" are the most that it takes off, and otherwise "normal".
- "items": one for each thing that is scored by itself, so often just one.
Each item has:
- "title": its label in the rubric, or else the criterion's name.
- "wording": the rubric's own description of it, or "" if there is only the label.
- "points": null if the rubric gives it none of its own.
- "levels": each with its "name" (or ""), its "points" (the top of a range, and for a deduction the points that are kept) and its "wording". It is empty if the rubric has none.
- "decided_by": the first of these that can decide all of it. "build": it compiles. "warnings": it compiles without warnings. "tests": its output for an input. "memory": no leak or invalid access. "rule": a function or construct is required or forbidden, or length or nesting is limited. "clang-format": layout and indentation. "clang-tidy": what the course's configuration, shown to you, checks. "model": a reader of the code can tell. "staff": it is not in the code, such as a demonstration.
- "tests": for "tests", 3 to 8 cases, each with a short "name" and the exact "stdin" to give the program. Otherwise it is empty.
- "rule": for "rule", and otherwise null. "forbid" and "require" list names of functions; "forbid_constructs" and "require_constructs" list any of goto, globals, recursion and loops; "max_function_lines" and "max_nesting" are numbers or null.
- "about_comments": whether the code's comments must be read for it.`;
