# The set to tune on. Model-written and model-labelled, from the books' headings.
# A section is its number or its title, and takes in its subsections; "5.1.0" is the text of 5.1 before the first.
- ask: "The student forgets the ampersand when a function needs the variable's address."
  book-of-c: ["8.1.2"]
  gnu-c-language-manual: ["14.1"]
- ask: "Long struct type names are given a short alias."
  book-of-c: ["6.1.3"]
  gnu-c-language-manual: ["18"]
- ask: "The student reads a different member of a union from the one last written."
  gnu-c-language-manual: ["15.14"]
- ask: "The conditional operator is used only for simple choices between two values."
  book-of-c: ["4.2"]
  gnu-c-language-manual: ["8.4"]
- ask: "The search loop stops as soon as the item is found."
  book-of-c: ["4.6.1"]
  gnu-c-language-manual: ["19.6.3"]
- ask: "Blank lines are skipped by going straight to the next iteration."
  book-of-c: ["4.6.2"]
  gnu-c-language-manual: ["19.6.8"]
- ask: "The loop counter is declared in the header of the for loop."
  book-of-c: ["4.6"]
  gnu-c-language-manual: ["19.6.7", "19.6.4"]
- ask: "The student expects x++ to yield the new value."
  book-of-c: ["3.4.5"]
  gnu-c-language-manual: ["7.5", "7.4"]
- ask: "A long is stored in a char and its high bits are lost."
  book-of-c: ["3.4.3"]
  gnu-c-language-manual: ["11.1.4", "24.2", "11.1.3"]
- ask: "Truth values use bool from stdbool.h and not plain integers."
  book-of-c: ["3.3"]
  gnu-c-language-manual: ["11.1.5"]
- ask: "The student writes 010 and expects ten."
  book-of-c: ["3.1.3"]
  gnu-c-language-manual: ["12.1"]
- ask: "Shifting a 32-bit int by 32 places gives a surprising result."
  book-of-c: ["3.4.8"]
  gnu-c-language-manual: ["6.7"]
- ask: "The student writes 0 < x < 10 to test a range."
  book-of-c: ["3.4.6", "3.4.7"]
  gnu-c-language-manual: ["9", "8.2", "6.6"]
- ask: "The length of the string is recomputed on every pass of the loop."
  book-of-c: ["5.3.1", "10.5"]
- ask: "All elements of the array start at zero."
  book-of-c: ["5.1.1"]
  gnu-c-language-manual: ["20.2", "20.3"]
- ask: "The array's size is taken from a number that the user types."
  book-of-c: ["5.1.4", "8.3.4"]
  gnu-c-language-manual: ["16.9"]
- ask: "A struct is copied by assignment, but the copy shares the memory that its pointer field refers to."
  book-of-c: ["6.1.2"]
  gnu-c-language-manual: ["15.13"]
- ask: "Every field of the struct is given a value when it is declared."
  book-of-c: ["6.1.1"]
  gnu-c-language-manual: ["20.3", "20.2", "15.17"]
- ask: "Large structs are passed by pointer so that they are not copied."
  book-of-c: ["7.2.3", "7.2.1", "8.1.4"]
  gnu-c-language-manual: ["22.1.5"]
- ask: "Function names follow a consistent convention."
  book-of-c: ["7.1.2"]
  gnu-c-language-manual: ["5.5", "5.1"]
- ask: "A non-void function reaches its end without returning a value."
  book-of-c: ["7.1.0", "7.2.0"]
  gnu-c-language-manual: ["19.5"]
- ask: "The function must change the caller's head pointer, so it takes its address."
  book-of-c: ["8.3.7"]
- ask: "A generic container stores pointers to data of any type."
  gnu-c-language-manual: ["14.8"]
- ask: "Debugging output can be switched off when compiling."
  book-of-c: ["#if"]
  gnu-c-language-manual: ["26.6"]
- ask: "A macro with several statements breaks when it is used in an if-else."
  gnu-c-language-manual: ["26.5.10.3"]
- ask: "A global is defined in a header, so the linker finds it twice."
  book-of-c: ["Header (.h) and source (.c) files", "7.3"]
  gnu-c-language-manual: ["20.8", "20.9"]
- ask: "The student compares a signed int with an unsigned size and gets the wrong answer."
  book-of-c: ["Type combination and promotion"]
  gnu-c-language-manual: ["6.4", "24.5", "11.1.2"]
