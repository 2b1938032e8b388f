# The reported set: never tune on it. Model-written and model-labelled, from the books' headings, before any search.
# A section is its number or its title, and takes in its subsections; "5.1.0" is the text of 5.1 before the first.
- ask: "The result of malloc is checked before it is used."
  book-of-c: ["8.3.1"]
  gnu-c-language-manual: ["15.3", "14.7"]
- ask: "Every block that the program allocates is released before it ends."
  book-of-c: ["8.3.1", "8.3.2"]
  gnu-c-language-manual: ["15.3"]
- ask: "The student keeps using a node after freeing it."
  book-of-c: ["8.3.1", "8.3.2"]
  gnu-c-language-manual: ["15.3", "14.7"]
- ask: "The loop runs to i <= n and writes one element past the end of the array."
  book-of-c: ["5.1.3"]
  gnu-c-language-manual: ["16.1", "16.6"]
- ask: "The student compares two strings with == and expects their contents to be compared."
  book-of-c: ["5.3.3", "10.5"]
  gnu-c-language-manual: ["14.9", "16.3"]
- ask: "The buffer leaves no room for the terminating zero of the string."
  book-of-c: ["5.3", "8.3.5", "2.1.1"]
  gnu-c-language-manual: ["16.3", "12.7"]
- ask: "Copying a string cannot overflow the destination buffer."
  book-of-c: ["5.3.2", "10.5"]
- ask: "A case of the switch falls through into the next one because break is missing."
  book-of-c: ["4.3"]
  gnu-c-language-manual: ["19.7", "19.8"]
- ask: "The average is computed by dividing two ints, so the fraction is lost."
  book-of-c: ["3.4.4", "3.2"]
  gnu-c-language-manual: ["6.5", "6.2", "6.4", "4.1"]
- ask: "The student wrote if (x = 0) where a comparison was meant."
  book-of-c: ["3.4.6", "3.4.3"]
  gnu-c-language-manual: ["7.6", "7.7", "6.6", "8.3"]
- ask: "The swap function changes only its own copies, so the caller's variables stay the same."
  book-of-c: ["7.2.1", "7.2.2", "8.1.3"]
  gnu-c-language-manual: ["22.4", "22.1.1"]
- ask: "The function uses sizeof on an array parameter to find how many elements it has."
  book-of-c: ["5.1.2", "7.2.4"]
  gnu-c-language-manual: ["22.1.4", "13"]
- ask: "A local variable is read before it has been given a value."
  book-of-c: ["3.4.2"]
  gnu-c-language-manual: ["20.2", "20.5"]
- ask: "The function returns the address of one of its local variables."
  book-of-c: ["7.3", "8.3.2"]
  gnu-c-language-manual: ["20.5", "14.7"]
- ask: "Header files are protected against being included twice."
  book-of-c: ["Multiple #includes"]
  gnu-c-language-manual: ["26.4.4"]
- ask: "Macro parameters are wrapped in parentheses so that the expansion groups correctly."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.10.2"]
- ask: "MAX(i++, j) increments i twice."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.10.4"]
- ask: "Comments explain the purpose of each function and its arguments."
  book-of-c: ["3.4.1"]
  gnu-c-language-manual: ["5.4"]
- ask: "Code is indented consistently and laid out so that it is easy to read."
  gnu-c-language-manual: ["5.3"]
- ask: "The program avoids global variables and keeps state local to functions."
  book-of-c: ["7.3"]
  gnu-c-language-manual: ["20.5", "20.6"]
- ask: "Helpers that are used in only one file are not visible to other files."
  book-of-c: ["7.3"]
  gnu-c-language-manual: ["22.1.3"]
- ask: "A function is called before any prototype for it has been seen."
  book-of-c: ["7.1"]
  gnu-c-language-manual: ["22.1.2", "22.2"]
- ask: "The program checks argc before it reads argv[1]."
  book-of-c: ["Command-line arguments to a program", "7.1.1"]
  gnu-c-language-manual: ["22.6.2"]
- ask: "The program exits with a non-zero status when it fails."
  book-of-c: ["7.1.1", "The main function", "10.6"]
  gnu-c-language-manual: ["22.6.1"]
- ask: "The recursion has no base case, so it never stops and the program crashes."
  gnu-c-language-manual: ["1.1", "1.2"]
- ask: "The factorial grows too large for an int and comes out negative."
  book-of-c: ["3.1"]
  gnu-c-language-manual: ["6.3", "27.2"]
- ask: "The loop counts an unsigned index down while i >= 0, and never ends."
  gnu-c-language-manual: ["6.3.1", "11.1.2"]
- ask: "Two doubles are tested for exact equality after a calculation."
  book-of-c: ["3.2"]
  gnu-c-language-manual: ["28.7", "28.8", "28.6", "28.18", "11.2"]
