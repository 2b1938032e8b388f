# The reported set: never tune on it. Model-written and model-labelled, from the books' headings, before any search.
# A section is its number or its title, and takes in its subsections; "5.1.0" is the text of 5.1 before the first.
- ask: "Memory obtained for each node is given back when the list is destroyed."
  book-of-c: ["8.3.1", "8.3.2", "8.3.6", "8.3.7"]
  gnu-c-language-manual: ["15.3"]
- ask: "The only pointer to a heap block is overwritten, so the block can never be freed."
  book-of-c: ["8.3.2", "8.3.1"]
- ask: "Array indexes always stay between 0 and the length minus one."
  book-of-c: ["5.1.3", "5.1.0"]
  gnu-c-language-manual: ["16.1", "16.6"]
- ask: "strlen is used to find the length of a string, not sizeof."
  book-of-c: ["5.3.1", "5.1.2", "10.5"]
  gnu-c-language-manual: ["16.3"]
- ask: "The student treats a zero result from strcmp as meaning that the strings differ."
  book-of-c: ["5.3.3", "10.5"]
- ask: "The student assigns one char array to another where strcpy or strlcpy is needed."
  book-of-c: ["5.3.2", "10.5"]
  gnu-c-language-manual: ["16.6", "16.3"]
- ask: "A string built character by character is ended with a null character."
  book-of-c: ["5.3", "2.1.1", "8.3.5"]
  gnu-c-language-manual: ["16.3", "12.7"]
- ask: "Accumulators such as sum are initialised before the loop adds to them."
  book-of-c: ["3.4.2"]
  gnu-c-language-manual: ["20.2", "20.5"]
- ask: "A switch statement is used instead of a long series of tests on one integer."
  book-of-c: ["4.3"]
  gnu-c-language-manual: ["19.7", "19.8"]
- ask: "The student expects break to leave both of two nested loops."
  book-of-c: ["4.6.1", "4.6.3"]
  gnu-c-language-manual: ["19.6.3", "19.12"]
- ask: "A for loop is used when the number of repetitions is known in advance."
  book-of-c: ["4.6.0"]
  gnu-c-language-manual: ["19.6.4", "19.6.5"]
- ask: "The student leaves out the semicolon that ends a do-while loop."
  book-of-c: ["4.5"]
  gnu-c-language-manual: ["19.6.2"]
- ask: "The Celsius conversion uses 5/9, which is zero."
  book-of-c: ["3.4.4", "3.2", "Type combination and promotion"]
  gnu-c-language-manual: ["6.5", "6.2", "6.4", "4.1"]
- ask: "The % operator is applied to a double."
  book-of-c: ["3.4.4"]
  gnu-c-language-manual: ["6.5"]
- ask: "Assigning 3.9 to an int silently drops the part after the decimal point."
  book-of-c: ["3.2", "3.4.3", "Type combination and promotion"]
  gnu-c-language-manual: ["24.2", "24.1", "6.4"]
- ask: "The code guards against signed overflow when it adds two large numbers."
  book-of-c: ["3.1.0"]
  gnu-c-language-manual: ["6.3", "27.2"]
- ask: "An unsigned counter wraps around to a huge value when one is subtracted from zero."
  gnu-c-language-manual: ["6.3.1", "11.1.2", "27.1"]
- ask: "Multiplying by a power of two is done by shifting left."
  book-of-c: ["3.4.8"]
  gnu-c-language-manual: ["6.7"]
- ask: "The student confuses ! with ~ when inverting all the bits of a value."
  book-of-c: ["3.4.8", "3.4.7"]
  gnu-c-language-manual: ["6.8", "8.1"]
- ask: "Colours are written as hexadecimal literals."
  book-of-c: ["3.1.3"]
  gnu-c-language-manual: ["12.1"]
- ask: "Newline and tab are written with escape sequences, not with their numeric codes."
  book-of-c: ["3.1.2"]
  gnu-c-language-manual: ["12.6", "12.7"]