- ask: "Casts are used only where a conversion is really needed."
  book-of-c: ["3.4.4", "Type combination and promotion"]
  gnu-c-language-manual: ["24.1"]
- ask: "The program handles a result that is not a number."
  gnu-c-language-manual: ["28.14", "28.3"]
- ask: "Subtracting two nearly equal floats loses most of the digits."
  gnu-c-language-manual: ["28.9"]
- ask: "The printf format does not match the type of its argument."
  book-of-c: ["10.3", "2.1"]
  gnu-c-language-manual: ["2.3", "14.16"]
- ask: "Input is read a line at a time with a limit on its length."
  book-of-c: ["10.3", "2.1"]
- ask: "The text of a number is converted to an integer with a library function."
  book-of-c: ["10.6"]
- ask: "The student assumes that an int is always four bytes."
  book-of-c: ["3.1.0", "3.1.1"]
  gnu-c-language-manual: ["13", "11.1.1", "11.1.6"]
- ask: "Each assignment is a statement of its own, not buried in a larger expression."
  book-of-c: ["3.4.3"]
  gnu-c-language-manual: ["7.6", "7.7"]
- ask: "The student relies on the right side of || being evaluated when the left is true."
  book-of-c: ["3.4.7"]
  gnu-c-language-manual: ["8.1", "8.3"]
- ask: "Parentheses make the grouping of mixed operators clear."
  book-of-c: ["10.1"]
  gnu-c-language-manual: ["9"]
- ask: "The Fibonacci numbers are computed with a loop, not with exponential recursion."
  gnu-c-language-manual: ["1.3"]
- ask: "The function accepts any number of arguments."
  gnu-c-language-manual: ["22.7.2"]
- ask: "The student writes *p++ meaning to add one to the value pointed at."
  book-of-c: ["8.2.2", "10.1"]
  gnu-c-language-manual: ["14.13"]
- ask: "The student includes their own header with angle brackets, and it is not found."
  book-of-c: ["#include"]
  gnu-c-language-manual: ["26.4.1", "26.4.3"]
- ask: "A copy of the string is made on the heap, of just the right size."
  book-of-c: ["8.3.5"]
- ask: "Two structs refer to each other, so one is declared before it is defined."
  gnu-c-language-manual: ["15.19", "15.20"]
- ask: "The program dies with a segmentation fault."
  book-of-c: ["5.1.3", "8.1.3"]
  gnu-c-language-manual: ["14.7", "Appendix E Signals"]
- ask: "The student forgets the semicolon after the closing brace of a struct definition."
  book-of-c: ["6.1.0"]
  gnu-c-language-manual: ["15.0"]
- ask: "Small flags are packed into a few bits of a struct each."
  gnu-c-language-manual: ["15.7", "15.8"]
- ask: "A variable that a signal handler changes is marked so that the compiler rereads it."
  gnu-c-language-manual: ["21.2"]
- ask: "The student nests one block comment inside another."
  book-of-c: ["3.4.1"]
  gnu-c-language-manual: ["5.4"]
- ask: "Old code is removed and not left commented out."
  gnu-c-language-manual: ["26.6.3"]
- ask: "The student uses a keyword as the name of a variable."
  book-of-c: ["3.4.2"]
  gnu-c-language-manual: ["5.5"]
- ask: "The program reads its configuration from the environment."
  gnu-c-language-manual: ["22.6.3"]
- ask: "The student writes total = total + x where the short form would be clearer."
  book-of-c: ["3.4.9"]
  gnu-c-language-manual: ["7.3"]
- ask: "The student assigns to the result of a function call."
  gnu-c-language-manual: ["7.2"]
- ask: "The limits of int come from limits.h and are not typed in as numbers."
  book-of-c: ["3.1.0"]
  gnu-c-language-manual: ["27.2"]
- ask: "The switch handles unexpected values with a default branch."
  book-of-c: ["4.3"]
  gnu-c-language-manual: ["19.7", "19.8"]
- ask: "An endless loop is written clearly and has a way out."
  book-of-c: ["4.4", "4.6"]
  gnu-c-language-manual: ["19.6.6", "19.6.3", "19.6.1"]
