/** What gcc's messages mean, for those that first-year students meet most. docs/measurements.md has the counts. */

const OLD_C = 'This assignment uses an old version of C (C90), in which';
const HEADERS: [header: string, names: RegExp][] = [
  ['stdio.h', /^([fs]?(scan|print)f|f?(get|put)(s|c)|(get|put)char|fopen|fclose)$/],
  ['string.h', /^(str(len|n?cpy|n?cat|n?cmp|r?chr|str|tok)|mem(set|cpy|move|cmp))$/],
  ['stdlib.h', /^((m|c|re)alloc|free|exit|ato[ifl]|abs|qsort|s?rand)$/],
  ['ctype.h', /^(is(alpha|digit|alnum|space|upper|lower|punct)|to(upper|lower))$/],
  ['math.h', /^(sqrt|pow|fabs|floor|ceil)$/],
];

/** A function is given what its pattern captured. The first that matches is taken. */
const MEANINGS: [RegExp, string | ((...captured: string[]) => string)][] = [
  // The dialect
  [
    /loop initial declarations/,
    `${OLD_C} a variable cannot be declared inside for (...). Declarations stand at the top of a block.`,
  ],
  [
    /mixed declarations/,
    `${OLD_C} all the declarations of a block come before its first statement. This one comes after a statement.`,
  ],
  [
    /variable length array '(\w+)'/,
    (name) =>
      `${OLD_C} an array's size must be a constant. The size of \`${name}\` is known only once the program runs.`,
  ],
  [/variable length array/, "An array's size must be a constant here, known before the program runs."],
  [/C\+\+ style comments/, `${OLD_C} comments are written /* like this */.`],
  [
    /does not support the '%lf' gnu_printf/,
    `${OLD_C} %lf belongs to scanf alone. In printf, %f is for both float and double.`,
  ],
  [
    /does not support the '(.+?)' \w+ (format|length)/,
    (part) => `The format has ${part}, which this version of C does not know. Upper and lower case differ in a format.`,
  ],

  // Formats
  [
    /^format '(.+?)' expects argument of type '[\w ]+ \*', but argument (\d+) has type '([\w ]+)'/,
    (conversion, number, type) =>
      conversion.endsWith('s')
        ? `${conversion} is for a whole string, and argument ${number} is a single value, of the type ${type}.`
        : `${conversion} needs the address at which to store what is read, and & is what gives a variable's address. Argument ${number} is a value, and not an address.`,
  ],
  [
    /^format '(.+?)' expects argument of type '([\w ]+) \*', but argument (\d+) has type '([\w ]+) \*'/,
    (conversion, wanted, number, given) =>
      `${conversion} is for the type ${wanted}, and the variable behind argument ${number} has the type ${given}. Each type has a % of its own, and nothing is converted.`,
  ],
  [
    /^format '(.+?)' expects argument of type '[\w ]+', but argument (\d+) has type '[^']*\*/,
    (conversion, number) =>
      `${conversion} prints a value, and argument ${number} is an address. Unlike scanf, printf takes the values themselves.`,
  ],
  [
    /^format '(.+?)' expects argument of type '(.+?)', but argument (\d+) has type '(.+?)'/,
    (conversion, wanted, number, given) =>
      `${conversion} is for the type ${wanted}, and argument ${number} has the type ${given}. Each type has a % of its own, and nothing is converted.`,
  ],
  [
    /^format .* expects a matching/,
    'The format has more % conversions than there are arguments after it. Each needs one.',
  ],
  [
    /too many arguments for format/,
    'There are more arguments than the format has % conversions. An argument without one is neither printed nor read.',
  ],
  [/^format .* expects/, 'Each % in the format must match the type of its argument.'],

  // Names
  [/undefined reference to 'main'/, 'A program needs a function named main.'],
  [
    /undefined reference/,
    'Your code uses that name, but never defines it. Check its spelling, and that you handed in its file.',
  ],
  [
    /multiple definition of 'main'/,
    'Only one of your files may have a main function. Leave out your own test programs.',
  ],
  [/multiple definition/, 'Define it in one source file only. A header should just declare it.'],
  [
    /implicit declaration of (?:built-in )?function '(\w+)'/,
    (name) => {
      const header = HEADERS.find(([, names]) => names.test(name))?.[0];
      return header
        ? `${name} is declared in <${header}>, which this file has not included by this line.`
        : `The compiler reads from the top down, and has met no function named ${name} by this line. Check the spelling, and that it is declared above its first use, or in a header that you #include.`;
    },
  ],
  [
    /No such file/,
    'Check the spelling. If the header is your own, the assignment must ask for it and you must hand it in.',
  ],
  [
    /No rule to make target/,
    'make cannot find that file. Check its name and its folder. To keep your folders, hand in a zip.',
  ],
  [/undeclared/, 'Check the spelling, and that it is declared before this line, in this block or one around it.'],
  [
    /unknown type name/,
    'No type of that name is known by this line. Check its spelling, and that you #include its header.',
  ],
  [
    /^(?:redefinition|redeclaration) of '(\w+)'|^'(\w+)' redeclared as/,
    (one, other) =>
      `\`${one ?? other}\` is declared for a second time here. Writing a type before a name declares it anew, and a parameter counts as declared.`,
  ],
  [
    /^conflicting types for '(\w+)'/,
    (name) =>
      `${name} was declared, or called, with other types before this line. The two must agree, and a library function may already have that name.`,
  ],
  [
    /unused (variable|parameter)|set but not used/,
    'Its value is never used. Check whether you meant to use it, or wrote another name in its place.',
  ],
  [/defined but not used/, 'Nothing calls or uses it. Check whether you meant to.'],

  // Functions
  [
    /control reaches end/,
    'The function that ends here can get this far without returning a value, though its type promises one. That goes for main too.',
  ],
  [
    /^return type (of 'main' is not|defaults to)/,
    "A function's return type stands before its name, and that of main is int.",
  ],
  [
    /^type of '(\w+)' defaults to/,
    (name) => `\`${name}\` has no type. Each parameter needs a type of its own, written before its name.`,
  ],
  [
    /'main' takes only zero or two/,
    "main's parameters are for the command line, and do not receive the input. Input is read with functions such as scanf.",
  ],
  [
    /too (few|many) arguments to function/,
    "The call does not have as many arguments as the function has parameters. Compare it with the function's first line.",
  ],
  [/nested functions/, 'A function is being defined inside another. Look for a missing closing brace above it.'],

  // Expressions
  [
    /used uninitialized/,
    'Nothing has been stored in it when this line reads it. A local variable does not start at 0: it holds whatever was in that memory.',
  ],
  [
    /(statement with|comma expression has) no effect/,
    'This computes a value and throws it away. Only an assignment, ++ or -- changes a variable.',
  ],
  [/assignment used as truth value/, 'One = assigns, and == compares.'],
  [
    /mathematical meaning|with boolean expression is always/,
    'C reads a < b < c as (a < b) < c, which compares 0 or 1 with c. Each comparison takes two values.',
  ],
  [/multi-character|character constant too long/, 'Single quotes hold one character. Text takes double quotes.'],
  [
    /comparison with string literal|comparison between pointer and integer/,
    'This compares an address, and not the text that is there. Double quotes make a string, and single quotes make one character.',
  ],
  [
    /makes (pointer from integer|integer from pointer)/,
    'One side is a single value, and the other is an address, such as an array or a string in double quotes.',
  ],
  [
    /incompatible pointer type/,
    "The two pointers point at different types. An array's name is an address already, without &.",
  ],
  [
    /different signedness/,
    'One side can be negative and the other cannot, as with what strlen and sizeof give. A negative number would compare as a huge one.',
  ],
  [
    /array subscript has type 'char'/,
    'The index is a char, which can be negative. Check that you meant this variable as the index.',
  ],
  [/lvalue required/, 'Only a variable, or a place in memory, can be assigned to. One = assigns, and == compares.'],
  [
    /clause does not guard|ambiguous 'else'/,
    'Without braces, only the first statement belongs to the if, else or loop, however the others are indented. A ; right after the ) counts as that statement.',
  ],

  // C++
  [
    /was not declared in this scope|does not name a type|is not a member of/,
    'Check the spelling, that it is declared before this line, and that you #include its header. Names from the standard library need std:: in front.',
  ],
  [
    /no matching function/,
    'No function of that name takes these arguments. Compare their number and types with its declaration.',
  ],
  [
    /no match for 'operator/,
    'That operator is not defined for these types. For a class of your own, you must write it.',
  ],
  [/discards qualifiers/, 'A const object can only call member functions that are declared const.'],
  [/is private within/, 'Only the class itself may use a private member. Call a public member function instead.'],
  [/use of deleted function/, 'This type cannot be copied or made in this way. Pass it by reference, or move it.'],

  // Syntax
  [/^expected .* at end of input/, 'A closing brace is probably missing somewhere above.'],
  [/^expected /, 'The mistake is often just before this place, such as a missing semicolon or bracket.'],
  [
    /stray '\\[23]/,
    'This line has a character that is not allowed in code, such as a curly quote pasted from a document.',
  ],
  [/empty translation unit/, 'The file has no code in it. Check that you saved it before handing it in.'],
];

export function meaningOf(message: string): string | undefined {
  for (const [pattern, meaning] of MEANINGS) {
    const match = pattern.exec(message);
    if (match) return typeof meaning === 'string' ? meaning : meaning(...match.slice(1));
  }
  return undefined;
}
