// A host's textures going in, and frames coming out into its framebuffer.
#include "game.h"

#include <math.h>

static const uint8_t RED_THEN_BLUE[] = {255, 0, 0, 255, 0, 0, 255, 255};
static const uint8_t RED_THEN_HIDDEN_GREEN[] = {255, 0, 0, 255, 0, 255, 0, 0};

static OwEffect *load_showing(const char *size, const char *inputs) {
    g_autofree char *graph = g_strdup_printf("{'size': %s, 'params': {'sky': {'type': 'file'}}, 'output': '@shown',"
                                             "'nodes': {'shown': {'type': 'texture', 'file': '@sky' %s}}}",
                                             size, inputs);
    return load_text(graph);
}

static void test_a_texture_is_the_way_up_that_the_host_says(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_showing("[1, 2]", ""));
    GLuint name = host_texture(game->host, GL_RGBA8, 1, 2, RED_THEN_BLUE);
    for (int i = 0; i < 6; i++) {
        bool top_row_first = i % 2;
        game_bind(game, "sky", (OwHostTexture){name, 1, 2, (OwAlpha)(i / 2), .top_row_first = top_row_first});
        game_draw(game, 0);
        assert_color(game->frame[!top_row_first], 1, 0, 0, 1);
        assert_color(game->frame[top_row_first], 0, 0, 1, 1);
    }
}

static void test_each_kind_of_alpha_is_filtered_rightly(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_showing("[1, 1]", ""));
    GLuint name = host_texture(game->host, GL_RGBA8, 2, 1, RED_THEN_HIDDEN_GREEN);
    game_bind(game, "sky", (OwHostTexture){name, 2, 1, .alpha = OW_ALPHA_STRAIGHT});
    game_draw(game, 0);
    assert_color(game->frame[0], 1, 0, 0, 0.5);
    game_bind(game, "sky", (OwHostTexture){name, 2, 1, .alpha = OW_ALPHA_IGNORED});
    game_draw(game, 0);
    assert_color(game->frame[0], 0.5, 0.5, 0, 1);
    name = host_texture(game->host, GL_RGBA8, 1, 1, (uint8_t[]){51, 102, 0, 102});
    game_bind(game, "sky", (OwHostTexture){name, 1, 1, .alpha = OW_ALPHA_PREMULTIPLIED});
    game_draw(game, 0);
    assert_color(game->frame[0], 0.5, 1, 0, 0.4);
}

static void test_an_srgb_texture_gives_its_colour_as_stored(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_showing("[1, 1]", ""));
    GLuint name = host_texture(game->host, GL_SRGB8_ALPHA8, 1, 1, (uint8_t[]){51, 102, 153, 255});
    game_bind(game, "sky", (OwHostTexture){.name = name, 1, 1});
    game_draw(game, 0);
    assert_color(game->frame[0], 0.2, 0.4, 0.6, 1);
}

static void test_mips_are_used_only_if_the_host_has_them(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_showing("[1, 1]", ""));
    GLuint name = host_texture(game->host, GL_RGBA8, 4, 1, (uint8_t[16]){255, 255, 255, 255});
    game_bind(game, "sky", (OwHostTexture){name, 4, 1, .alpha = OW_ALPHA_IGNORED});
    game_draw(game, 0);
    assert_color(game->frame[0], 0, 0, 0, 1);
    game->gl->GenerateMipmap(GL_TEXTURE_2D);
    game_bind(game, "sky", (OwHostTexture){name, 4, 1, OW_ALPHA_IGNORED, .has_mips = true});
    game_draw(game, 0);
    assert_color(game->frame[0], 0.25, 0.25, 0.25, 1);
}

static void fill(Game *game, uint8_t red) {
    game->gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (uint8_t[]){red, 0, 0, 255});
}

static void test_new_content_gets_through_cached_passes(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game =
        game_start(load_text("{'size': [8, 8], 'params': {'sky': {'type': 'image', 'default': '#00ff00'}},"
                             "'nodes': {'soft': {'type': 'blur', 'source': '@sky', 'sigma': 2}}, 'output': '@soft'}"));
    for (int i = 0; i < 6; i++) {
        OwHostTexture texture = {host_texture(game->host, GL_RGBA8, 1, 1, NULL), 1, 1, (OwAlpha)(i % 3),
                                 .is_still = i / 3};
        fill(game, 51);
        game_bind(game, "sky", texture);
        game_draw(game, 0);
        assert_color(game->frame[27], 0.2, 0, 0, 1);
        assert_int_equal(ow_effect_info(game->effect).is_animated, !texture.is_still);
        fill(game, 204);
        game_draw(game, 0);
        assert_color(game->frame[27], texture.is_still ? 0.2 : 0.8, 0, 0, 1);
        texture.name = host_texture(game->host, GL_RGBA8, 1, 1, RED_THEN_BLUE);
        game_bind(game, "sky", texture);
        game_draw(game, 0);
        assert_color(game->frame[27], 1, 0, 0, 1);
    }
    assert_works(game->effect, ow_effect_reload(game->effect));
    game_draw(game, 0);
    assert_color(game->frame[27], 1, 0, 0, 1);
    assert_works(game->effect, ow_effect_set_text(game->effect, "sky", "#0000ff"));
    game_draw(game, 0);
    assert_color(game->frame[27], 0, 0, 1, 1);
    assert_works(game->effect, ow_effect_bind(game->effect, "sky", NULL));
    game_draw(game, 0);
    assert_color(game->frame[27], 0, 1, 0, 1);
}

