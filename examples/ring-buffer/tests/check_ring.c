#include <check.h>

#include "ring.h"

static Ring *ring;
static int value;

static void create(void) { ring = ring_create(); }
static void destroy(void) { ring_destroy(ring); }

START_TEST(starts_empty) { ck_assert(!ring_pop(ring, &value)); }
END_TEST

START_TEST(gives_the_oldest_first) {
    ring_push(ring, 1);
    ring_push(ring, 2);
    ck_assert(ring_pop(ring, &value));
    ck_assert_int_eq(value, 1);
}
END_TEST

START_TEST(holds_exactly_its_size) {
    int held = 0;
    while (held <= RING_SIZE && ring_push(ring, held)) held++;
    ck_assert_int_eq(held, RING_SIZE);
}
END_TEST

START_TEST(wraps_around) {
    for (int next = 0; next < 3 * RING_SIZE; next++) {
        ck_assert(ring_push(ring, next) && ring_pop(ring, &value));
        ck_assert_int_eq(value, next);
    }
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("ring");
    tcase_add_checked_fixture(tests, create, destroy);
    tcase_add_test(tests, starts_empty);
    tcase_add_test(tests, gives_the_oldest_first);
    tcase_add_test(tests, holds_exactly_its_size);
    tcase_add_test(tests, wraps_around);
    Suite *suite = suite_create("ring");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}
