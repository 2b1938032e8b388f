#pragma once
#include <ostream>

class Fraction {
  public:
    Fraction(long numerator, long denominator);
    long numerator() const { return top; }
    long denominator() const { return bottom; }

  private:
    long top, bottom;
};

Fraction operator+(const Fraction &left, const Fraction &right);
std::ostream &operator<<(std::ostream &out, const Fraction &fraction);