static void test_a_gradient_can_be_a_texture(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game =
        game_start(load_text("{'size': [1, 1], 'params': {'ramp': {'type': 'file'}}, 'output': '@mapped',"
                             "'nodes': {'mapped': {'type': 'gradient-map', 'source': 0.25, 'file': '@ramp'}}}"));
    GLuint name = host_texture(game->host, GL_RGBA8, 1, 2, RED_THEN_BLUE);
    game_bind(game, "ramp", (OwHostTexture){name, 1, 2, .top_row_first = true});
    game_draw(game, 0);
    assert_color(game->frame[0], 0.75, 0, 0.25, 1);
}

static void test_bad_bindings_are_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game =
        game_start(load_text("{'params': {'gain': 1, 'table': {'type': 'file'}}, 'output': '@graded',"
                             "'nodes': {'graded': {'type': 'lut', 'source': '@gain', 'file': '@table'}}}"));
    OwHostTexture texture = {.name = game->host->screen, SCREEN, SCREEN};
    assert_refused(game->effect, ow_effect_bind(game->effect, "table", &texture), "needs a file");
    OwEffect *effect = load_text("{'params': {'gain': 1, 'sky': 'unused.png'}, 'nodes': {}, 'output': '@gain'}");
    assert_refused(effect, ow_effect_bind(effect, "gain", &texture), "takes no texture");
    assert_refused(effect, ow_effect_bind(effect, "skyy", &texture), "did you mean");
    assert_refused(effect, ow_effect_bind(effect, "sky", &(OwHostTexture){.name = 1}), "a size of");
    ow_effect_free(effect);
}

static void test_a_frame_fills_the_viewport_the_right_way_up(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_text("{'size': [16, 8], 'nodes': {'uv': {'type': 'uv'}}, 'output': '@uv'}"));
    game->gl->Viewport(4, 2, 16, 8);
    for (int flipped = 0; flipped < 2; flipped++) {
        game_present(game, &(OwPresentOptions){.top_row_first = flipped});
        for (int i = 0; i < SCREEN * SCREEN; i++) {
            double u = (i % SCREEN - 4 + 0.5) / 16, v = (floor((double)i / SCREEN) - (SCREEN - 10) + 0.5) / 8;
            double inside = u > 0 && u < 1 && v > 0 && v < 1;
            assert_color(game->screen[i / SCREEN][i % SCREEN], inside * u, inside * (flipped ? 1 - v : v), 0, inside);
        }
    }
}

static void clear_to_blue(Game *game) {
    game->gl->ClearBufferfv(GL_COLOR, 0, (float[]){0, 0, 1, 1});
}

static void test_a_stretched_frame_blends_with_no_hidden_colour(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(load_showing("[2, 1]", ", 'alpha': 'data'"));
    game_bind(game, "sky",
              (OwHostTexture){.name = host_texture(game->host, GL_RGBA8, 2, 1, RED_THEN_HIDDEN_GREEN), 2, 1});
    for (int nearest = 0; nearest < 2; nearest++) {
        clear_to_blue(game);
        game_present(game, &(OwPresentOptions){.nearest = nearest});
        for (int x = 0; x < SCREEN; x++) {
            double alpha = nearest ? x < SCREEN / 2 : CLAMP(1.5 - 2 * (x + 0.5) / SCREEN, 0, 1);
            assert_color(game->screen[5][x], alpha, 0, 1 - alpha, 1);
        }
    }
}

static void test_the_scissor_box_clips_only_the_presenting(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(
        load_text("{'size': [32, 32], 'nodes': {'c': {'type': 'color', 'value': [1, 0, 0, 0.4]}}, 'output': '@c'}"));
    clear_to_blue(game);
    game->gl->Enable(GL_SCISSOR_TEST);
    game->gl->Scissor(0, 0, 8, SCREEN);
    game_present(game, NULL);
    assert_color(game->screen[9][7], 0.4, 0, 0.6, 1);
    assert_color(game->screen[9][8], 0, 0, 1, 1);
    game_draw(game, 0);
    assert_color(game->frame[20], 1, 0, 0, 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_texture_is_the_way_up_that_the_host_says),
        cmocka_unit_test(test_each_kind_of_alpha_is_filtered_rightly),
        cmocka_unit_test(test_an_srgb_texture_gives_its_colour_as_stored),
        cmocka_unit_test(test_mips_are_used_only_if_the_host_has_them),
        cmocka_unit_test(test_new_content_gets_through_cached_passes),
        cmocka_unit_test(test_a_gradient_can_be_a_texture),
        cmocka_unit_test(test_bad_bindings_are_refused),
        cmocka_unit_test(test_a_frame_fills_the_viewport_the_right_way_up),
        cmocka_unit_test(test_a_stretched_frame_blends_with_no_hidden_colour),
        cmocka_unit_test(test_the_scissor_box_clips_only_the_presenting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
