/** The kinds of mistake, as staff read them. Where two edits are equally small, the earlier kind is the likelier. */
export const SLIPS = {
  punctuation: 'missing or misplaced punctuation',
  name: 'a misspelt name',
  declaration: 'a missing or misplaced declaration',
  dialect: "a feature that the course's C lacks",
  unused: 'an unused variable',
  result: 'a missing or wrong return',
  inputFormat: 'a wrong input format',
  address: 'a missing or extra &',
  outputFormat: 'a wrong output format',
  wording: 'a misspelt message',
  extraOutput: 'extra output',
  semicolon: 'a stray semicolon',
  comparison: 'a wrong comparison operator',
  initial: 'a missing or wrong initial value',
  bound: 'a value that is off by one',
  logic: 'a wrong condition',
  endOfInput: 'a missed end of the input',
  type: 'a wrong type',
  allocation: 'a wrong size for an allocation',
  arithmetic: 'a wrong arithmetic operator',
  constant: 'a wrong constant',
  variable: 'a wrong variable',
  nesting: 'a statement in the wrong block',
  missingStatement: 'a missing statement',
  extraStatement: 'an extra statement',
  spacing: 'wrong spaces or line breaks in the output',
  other: 'another small mistake',
} as const;

export type Slip = keyof typeof SLIPS;

const ORDER = Object.keys(SLIPS);
export const rankOf = (slip: Slip): number => ORDER.indexOf(slip);
