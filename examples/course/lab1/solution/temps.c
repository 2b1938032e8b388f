#include <limits.h>
#include <stdio.h>

int main(void) {
    int highest = INT_MIN;
    int lowest = INT_MAX;
    int reading;
    while (scanf("%d", &reading) == 1) {
        highest = reading > highest ? reading : highest;
        lowest = reading < lowest ? reading : lowest;
    }
    printf("high %d, low %d\n", highest, lowest);
    return 0;
}
