#include <gtest/gtest.h>

#include <sstream>
#include <stdexcept>

#include "fraction.h"

TEST(Fraction, IsReduced) {
    EXPECT_EQ(Fraction(6, 8).numerator(), 3);
    EXPECT_EQ(Fraction(6, 8).denominator(), 4);
}

TEST(Fraction, KeepsItsSignOnTop) { EXPECT_EQ(Fraction(1, -2).numerator(), -1); }

TEST(Fraction, RefusesZeroBelow) { EXPECT_THROW(Fraction(1, 0), std::invalid_argument); }

TEST(Fraction, Adds) { EXPECT_EQ((Fraction(1, 2) + Fraction(1, 3)).numerator(), 5); }

TEST(Fraction, Prints) {
    std::ostringstream out;
    out << Fraction(3, 4);
    EXPECT_EQ(out.str(), "3/4");
}
