int main(void) {
    int c, lines = 0, words = 0, inside = 0, tally[26] = {0}, top = 0;
    while ((c = getchar()) != EOF) {
        if (c == '\n') lines++;
        if (isalpha(c)) tally[tolower(c) - 'a']++;
        if (isalpha(c) && !inside) words++;
        inside = isalpha(c);
    }
    for (c = 0; c < 26; c++)
        if (tally[c] > tally[top]) top = c;
    printf("%d %d %c\n", lines, words, 'a' + top);
}