- ask: "The student uses & where && was intended in a condition."
  book-of-c: ["3.4.7", "3.4.8"]
  gnu-c-language-manual: ["8.1", "6.8"]
- ask: "Individual flags are set and cleared with masks."
  book-of-c: ["3.4.8"]
  gnu-c-language-manual: ["6.8", "6.7.3"]
- ask: "The program does not jump around with goto where a loop would do."
  book-of-c: ["4.6.3"]
  gnu-c-language-manual: ["19.12"]
- ask: "The menu is shown at least once, using a loop that tests at the bottom."
  book-of-c: ["4.5"]
  gnu-c-language-manual: ["19.6.2"]
- ask: "Related values are grouped into a record type and not kept in parallel arrays."
  book-of-c: ["6.1"]
  gnu-c-language-manual: ["15.0"]
- ask: "The student writes p.name although p is a pointer to a struct."
  book-of-c: ["8.1.4"]
  gnu-c-language-manual: ["15.1"]
- ask: "Inserting at the head of the list links the new node to the old first node."
  book-of-c: ["8.3.6", "8.3.7"]
  gnu-c-language-manual: ["15.3"]
- ask: "The student adds sizeof(int) to an int pointer to reach the next element."
  book-of-c: ["8.2.2"]
  gnu-c-language-manual: ["14.10", "14.12"]
- ask: "A pointer that may be NULL is dereferenced without a test."
  book-of-c: ["8.1.1", "8.1.3"]
  gnu-c-language-manual: ["14.6", "14.7"]
- ask: "Parameters that the function only reads are declared const."
  gnu-c-language-manual: ["21.1", "22.1.4.3"]
- ask: "Named constants replace magic numbers."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.1", "17", "21.1"]
- ask: "The matrix is indexed as m[i, j] and not as m[i][j]."
  book-of-c: ["5.2"]
  gnu-c-language-manual: ["16.7", "8.5"]
- ask: "The student tries to copy one array into another with a plain assignment."
  book-of-c: ["5.1.0", "5.1.1", "8.2.1"]
  gnu-c-language-manual: ["16.6"]
- ask: "The program modifies the characters of a string literal."
  book-of-c: ["5.3"]
  gnu-c-language-manual: ["16.3", "12.7"]
- ask: 'The student writes "a" in double quotes where a single character is needed.'
  book-of-c: ["3.1.2"]
  gnu-c-language-manual: ["12.6", "12.7"]
- ask: "The expression a[i] = i++ depends on the order in which its parts are evaluated."
  book-of-c: ["3.4.5"]
  gnu-c-language-manual: ["10.1", "10.3", "10.4", "10.5"]
- ask: "A stray semicolon after the while condition leaves the loop with an empty body."
  book-of-c: ["4.4"]
  gnu-c-language-manual: ["19.11", "19.6.1"]
- ask: "Without braces, only the first of two indented statements belongs to the if."
  book-of-c: ["4.1"]
  gnu-c-language-manual: ["19.2", "19.3", "19.4"]
- ask: "The file is checked after opening and is closed when the program is done with it."
  book-of-c: ["10.3"]
- ask: "Letters and digits are recognised with the library's functions, not by comparing ASCII codes."
  book-of-c: ["10.4"]
- ask: "Preconditions are checked with assertions."
  book-of-c: ["9.2"]
- ask: "The code compiles without warnings."
  book-of-c: ["2.2"]
  gnu-c-language-manual: ["2.4"]
- ask: "The linker reports an undefined reference to sqrt because the maths library is missing."
  book-of-c: ["9.1.3"]
- ask: "The comparison routine is passed to the sort as a pointer to a function."
  book-of-c: ["10.6"]
  gnu-c-language-manual: ["22.5"]
- ask: "A counter keeps its value from one call of the function to the next."
  book-of-c: ["7.3"]
  gnu-c-language-manual: ["20.7"]
- ask: "A variable declared in an inner block hides one of the same name outside it."
  gnu-c-language-manual: ["25", "19.4", "20.5"]
- ask: "The student assumes that a struct's size is the sum of the sizes of its members."
  book-of-c: ["6.1.4"]
  gnu-c-language-manual: ["15.5", "15.4", "15.6"]
- ask: "The array grows as more input arrives and has no fixed capacity."
  book-of-c: ["8.3.4"]
- ask: "The states of the game are represented by an enumeration."
  gnu-c-language-manual: ["17"]
- ask: "The student writes int* a, b and expects both to be pointers."
  book-of-c: ["8.1.1"]
  gnu-c-language-manual: ["14.3", "20.1.1", "20.1.2"]
- ask: "Testing n % 2 == 1 fails for negative odd numbers."
  book-of-c: ["3.4.4"]
  gnu-c-language-manual: ["6.5"]
- ask: "Declarations go in a .h file and definitions in a .c file."
  book-of-c: ["Header (.h) and source (.c) files"]
  gnu-c-language-manual: ["26.4.0", "22.2", "20.8"]
