#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char line[100];
    int eggs;
    do {
        printf("Eggs: ");
        eggs = atoi(fgets(line, 100, stdin));
    } while (eggs == 0);
    printf("Boxes: %d\n", (eggs + 5) / 6);
    return 0;
}
