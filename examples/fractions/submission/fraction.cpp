#include "fraction.h"

#include <numeric>
#include <stdexcept>
using namespace std;

Fraction::Fraction(long numerator, long denominator) {
    if (denominator == 0) throw invalid_argument("no");
    top = numerator / gcd(numerator, denominator);
    bottom = denominator / gcd(numerator, denominator);
}

Fraction operator+(const Fraction &left, const Fraction &right) {
    return {left.numerator() * right.denominator() + right.numerator() * left.denominator(),
            left.denominator() * right.denominator()};
}

std::ostream &operator<<(std::ostream &out, const Fraction &fraction) {
    return out << fraction.numerator() << '/' << fraction.denominator();
}
