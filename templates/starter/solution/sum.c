#include <stdio.h>

int main(void) {
    long total = 0;
    long number;
    while (scanf("%ld", &number) == 1) {
        total += number;
    }
    printf("%ld\n", total);
    return 0;
}
