#include <iostream>

#include "fraction.h"

int main() {
    Fraction sum(0, 1);
    long numerator, denominator;
    char slash;
    while (std::cin >> numerator >> slash >> denominator) sum = sum + Fraction(numerator, denominator);
    std::cout << sum << '\n';
}
