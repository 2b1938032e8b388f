/** What gcc's messages mean, for those that first-year students meet most. */
const ADVICE: [RegExp, string][] = [
  [/undefined reference to 'main'/, 'A program needs a function named main.'],
  [
    /undefined reference/,
    'That name is used but defined nowhere. Check its spelling, and that you handed in its file.',
  ],
  [
    /multiple definition of 'main'/,
    'Only one of your files may have a main function. Leave out your own test programs.',
  ],
  [/multiple definition/, 'Define it in one .c file only. A header should just declare it.'],
  [
    /implicit declaration/,
    'Check the spelling, #include the header that declares it, or declare it above its first use.',
  ],
  [
    /No such file/,
    'Check the spelling. If the header is your own, the assignment must ask for it and you must hand it in.',
  ],
  [/undeclared/, 'Check the spelling, and that it is declared before this line, in this block or one around it.'],
  [/^expected .* at end of input/, 'A closing brace is probably missing somewhere above.'],
  [/^expected /, 'The mistake is often just before this place, such as a missing semicolon or bracket.'],
  [/stray '\\[23]/, 'This line holds a character that C does not allow, such as a curly quote pasted from a document.'],
  [/C\+\+ style comments/, 'This assignment uses C90, where comments are written /* like this */.'],
  [
    /loop initial declarations/,
    "This assignment uses C90: declare the loop's variable at the top of the block, not inside for (...).",
  ],
  [
    /mixed declarations/,
    'This assignment uses C90: declare all variables at the top of the block, before its first statement.',
  ],
  [
    /variable length array/,
    "An array's size must be a constant here. Make it as large as the assignment's limit, or use malloc.",
  ],
  [/control reaches end/, 'This function can end without returning a value. In main, return 0 at the end.'],
  [
    /unused (variable|parameter)|set but not used/,
    'Its value is never used. Remove it, or check whether you meant to use it.',
  ],
  [
    /^format .* expects/,
    'The conversion and its argument do not match. scanf needs an address, such as &n, and %lf for a double.',
  ],
  [/used uninitialized/, 'Give it a value before this line reads it.'],
  [/statement with no effect/, 'This computes a value and throws it away. Did you mean to assign it, or can it go?'],
  [/clause does not guard/, 'Without braces, only the first statement belongs to it, however the others are indented.'],
  [/nested functions/, 'A function is being defined inside another. Look for a missing closing brace above it.'],
  [/assignment used as truth value/, 'One = assigns, and == compares.'],
  [/multi-character/, 'Single quotes hold one character. Text takes double quotes.'],
  [/empty translation unit/, 'The file holds no code. Check that you saved it before handing it in.'],
];

export function adviceOn(message: string): string {
  const advice = ADVICE.find(([pattern]) => pattern.test(message))?.[1];
  return [advice, message.includes('[-Werror') && 'This assignment treats warnings as errors.']
    .filter(Boolean)
    .join(' ');
}
