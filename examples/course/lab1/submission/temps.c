#include <stdio.h>

int main(void) {
    int high = 0;
    int low = 1000;
    int t;
    while (scanf("%d", &t) == 1) {
        if (t > high)
            high = t;
        if(t<low){
            low = t;
        }
    }
    printf("high %d, low %d\n", high, low);
    return 0;
}
