#include "fraction.h"

#include <cstdlib>
#include <stdexcept>

static long gcd(long a, long b) { return b == 0 ? std::labs(a) : gcd(b, a % b); }

Fraction::Fraction(long numerator, long denominator) {
    if (denominator == 0) throw std::invalid_argument("the denominator is 0");
    const long divisor = gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    top = numerator / divisor;
    bottom = denominator / divisor;
}

Fraction operator+(const Fraction &left, const Fraction &right) {
    return {left.numerator() * right.denominator() + right.numerator() * left.denominator(),
            left.denominator() * right.denominator()};
}

std::ostream &operator<<(std::ostream &out, const Fraction &fraction) {
    return out << fraction.numerator() << '/' << fraction.denominator();
}
