# A reported set in everyday words, which avoid a textbook's terms: never tune on it.
# Model-written and model-labelled, from the books' headings, before any search.
# A section is its number or its title, and takes in its subsections; "5.1.0" is the text of 5.1 before the first.
- ask: "Seven shared between two comes out as three, not three and a half."
  book-of-c: ["3.4.4", "3.2", "Type combination and promotion"]
  gnu-c-language-manual: ["6.5", "6.2", "6.4", "4.1"]
- ask: "Whatever space the program borrows while it runs, it hands back before it finishes."
  book-of-c: ["8.3.0", "8.3.1", "8.3.2"]
  gnu-c-language-manual: ["15.3"]
- ask: "The running total starts from whatever junk happened to be there."
  book-of-c: ["3.4.2"]
  gnu-c-language-manual: ["20.2", "20.5"]
- ask: "With ten slots for scores, the code never touches an eleventh."
  book-of-c: ["5.1.3", "5.1.0"]
  gnu-c-language-manual: ["16.1", "16.6"]
- ask: "Two words that are spelled the same are recognised as being the same."
  book-of-c: ["5.3.3", "10.5"]
- ask: "Picking one menu option also runs the options listed below it."
  book-of-c: ["4.3"]
  gnu-c-language-manual: ["19.7", "19.8"]
- ask: "A very big total suddenly turns negative."
  book-of-c: ["3.1.0"]
  gnu-c-language-manual: ["6.3", "27.2"]
- ask: "The helper changes the number, but back in main it is still the old one."
  book-of-c: ["7.2.1", "7.2.2", "8.1.3"]
  gnu-c-language-manual: ["22.4", "22.1.1"]
- ask: "There are notes in the source that tell a reader what each part is for."
  book-of-c: ["3.4.1"]
  gnu-c-language-manual: ["5.4"]
- ask: "The tax rate is written down in one place and referred to by name everywhere else."
  book-of-c: ["#define"]
  gnu-c-language-manual: ["26.5.1", "17", "21.1"]
- ask: "A person's name, age and grade are kept together as one thing."
  book-of-c: ["6.1"]
  gnu-c-language-manual: ["15.0"]
- ask: "The question is asked once, and then again for as long as the answer is bad."
  book-of-c: ["4.5", "4.4"]
  gnu-c-language-manual: ["19.6.2", "19.6.1"]
- ask: "It quits looking through the list the moment it has a match."
  book-of-c: ["4.6.1"]
  gnu-c-language-manual: ["19.6.3"]
- ask: "Printing the name shows rubbish after its last letter."
  book-of-c: ["5.3", "2.1.1", "8.3.5"]
  gnu-c-language-manual: ["16.3", "12.7"]
- ask: "Amounts with cents that ought to be equal differ by a tiny bit."
  book-of-c: ["3.2"]
  gnu-c-language-manual: ["28.7", "28.8", "28.6", "28.1", "11.2", "28.20", "28.12"]
- ask: "The function keeps calling itself for ever until the program dies."
  gnu-c-language-manual: ["1.1", "1.2"]
- ask: "The words typed after the program's name when starting it are used as its settings."
  book-of-c: ["7.1.1", "Command-line arguments to a program"]
  gnu-c-language-manual: ["22.6.2"]
- ask: "When something goes wrong, the program lets the shell know that it did not succeed."
  book-of-c: ["7.1.1", "10.6", "The main function"]
  gnu-c-language-manual: ["22.6.1"]
- ask: "The seating chart is held as a grid, with so many across and so many down."
  book-of-c: ["5.2"]
  gnu-c-language-manual: ["16.7"]
- ask: "Whether a number is even is decided by what is left over after halving it."
  book-of-c: ["3.4.4"]
  gnu-c-language-manual: ["6.5"]
- ask: "A single equals sign in the test makes it come out true every time."
  book-of-c: ["3.4.6", "3.4.3"]
  gnu-c-language-manual: ["7.6", "7.7", "6.6", "8.3"]
