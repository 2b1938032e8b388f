#include <stdio.h>

int main(void) {
    char line[100];
    int eggs = 0;
    while (eggs < 1) {
        printf("Eggs: ");
        if (!fgets(line, sizeof line, stdin)) return 1;
        if (sscanf(line, "%d", &eggs) != 1) eggs = 0;
    }
    printf("Boxes: %d\n", (eggs + 5) / 6);
    return 0;
}
