#include "list.h"
#include "unity.h"

static struct node *list;

void setUp(void) { list = NULL; }
void tearDown(void) { list_free(list); }

static void test_empty_list_has_no_length(void) { TEST_ASSERT_EQUAL(0, list_length(list)); }

static void test_smallest_becomes_the_head(void) {
    list_insert(&list, 5);
    list_insert(&list, 2);
    TEST_ASSERT_EQUAL(2, list->value);
}

static void test_duplicates_are_kept(void) {
    list_insert(&list, 5);
    list_insert(&list, 5);
    TEST_ASSERT_EQUAL(2, list_length(list));
}

int main(void) {
    UNITY_BEGIN();
    RUN_TEST(test_empty_list_has_no_length);
    RUN_TEST(test_smallest_becomes_the_head);
    RUN_TEST(test_duplicates_are_kept);
    return UNITY_END();
}