- ask: "Data is handed to the functions that need it, not left out where any of them can change it."
  book-of-c: ["7.3", "7.2"]
  gnu-c-language-manual: ["20.5", "20.6", "22.1.1"]
- ask: "The ticket dispenser remembers the last number it gave out the next time it is called."
  book-of-c: ["7.3"]
  gnu-c-language-manual: ["20.7"]
- ask: "Pulling in the same file a second time does no harm."
  book-of-c: ["Multiple #includes"]
  gnu-c-language-manual: ["26.4.4"]
- ask: "Small letters and capitals are treated alike."
  book-of-c: ["10.4", "5.3.3"]
- ask: "The four suits of cards have names of their own and are not just 0, 1, 2 and 3."
  gnu-c-language-manual: ["17"]
- ask: "Each item knows which one comes after it, so the chain can get as long as it needs to."
  book-of-c: ["8.3.6", "8.3.7"]
  gnu-c-language-manual: ["15.3", "15.0"]
- ask: "The program makes room for exactly as many marks as the user says there will be."
  book-of-c: ["5.1.4", "8.3.4", "8.3.1"]
  gnu-c-language-manual: ["16.9", "15.3"]
- ask: "Something that was already thrown away is looked at again."
  book-of-c: ["8.3.1", "8.3.2"]
  gnu-c-language-manual: ["15.3", "14.7"]
- ask: "The sum is done in the wrong order because brackets were left out."
  book-of-c: ["10.1"]
  gnu-c-language-manual: ["9"]
- ask: "The discount applies only when the customer is both a member and over sixty."
  book-of-c: ["3.4.7"]
  gnu-c-language-manual: ["8.1", "8.2"]
- ask: "Exactly one of the letter grades is chosen, by trying the cut-offs one after another."
  book-of-c: ["4.1"]
  gnu-c-language-manual: ["19.3"]
- ask: "A long name typed by the user cannot spill over the space set aside for it."
  book-of-c: ["5.3.2", "5.1.3", "10.5", "2.1.1", "5.3.0"]
  gnu-c-language-manual: ["16.1"]
- ask: "Prices are shown with two digits after the point."
  book-of-c: ["10.3", "2.1"]
- ask: "The digits that the user typed are turned into an actual number."
  book-of-c: ["10.6", "2.1.1"]
- ask: "The compiler is told about each helper before the first place where it is used."
  book-of-c: ["7.1.0", "Header (.h) and source (.c) files"]
  gnu-c-language-manual: ["22.1.2", "22.2"]
- ask: "A function that only looks at the list promises not to alter it."
  gnu-c-language-manual: ["21.1", "22.1.4.3"]
- ask: "Several on/off settings are squeezed into one number and switched one at a time."
  book-of-c: ["3.4.8"]
  gnu-c-language-manual: ["6.8", "6.7.3", "15.7"]
- ask: "The lines inside a loop are pushed to the right so that its shape is easy to see."
  gnu-c-language-manual: ["5.3"]
- ask: "The program checks that a link leads somewhere before following it."
  book-of-c: ["8.1.1", "8.1.3", "8.3.6"]
  gnu-c-language-manual: ["14.6", "14.7"]
# Neither book covers these, so nothing should be returned.
- ask: "Two workers running at the same time never update the balance at once."
- ask: "The chat program keeps going when the other computer hangs up."
- ask: "The write-up says who helped and which websites were used."
- ask: "Looking up a name stays quick even with a million entries."
- ask: "The shortest way out of the maze is the one that gets printed."
- ask: "The work was saved to the repository a little at a time."
- ask: "The student tried the program on tricky inputs and wrote down what happened."
- ask: "The buttons on the screen are big enough to tap."
- ask: "The computer player blocks a row that is about to be completed."
- ask: "The secret message cannot be read without the password."