- ask: "The student writes a backslash in a string without escaping it."
  book-of-c: ["3.1.2"]
  gnu-c-language-manual: ["12.6", "12.7"]
- ask: "The student subtracts two pointers into different arrays."
  book-of-c: ["8.2.2"]
  gnu-c-language-manual: ["14.10", "14.12", "14.14"]
- ask: "An address is kept in an int variable."
  gnu-c-language-manual: ["14.15"]
- ask: "The two-dimensional array is traversed row by row, in the order in which it is stored."
  book-of-c: ["5.2"]
  gnu-c-language-manual: ["16.7"]
- ask: "The function receives the array's length as a separate argument."
  book-of-c: ["7.2.4", "5.1.2"]
  gnu-c-language-manual: ["22.1.4", "4.2", "22.7.1", "16.6"]
- ask: "The student does not realise that a function can change the elements of an array passed to it."
  book-of-c: ["7.2.4"]
  gnu-c-language-manual: ["22.1.4"]
- ask: "A huge local array exhausts the available memory for function calls."
  book-of-c: ["7.3", "8.3.3"]
  gnu-c-language-manual: ["1.2"]
- ask: "The student allocates n bytes for n integers."
  book-of-c: ["8.3.1", "8.3.4"]
  gnu-c-language-manual: ["15.3", "13"]
- ask: "The same pointer is freed twice."
  book-of-c: ["8.3.1", "8.3.2"]
  gnu-c-language-manual: ["15.3"]
- ask: "Error messages are written to the standard error stream."
  book-of-c: ["10.3"]
- ask: "The character returned by getchar is compared with EOF."
  book-of-c: ["2.1", "10.3"]
- ask: "The array is sorted with the standard library and not by hand."
  book-of-c: ["10.6"]
- ask: "The student ends a #define with a semicolon."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.1", "26.5.10.3"]
- ask: "Error messages report the file and line where they arose."
  gnu-c-language-manual: ["26.5.7"]
- ask: "Each source file is compiled separately and then the objects are combined."
  book-of-c: ["9.1.0", "9.1.2", "9.1.3"]
  gnu-c-language-manual: ["29"]
- ask: "The student reads the compiler's first error message before changing anything."
  book-of-c: ["2.2.1"]
- ask: "A function with no parameters is declared with void in its parentheses."
  book-of-c: ["7.1.0"]
  gnu-c-language-manual: ["22.2", "22.1.1", "11.4"]
- ask: "The student passes the wrong number of arguments in a call."
  gnu-c-language-manual: ["22.3", "22.2"]
- ask: "The student uses float where the precision of double is needed."
  book-of-c: ["3.2"]
  gnu-c-language-manual: ["11.2", "28.2"]
- ask: "The student divides by a count that may be zero."
  book-of-c: ["3.4.4"]
  gnu-c-language-manual: ["6.5"]
- ask: "The student assumes that plain char can hold negative values."
  book-of-c: ["3.1.0", "3.1.2"]
  gnu-c-language-manual: ["11.1.2", "11.1.6", "11.1.1"]
- ask: "The student writes a large constant without the suffix that makes it long."
  book-of-c: ["3.1.3"]
  gnu-c-language-manual: ["12.2"]
- ask: "A chain of conditions uses else-if, so that only one branch runs."
  book-of-c: ["4.1"]
  gnu-c-language-manual: ["19.3"]
- ask: "The student uses the caret to raise a number to a power."
  book-of-c: ["3.4.8"]
  gnu-c-language-manual: ["6.8"]
- ask: "A float's bits are read through a pointer to int."
  gnu-c-language-manual: ["15.14", "Appendix B Aliasing"]
- ask: "The struct ends in an array whose length is decided when it is allocated."
  gnu-c-language-manual: ["15.11", "15.10"]
- ask: "Variables are declared close to where they are first used."
  book-of-c: ["3.4.2"]
  gnu-c-language-manual: ["20.5", "20.1", "19.6.7"]
- ask: "The student compares two structs with ==."
  book-of-c: ["6.1.2"]
  gnu-c-language-manual: ["15.13"]
- ask: "A short, often-called function is used in place of a macro."
  gnu-c-language-manual: ["22.7.4", "26.5.10.4"]
- ask: "The list is walked until its next pointer is null."
  book-of-c: ["8.3.6"]
  gnu-c-language-manual: ["15.3", "14.6"]
