// A health orb under the moon. Space takes a hit, H heals and Escape quits. Saving either graph reloads it.
#include <SDL.h>
#include <SDL_opengl.h>
#include <math.h>
#include <orbweave.h>

enum { WIDTH = 960, HEIGHT = 540, ORB_SIDE = 200, MARGIN = 24 };

typedef struct {
    OwEffect *moon, *orb;
    double health, shown_health;
} Game;

static bool check(const OwEffect *effect, bool ok) {
    if (!ok) SDL_Log("%s", ow_effect_errors(effect));
    return ok;
}

// The game's own backdrop, new in every frame: ranges of hills that roll past a dusk sky. It fills the bound texture.
static void paint_backdrop(double time) {
    static Uint8 pixels[HEIGHT][WIDTH][4];
    for (int x = 0; x < WIDTH; x++) {
        double far = x + 12 * time, near = x + 40 * time;
        double far_top = 400 + 26 * sin(far / 90) + 11 * sin(far / 37), near_top = 470 + 24 * sin(near / 130);
        for (int y = 0; y < HEIGHT; y++) {
            double glow = (double)y * y / (HEIGHT * HEIGHT);
            double light = 1 - 0.62 * SDL_clamp(y - far_top, 0, 1) - 0.22 * SDL_clamp(y - near_top, 0, 1);
            pixels[y][x][0] = (Uint8)(light * (16 + 190 * glow));
            pixels[y][x][1] = (Uint8)(light * (18 + 80 * glow));
            pixels[y][x][2] = (Uint8)(light * (52 + 70 * glow));
        }
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static bool start(Game *game, OwDevice *device) {
    OwHostTexture backdrop = {.width = WIDTH, .height = HEIGHT, .alpha = OW_ALPHA_IGNORED, .top_row_first = true};
    glGenTextures(1, &backdrop.name);
    glBindTexture(GL_TEXTURE_2D, backdrop.name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);

    game->moon = ow_effect_load(&(OwEffectOptions){.path = GRAPHS "/moon.json", .width = WIDTH, .height = HEIGHT});
    game->orb =
        ow_effect_load(&(OwEffectOptions){.path = GRAPHS "/orb-health.json", .width = ORB_SIDE, .height = ORB_SIDE});
    return check(game->moon, ow_effect_bind(game->moon, "sky", &backdrop) && ow_effect_attach(game->moon, device)) &&
           check(game->orb, ow_effect_attach(game->orb, device));
}

// False when the player quits.
static bool take_input(Game *game) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
        if (key == SDLK_SPACE) game->health = fmax(game->health - 0.2, 0);
        if (key == SDLK_h) game->health = fmin(game->health + 0.2, 1);
    }
    return true;
}

static void show(OwEffect *effect, double time, int left, int bottom, int width, int height) {
    if (ow_effect_changed(effect)) check(effect, ow_effect_reload(effect));
    glViewport(left, bottom, width, height);
    check(effect, ow_effect_draw(effect, time) && ow_effect_present(effect, NULL));
}

static void play(Game *game, SDL_Window *window) {
    for (double last_time = 0; take_input(game);) {
        double time = (double)SDL_GetTicks64() / 1000;
        game->shown_health += (game->health - game->shown_health) * (1 - exp(-6 * (time - last_time)));
        last_time = time;

        paint_backdrop(time);
        show(game->moon, time, 0, 0, WIDTH, HEIGHT);
        ow_effect_set(game->orb, "fill", &game->shown_health, 1);
        show(game->orb, time, MARGIN, MARGIN, ORB_SIDE, ORB_SIDE);
        SDL_GL_SwapWindow(window);
    }
}

int main(int count, char **words) {
    (void)count, (void)words;
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("Space takes a hit, H heals", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        SDL_Log("%s", SDL_GetError());
        return 1;
    }
    SDL_GL_SetSwapInterval(1);

    OwDevice *device = ow_device_open(&(OwDeviceOptions){.get_proc_address = SDL_GL_GetProcAddress});
    Game game = {.health = 0.9, .shown_health = 0.9};
    bool ok = start(&game, device);
    if (ok) play(&game, window);
    ow_effect_free(game.moon);
    ow_effect_free(game.orb);
    ow_device_close(device);
    SDL_Quit();
    return !ok;
}