- ask: "Types of a fixed width, such as uint32_t, are used where the exact size matters."
  book-of-c: ["3.1.0", "3.1.1"]
  gnu-c-language-manual: ["11.1.6", "11.1.1", "11.5"]
- ask: "The number of elements is computed from the size of the array and the size of one element."
  book-of-c: ["5.1.2"]
  gnu-c-language-manual: ["13"]
- ask: "The initialiser list has more values than the array has room for."
  book-of-c: ["5.1.1"]
  gnu-c-language-manual: ["20.2", "16.2"]
- ask: "A game board is stored as an array of rows and columns."
  book-of-c: ["5.2"]
  gnu-c-language-manual: ["16.7"]
- ask: "Struct fields are initialised by name, with designators."
  book-of-c: ["6.1.1"]
  gnu-c-language-manual: ["20.3", "15.17"]
- ask: "The fields of a struct are ordered so that little space is lost to padding."
  book-of-c: ["6.1.4"]
  gnu-c-language-manual: ["15.5", "15.4", "15.6", "Appendix A"]
- ask: "A function changes a field of a struct that it received by value, and the caller sees no change."
  book-of-c: ["7.2.3", "7.2.1", "8.1.4"]
  gnu-c-language-manual: ["22.1.5", "22.4"]
- ask: "The node type contains a pointer to another node of the same type."
  book-of-c: ["8.3.6", "8.3.7"]
  gnu-c-language-manual: ["15.0", "15.19", "15.3", "15.20"]
- ask: "A value that may be either an int or a double is stored in a union."
  gnu-c-language-manual: ["15.14", "15.15"]
- ask: "A function returns two results through pointer parameters."
  book-of-c: ["8.1.3", "8.1.5", "8.1.2"]
  gnu-c-language-manual: ["14.5", "22.4"]
- ask: "The student writes through a pointer that was never made to point at anything."
  book-of-c: ["8.1.3", "8.1.1"]
  gnu-c-language-manual: ["14.7", "14.5"]
- ask: "A pointer that points to nothing is set to NULL."
  book-of-c: ["8.1.1", "8.1.3", "8.3.1", "8.3.2"]
  gnu-c-language-manual: ["14.6", "14.7"]
- ask: "The string is traversed by advancing a pointer instead of an index."
  book-of-c: ["8.2.2", "8.3.5"]
  gnu-c-language-manual: ["14.13", "14.10", "14.14"]
- ask: "The student dereferences a void pointer without converting it first."
  gnu-c-language-manual: ["14.8"]
- ask: "Addresses are printed with %p."
  book-of-c: ["10.3"]
  gnu-c-language-manual: ["14.16"]
- ask: "The student believes that a[i] and *(a + i) mean different things."
  book-of-c: ["8.2.1", "8.2.2"]
  gnu-c-language-manual: ["14.11", "16.1"]
- ask: "Data that must outlive the function that creates it is placed on the heap."
  book-of-c: ["7.3", "8.3.0", "8.3.1", "8.3.3", "8.3.2"]
  gnu-c-language-manual: ["15.3"]
- ask: "Every function is declared at the top of the file, before main uses it."
  book-of-c: ["7.1.0", "Header (.h) and source (.c) files"]
  gnu-c-language-manual: ["22.1.2", "22.2"]
- ask: "A function that produces no result has the return type void."
  book-of-c: ["7.1.0", "7.2.0"]
  gnu-c-language-manual: ["11.4", "19.5", "22.1.0"]
- ask: "Each recursive call works on a smaller problem."
  gnu-c-language-manual: ["1.1", "1.2"]
- ask: "A table of function pointers selects the operation to perform."
  gnu-c-language-manual: ["22.5"]
- ask: "The name of the input file is taken from the command line."
  book-of-c: ["7.1.1", "Command-line arguments to a program"]
  gnu-c-language-manual: ["22.6.2"]
- ask: "main returns EXIT_SUCCESS when all went well."
  book-of-c: ["7.1.1", "10.6", "The main function"]
  gnu-c-language-manual: ["22.6.1"]
- ask: "A variable shared between two source files is declared extern in the header."
  book-of-c: ["7.3", "Header (.h) and source (.c) files"]
  gnu-c-language-manual: ["20.8", "20.9", "20.6"]
