#include <stdio.h>

int main(void)
{
    double readings[1000], reading, sum = 0, wettest = 0;
    int days = 0;

    while (scanf("%lf", &reading) == 1 && reading != 99999) {
        if (reading >= 0)
            readings[days++] = reading;
    }
    if (days == 0) {
        printf("no data\n");
        return 0;
    }
    for (int day = 0; day < days; day++) {
        sum += readings[day];
        if (readings[day] > wettest)
            wettest = readings[day];
    }
    printf("%d %.2f %.1f\n", days, sum / days, wettest);
    return 0;
}
