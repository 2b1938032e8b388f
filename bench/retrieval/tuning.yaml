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
# Neither book covers these.
- ask: "Threads are joined before the program exits."
- ask: "A condition variable wakes the consumer when the buffer is no longer empty."
- ask: "The client retries when a UDP packet is lost."
- ask: "The heap property is restored after the smallest element is removed."
- ask: "Quicksort chooses its pivot at random."
- ask: "The graph is stored as adjacency lists."
- ask: "The trie shares the common prefixes of words."
- ask: "The sieve of Eratosthenes crosses out multiples of each prime."
- ask: "The greatest common divisor is found with Euclid's algorithm."
- ask: "The answer explains why the algorithm takes logarithmic time."
- ask: "Tests are written before the code that they test."
- ask: "The pull request was reviewed by a partner."
- ask: "Sources of help are acknowledged."
- ask: "Templates are used so that the container works for any type."
- ask: "Exceptions are caught by reference."
- ask: "The web page is accessible to screen readers."
- ask: "The Caesar cipher wraps around at the end of the alphabet."
- ask: "The page table translates virtual addresses."
- ask: "The file system keeps free blocks in a bitmap."
- ask: "The robot stops when its sensor sees an obstacle."
- ask: "The plot has labelled axes and a legend."
- ask: "The game announces the winner and offers a rematch."
- ask: "The prompt tells the user what to type."
- ask: "Each function is shorter than one screen."
- ask: "The design separates the user interface from the logic."
- ask: "The binary search halves the range at each step."
- ask: "Deadlock is avoided by taking locks in a fixed order."
- ask: "The queue is implemented as a circular buffer."
- ask: "The palindrome check ignores punctuation."
- ask: "Interest is compounded monthly."
- ask: "The neural network is trained with gradient descent."
- ask: "The regular expression matches valid email addresses."
- ask: "The tree is traversed in order."
- ask: "The solution is submitted before the deadline."
- ask: "The experiment is repeated and the timings are averaged."
- ask: "The maze is solved by backtracking."
- ask: "Docker is used to make the build reproducible."
- ask: "The bank account cannot be overdrawn."
- ask: "The simulation uses a fixed time step."
- ask: "The photosynthesis equation is balanced."