- ask: "The student uses a variable outside the block in which it was declared."
  book-of-c: ["3.4.2"]
  gnu-c-language-manual: ["25", "20.5", "19.4", "19.6.7"]
- ask: "A lookup table that never changes is marked read-only with const."
  gnu-c-language-manual: ["21.1"]
- ask: "The days of the week are an enum, not the numbers 0 to 6."
  gnu-c-language-manual: ["17"]
- ask: "The buffer size is defined once as a macro and used by name."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.1"]
- ask: "SQUARE(a + b) gives the wrong value because the macro has no parentheses."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.10.2"]
- ask: "Code that is specific to one platform is selected with #ifdef."
  book-of-c: ["#if"]
  gnu-c-language-manual: ["26.6"]
- ask: "The header has an #ifndef guard."
  book-of-c: ["Multiple #includes"]
  gnu-c-language-manual: ["26.4.4"]
- ask: "The student calls printf without including stdio.h."
  book-of-c: ["2.1.0", "2.2.1", "10.3", "10.2", "#include"]
  gnu-c-language-manual: ["2.2", "2.3", "26.4.0", "26.4.1"]
- ask: "Each function has a comment that says what it does."
  book-of-c: ["3.4.1"]
  gnu-c-language-manual: ["5.4"]
- ask: "Identifiers and comments are written in English."
  gnu-c-language-manual: ["5.1"]
- ask: "A variable's name starts with a digit or contains a hyphen."
  book-of-c: ["3.4.2", "7.1.2"]
  gnu-c-language-manual: ["5.5"]
- ask: "Letters are converted to upper case with toupper."
  book-of-c: ["10.4"]
- ask: "The student writes x & 1 == 0 and is surprised by which operator binds first."
  book-of-c: ["10.1", "3.4.8"]
  gnu-c-language-manual: ["9", "6.8"]
- ask: "The result depends on which argument of a call is evaluated first."
  gnu-c-language-manual: ["10.1", "10.3", "10.5", "22.4", "22.3"]
- ask: "Adding 0.1 ten times does not give exactly 1.0."
  book-of-c: ["3.2"]
  gnu-c-language-manual: ["28.7", "28.8", "28.6", "28.1", "11.2", "28.20", "28.12"]
# Neither book covers these, so nothing should be returned.
- ask: "Shared counters are protected by a mutex."
- ask: "The parent process waits for each child, so that no zombies remain."
- ask: "The server accepts several TCP connections at once."
- ask: "The hash table resolves collisions by chaining."
- ask: "The binary search tree is rebalanced after each insertion."
- ask: "Shortest paths are found with Dijkstra's algorithm."
- ask: "The commit history shows small steps with clear messages."
- ask: "The README explains the design decisions."
- ask: "The unit tests cover empty input and other edge cases."
- ask: "Primality is tested by trial division only up to the square root."
- ask: "The report states the worst-case running time in big-O notation."
- ask: "Each class has a virtual destructor."
- ask: "Smart pointers own every resource."
- ask: "SQL queries use prepared statements."
- ask: "Passwords are salted and hashed before they are stored."
- ask: "The window redraws itself when it is resized."
- ask: "Merge sort splits the input in half and merges the sorted halves."
- ask: "The cache simulator evicts the least recently used line."
- ask: "The shell connects the commands of a pipeline with dup2."
- ask: "Overlapping subproblems are memoised in a table."
- ask: "The scheduler gives each process a time slice in turn."
- ask: "The work is split into functions that each do one thing."
- ask: "No block of logic is copied and pasted in several places."
- ask: "The user is greeted politely and told how to quit."
- ask: "The image is blurred by averaging each pixel with its neighbours."
- ask: "Leap years are handled correctly."
- ask: "The reflection describes what was hardest about the assignment."
- ask: "Breadth-first search uses a queue and marks visited vertices."
- ask: "The student sets breakpoints and steps through the program in a debugger."
- ask: "The JSON parser rejects a trailing comma."
