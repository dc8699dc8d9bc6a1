// A host with one effect running in its context.
#pragma once

#include "host.h"

#include <orbweave.h>

typedef struct {
    Host *host;
    const GladGLContext *gl;
    OwDevice *device;
    OwEffect *effect;
    uint8_t frame[SCREEN * SCREEN][4], screen[SCREEN][SCREEN][4];
} Game;

static inline OwEffect *load_text(const char *graph) {
    g_autofree char *text = json(graph);
    return ow_effect_load(&(OwEffectOptions){.text = text});
}

static inline Game *game_start(OwEffect *effect) {
    Game *game = g_new0(Game, 1);
    game->host = host_open(GL_CONTEXT_CORE_PROFILE_BIT);
    game->gl = &game->host->gl;
    game->device = ow_device_open(&(OwDeviceOptions){.get_proc_address = host_find_function});
    game->effect = effect;
    ow_effect_attach(effect, game->device);
    return game;
}

static inline void game_end(Game *game) {
    ow_effect_free(game->effect);
    ow_device_close(game->device);
    host_close(game->host);
    g_free(game);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Game, game_end)

// Fills `frame`.
static inline void game_draw(Game *game, double seconds) {
    assert_works(game->effect, ow_effect_draw(game->effect, seconds) && ow_effect_read(game->effect, game->frame));
}

// Fills `screen`.
static inline void game_present(Game *game, const OwPresentOptions *options) {
    assert_works(game->effect, ow_effect_draw(game->effect, 0) && ow_effect_present(game->effect, options));
    host_read(game->host, game->screen);
}

static inline void game_bind(Game *game, const char *name, OwHostTexture texture) {
    assert_works(game->effect, ow_effect_bind(game->effect, name, &texture));
}
