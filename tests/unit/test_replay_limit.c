#include "base/limits.h"
#include "runtime/advance.h"

#include <setjmp.h>

#include <cmocka.h>

static void test_only_a_leap_is_limited(void **state G_GNUC_UNUSED) {
    OwErrors *errors = ow_errors_new();
    const OwScene scene = {.fps = 1};
    const long late = 3L * OW_MAX_FRAMES;
    assert_int_equal(ow_scene_replayed_frame(&scene, (double)late, late - 1, errors), late);
    assert_int_equal(ow_scene_replayed_frame(&scene, 5, late, errors), 5);
    assert_int_equal(ow_scene_replayed_frame(&scene, (double)late, 0, errors), -1);
    assert_int_equal(ow_scene_replayed_frame(&scene, (double)late, late + 1, errors), -1); // going back starts from 0
    ow_errors_free(errors);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_only_a_leap_is_limited)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
