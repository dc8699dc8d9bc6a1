// A running effect allocates nothing. This replaces glibc's allocator, and leaves out what the GL driver asks for.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "game.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

static _Thread_local bool is_counting;
static int allocations;

static bool is_from(const void *address, const char *const *files) {
    Dl_info info;
    for (bool is_known = dladdr(address, &info); is_known && *files; files++)
        if (strstr(info.dli_fname, *files)) return true;
    return false;
}

// It is ours if the library asked for it, itself or through one of its dependencies.
static void count(void) {
    if (!is_counting) return;
    is_counting = false;
    const char *const between[] = {"test_host", "libc.",       "libglib",     "liblua",
                                   "libcjson",  "libfreetype", "libharfbuzz", NULL};
    void *callers[64];
    int depth = backtrace(callers, G_N_ELEMENTS(callers)), i = 0;
    while (i < depth && is_from(callers[i], between)) i++;
    allocations += i < depth && is_from(callers[i], (const char *[]){"liborbweave", NULL});
    is_counting = true;
}

#pragma GCC visibility push(default)
void *malloc(size_t size) {
    count();
    return __libc_malloc(size);
}

void *calloc(size_t items, size_t size) {
    count();
    return __libc_calloc(items, size);
}

void *realloc(void *block, size_t size) {
    count();
    return __libc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    count();
    *block = __libc_memalign(alignment, size);
    return !*block;
}
#pragma GCC visibility pop

static void play(Game *game, int first, int last, const OwHostTexture *sky) {
    OwEffect *effect = game->effect;
    for (int frame = first; frame <= last; frame++) {
        assert_works(effect, ow_effect_set(effect, "fill", (double[]){0.5 + 0.4 * sin(frame)}, 1));
        assert_works(effect, !sky || ow_effect_bind(effect, "sky", sky));
        assert_works(effect, ow_effect_draw(effect, frame / 47.0) && ow_effect_present(effect, NULL));
        assert_works(effect, ow_effect_read(effect, game->frame));
        assert_works(effect, ow_effect_queue_read(effect) && ow_effect_read_next(effect, game->frame));
        assert_false(ow_effect_changed(effect));
    }
}

static void assert_runs_without_allocating(Game *game, const OwHostTexture *sky) {
    play(game, 0, 299, sky); // Lua's heap grows until its garbage is first collected
    allocations = 0;
    is_counting = true;
    play(game, 300, 600, sky);
    int while_running = allocations;
    ow_effect_reload(game->effect);
    is_counting = false;
    assert_int_equal(while_running, 0);
    assert_true(allocations > 0); // so the counting works
}

static void test_lua_live_params_feedback_and_a_hosts_texture(void **state G_GNUC_UNUSED) {
    g_autoptr(Folder) folder = folder_new();
    g_free(folder_write(folder, "chase.lua",
                        "function update(dt) params.level = mix(params.level, params.fill, dt) end\n"
                        "function tint(t) local parts = {pulse(t), math.random(), params.level} return parts end"));
    g_free(folder_write(folder, "last.glsl",
                        "/*{'inputs': {'source': {'type': 'image', 'previous': true}}}*/\n"
                        "vec4 node(vec2 uv) { return source(uv); }"));
    g_autofree char *path =
        folder_write(folder, "effect.json",
                     "{'size': [32, 32], 'script': 'chase.lua', 'output': '@trail',"
                     "'params': {'fill': 0.5, 'level': 0, 'sky': {'type': 'image'}}, 'nodes': {"
                     "'lit': {'type': 'multiply', 'a': '@sky', 'b': {'lua': 'tint(t)'}, 'gain': '@level'},"
                     "'last': {'type': 'last.glsl', 'source': '@trail'},"
                     "'soft': {'type': 'blur', 'source': '@last', 'sigma': {'keys': [[0, 1], [6, 3]]}},"
                     "'trail': {'type': 'blend', 'a': '@lit', 'b': '@soft', 'opacity': '@fill'}}}");
    g_autoptr(Game) game = game_start(ow_effect_load(&(OwEffectOptions){.path = path}));
    OwHostTexture sky = {.name = host_texture(game->host, GL_RGBA8, 1, 1, (uint8_t[]){9, 99, 199, 255}), 1, 1};
    game_bind(game, "sky", sky);
    assert_runs_without_allocating(game, &sky);
}

static void test_the_orb(void **state G_GNUC_UNUSED) {
    g_autoptr(Game) game = game_start(
        ow_effect_load(&(OwEffectOptions){.path = "graphs/orb-health.json", .width = SCREEN, .height = SCREEN}));
    assert_runs_without_allocating(game, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lua_live_params_feedback_and_a_hosts_texture),
        cmocka_unit_test(test_the_orb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
