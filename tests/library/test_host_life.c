// Loading, params, reloading and errors, as a game meets them.
#include "game.h"

#include <locale.h>

static const char GREY[] = "{'size': [1, 1], 'nodes': {'c': {'type': 'color', 'value': '@level'}}, 'output': '@c',"
                           "'params': {'level': {'default': 0.2, 'min': 0, 'max': 0.8, 'doc': 'How bright'}}}";

static void test_params_are_listed_and_set(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_text(GREY));
    const OwParam *param = ow_effect_param(game->effect, 0);
    assert_string_equal(param->name, "level");
    assert_string_equal(param->doc, "How bright");
    assert_true(param->type == OW_PARAM_FLOAT && param->value[0] == 0.2 && param->max == 0.8);
    assert_null(ow_effect_param(game->effect, 1));
    assert_works(game->effect, ow_effect_set(game->effect, "level", (double[]){5}, 1));
    game_draw(game, 0);
    assert_color(game->frame[0], 0.8, 0.8, 0.8, 1);
    assert_refused(game->effect, ow_effect_set(game->effect, "levle", (double[]){0}, 1), "did you mean");
    assert_refused(game->effect, ow_effect_resize(game->effect, -1, 4), "outside the limits");
    game_draw(game, 0);
    assert_int_equal(ow_effect_info(game->effect).width, 1);
}

static void test_a_read_queued_at_another_size_is_dropped(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_text(GREY));
    OwEffect *effect = game->effect;
    assert_works(effect, ow_effect_resize(effect, 2, 1) && ow_effect_draw(effect, 0) && ow_effect_queue_read(effect));
    assert_works(effect, ow_effect_resize(effect, 1, 1) && ow_effect_draw(effect, 0) && ow_effect_queue_read(effect));
    uint8_t pixels[2][4] = {0};
    assert_refused(effect, ow_effect_read_next(effect, pixels), "the size has changed");
    assert_works(effect, ow_effect_read_next(effect, pixels));
    assert_color(pixels[0], 0.2, 0.2, 0.2, 1);
    assert_color(pixels[1], 0, 0, 0, 0);
}

static void test_a_graph_from_memory_finds_files_beside_its_path(void **state G_GNUC_UNUSED) {
    g_autoptr(Folder) folder = folder_new();
    g_free(folder_write(folder, "grey.json", GREY));
    g_autofree char *path = g_build_filename(folder, "not on disk.json", NULL);
    char *text = json("{'size': [1, 1], 'nodes': {'g': {'type': 'grey.json', 'level': 0.6}}, 'output': '@g'}");
    g_autoptr(Game) game = game_start(ow_effect_load(&(OwEffectOptions){.path = path, .text = text}));
    g_free(text);
    assert_false(ow_effect_changed(game->effect));
    assert_works(game->effect, ow_effect_reload(game->effect));
    game_draw(game, 0);
    assert_color(game->frame[0], 0.6, 0.6, 0.6, 1);
}

static bool save_and_reload(Game *game, const Folder *folder, const char *name, const char *text) {
    assert_false(ow_effect_changed(game->effect));
    g_free(folder_write(folder, name, text));
    assert_true(ow_effect_changed(game->effect));
    return ow_effect_reload(game->effect);
}

static void test_a_broken_edit_keeps_the_last_good_version(void **state G_GNUC_UNUSED) {
    g_autoptr(Folder) folder = folder_new();
    g_autofree char *path = folder_write(folder, "effect.json", "{");
    g_autoptr(Game) game = game_start(ow_effect_load(&(OwEffectOptions){.path = path}));
    assert_refused(game->effect, ow_effect_draw(game->effect, 0), "effect.json:1:");
    assert_works(game->effect, save_and_reload(game, folder, "effect.json", GREY));
    assert_works(game->effect, ow_effect_set(game->effect, "level", (double[]){0.4}, 1));

    assert_refused(game->effect,
                   save_and_reload(game, folder, "effect.json",
                                   "{'size': [1, 1], 'params': {'level': 0}, 'nodes': {'n': {'type': 'red.glsl', 'x': "
                                   "'@level'}}, 'output': '@n'}"),
                   "red.glsl");
    assert_refused(game->effect,
                   save_and_reload(game, folder, "red.glsl",
                                   "/*{'inputs': {'x': {'type': 'float'}}}*/\nvec4 node(vec2 uv) { return vec3(x); }"),
                   "red.glsl:2:");
    game_draw(game, 0);
    assert_color(game->frame[0], 0.4, 0.4, 0.4, 1);
    assert_works(
        game->effect,
        save_and_reload(
            game, folder, "red.glsl",
            "/*{'inputs': {'x': {'type': 'float'}}}*/\nvec4 node(vec2 uv) { return vec4(x, 0.0, 0.0, 1.0); }"));
    game_draw(game, 0);
    assert_color(game->frame[0], 0.4, 0, 0, 1);
}

