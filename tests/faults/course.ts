import { grade } from '../support/cli.js';

/** Other tests do without the debugger, which would add to each failing submission. */
export const WITH_GDB = { GRADER_DEBUGGER: 'on' };

/** A line of `source` by a mark in it, such as a comment. */
export const lineOf = (source, mark) => source.split('\n').findIndex((line) => line.includes(mark)) + 1;

export const valuesIn = ({ values }) =>
  Object.fromEntries(values.map(({ name, state, text }) => [name, text ?? state]));

export const tracesIn = ({ traced = [] }) => Object.fromEntries(traced.map(({ id, traces }) => [id, traces[0]]));

export async function traced(items, code, options = {}) {
  const outcome = await grade(items, code, { ...options, env: WITH_GDB });
  return { ...outcome, traces: tracesIn(outcome.audit) };
}
