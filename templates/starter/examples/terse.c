#include <stdio.h>

int main(void) {
    long a = 0, b;
    while (scanf("%ld", &b) == 1) a += b;
    printf("%ld\n", a);
}