static void test_two_devices_take_turns(void **state G_GNUC_UNUSED) {
    OwDevice *devices[] = {ow_device_open(NULL), ow_device_open(NULL)};
    OwEffect *effects[] = {load_text(GREY), load_text(GREY)};
    for (int turn = 0; turn < 6; turn++) {
        OwEffect *effect = effects[turn % 2];
        uint8_t pixel[4];
        double level = turn / 10.0;
        assert_works(effect, ow_effect_attach(effect, devices[turn % 2]) && ow_effect_set(effect, "level", &level, 1) &&
                                 ow_effect_draw(effect, 0));
        if (!turn) continue;
        assert_true(ow_effect_read(effects[!(turn % 2)], pixel));
        assert_color(pixel, level - 0.1, level - 0.1, level - 0.1, 1);
    }
    assert_refused(effects[0], ow_effect_attach(effects[0], devices[1]), "another device");
    for (int i = 0; i < 2; i++) {
        assert_works(effects[i], ow_effect_draw(effects[i], 1));
        ow_effect_free(effects[i]);
        ow_device_close(devices[i]);
    }
}

static void *try_drawing(void *effect) {
    return GINT_TO_POINTER(ow_effect_draw(effect, 0));
}

static void test_a_headless_device_refuses_another_thread(void **state G_GNUC_UNUSED) {
    OwDevice *device = ow_device_open(NULL);
    OwEffect *effect = load_text(GREY);
    uint8_t pixel[4];
    assert_works(effect, ow_effect_attach(effect, device));
    assert_refused(effect, g_thread_join(g_thread_new("other", try_drawing, effect)), "thread");
    assert_works(effect, ow_effect_draw(effect, 0) && ow_effect_read(effect, pixel));
    assert_color(pixel, 0.2, 0.2, 0.2, 1);
    ow_effect_free(effect);
    ow_device_close(device);
}

static void test_with_no_context_the_device_says_so(void **state G_GNUC_UNUSED) {
    OwDevice *device = ow_device_open(&(OwDeviceOptions){.get_proc_address = host_find_function});
    OwEffect *effect = load_text(GREY);
    assert_refused(effect, ow_effect_attach(effect, device), "OpenGL 3.3");
    ow_effect_free(effect);
    ow_device_close(device);
}

// Builds the locale, so that the test does not depend on which are installed.
static void use_decimal_commas(const Folder *folder) {
    g_autofree char *command = g_strdup_printf("localedef -i de_DE -f ISO-8859-1 '%s/de_DE'", folder);
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
    g_setenv("LOCPATH", folder, TRUE);
    assert_non_null(setlocale(LC_ALL, "de_DE"));
}

static void test_a_decimal_comma_changes_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Folder) folder = folder_new();
    use_decimal_commas(folder);
    g_free(folder_write(folder, "text.lua",
                        "function red() return tostring(0.5) == '0.5' and ('%.1f'):format(1) == '1.0' and "
                        "tonumber('0,5') == nil and 'B' < 'a' and 0.75 or 0 end"));
    g_autofree char *path = folder_write(
        folder, "effect.json",
        "{'size': [1, 1], 'script': 'text.lua', 'params': {'gain': 1.5}, 'output': '@m', 'nodes': {"
        "'m': {'type': 'multiply', 'a': {'lua': '{red(), 0.5 * t, 1}'}, 'b': [1, 0.9, 0.25], 'gain': '@gain'}}}");
    g_autoptr(Game) game = game_start(ow_effect_load(&(OwEffectOptions){.path = path}));
    assert_works(game->effect, ow_effect_set_text(game->effect, "gain", "0.8"));
    game_draw(game, 1.5);
    assert_color(game->frame[0], 0.6, 0.54, 0.2, 1);
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, "C"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_params_are_listed_and_set),
        cmocka_unit_test(test_a_read_queued_at_another_size_is_dropped),
        cmocka_unit_test(test_a_graph_from_memory_finds_files_beside_its_path),
        cmocka_unit_test(test_a_broken_edit_keeps_the_last_good_version),
        cmocka_unit_test(test_two_devices_take_turns),
        cmocka_unit_test(test_a_headless_device_refuses_another_thread),
        cmocka_unit_test(test_with_no_context_the_device_says_so),
        cmocka_unit_test(test_a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
