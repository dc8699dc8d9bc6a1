#include "app/preview/display.h"

#include "base/errors.h"

#include <math.h>
#ifdef ORBWEAVE_HAS_X11
#include <X11/Xlib.h>
#endif

enum { USUAL_WIDTH = 1180, USUAL_HEIGHT = 780, LEAST_WIDTH = 560, LEAST_HEIGHT = 360, USUAL_DPI = 96, USUAL_RATE = 60 };

static bool is_x11(void) {
    return !g_strcmp0(SDL_GetCurrentVideoDriver(), "x11");
}

// What the user chose in an X11 desktop's settings, which SDL does not tell; 0 when nothing was.
static double chosen_dpi(void) {
    double dpi = 0;
#ifdef ORBWEAVE_HAS_X11
    Display *server = XOpenDisplay(NULL);
    const char *text = server ? XGetDefault(server, "Xft", "dpi") : NULL;
    if (text) dpi = g_ascii_strtod(text, NULL);
    if (server) XCloseDisplay(server);
#endif
    return dpi;
}

// Elsewhere the system scales a window, and SDL tells so by giving it more pixels than its size.
static double scale_of_screen(const OwDisplay *display, int screen) {
    if (display->chosen_scale > 0) return display->chosen_scale;
    float dpi = (float)display->chosen_dpi;
    if (!is_x11() || (!(dpi > 0) && SDL_GetDisplayDPI(screen, NULL, &dpi, NULL))) return 1;
    return CLAMP(floor(dpi / USUAL_DPI * 4 + 0.2) / 4, 1, 4);
}

bool ow_display_open(OwDisplay *display, int width, int height, GError **error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // With no display SDL falls back on a driver that shows nothing.
    if (SDL_Init(SDL_INIT_VIDEO) ||
        g_strv_contains((const char *[]){"offscreen", "dummy", "evdev", NULL}, SDL_GetCurrentVideoDriver()))
        return ow_fail(error,
                       "there is no display to open a window on; \"orbweave render\" draws to a file without one");
    // X11 takes plain memory, and needs no third GL context to show it.
    if (is_x11()) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (is_x11()) display->chosen_dpi = chosen_dpi();
    double scale = scale_of_screen(display, 0);
    SDL_Rect room;
    if (SDL_GetDisplayUsableBounds(0, &room)) room = (SDL_Rect){.w = G_MAXINT, .h = G_MAXINT};
    if (!width) {
        width = (int)fmin(USUAL_WIDTH * scale, room.w * 0.95);
        height = (int)fmin(USUAL_HEIGHT * scale, room.h * 0.9);
    }
    display->window = SDL_CreateWindow("orbweave", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                       SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!display->window) return ow_fail(error, "cannot open a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(display->window, (int)fmin(width, LEAST_WIDTH * scale),
                             (int)fmin(height, LEAST_HEIGHT * scale));
    return true;
}

static void drop_canvas(OwDisplay *display, OwUi *ui) {
    g_clear_pointer(&ui->cairo, cairo_destroy);
    g_clear_pointer(&display->canvas, SDL_FreeSurface);
}

void ow_display_close(OwDisplay *display, OwUi *ui) {
    drop_canvas(display, ui);
    g_clear_pointer(&display->window, SDL_DestroyWindow);
    SDL_Quit();
}

static cairo_t *start_drawing(const SDL_Surface *canvas, double scale) {
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(canvas->pixels, CAIRO_FORMAT_RGB24, canvas->w, canvas->h, canvas->pitch);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_scale(cairo, scale, scale);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    return cairo;
}

bool ow_display_prepare(OwDisplay *display, OwUi *ui, GError **error) {
    drop_canvas(display, ui);
    const SDL_Surface *surface = SDL_GetWindowSurface(display->window);
    if (surface)
        display->canvas = SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_RGB888);
    if (!surface || !display->canvas) return ow_fail(error, "cannot draw in the window: %s", SDL_GetError());
    int width, screen = MAX(SDL_GetWindowDisplayIndex(display->window), 0);
    SDL_GetWindowSize(display->window, &width, NULL);
    double density = (double)surface->w / MAX(width, 1);
    ui->scale = density * scale_of_screen(display, screen);
    ui->window = (OwRect){0, 0, surface->w / ui->scale, surface->h / ui->scale};
    ui->cairo = start_drawing(display->canvas, ui->scale);
    display->pointer_scale = density / ui->scale;
    SDL_DisplayMode mode;
    bool knows_rate = !SDL_GetCurrentDisplayMode(screen, &mode) && mode.refresh_rate > 0;
    display->refresh_interval = G_USEC_PER_SEC / (knows_rate ? mode.refresh_rate : USUAL_RATE);
    return true;
}

void ow_display_present(OwDisplay *display, const OwUi *ui, const OwRect *parts, int count) {
    SDL_Surface *surface = SDL_GetWindowSurface(display->window);
    g_autofree SDL_Rect *rects = g_new(SDL_Rect, count);
    for (int i = 0; surface && i < count; i++) {
        OwRect part = ow_ui_snap(ui, parts[i]);
        rects[i] = (SDL_Rect){(int)lround(part.x * ui->scale), (int)lround(part.y * ui->scale),
                              (int)lround(part.width * ui->scale), (int)lround(part.height * ui->scale)};
        SDL_Rect source = rects[i];
        SDL_BlitSurface(display->canvas, &source, surface, &rects[i]);
    }
    if (surface && count) SDL_UpdateWindowSurfaceRects(display->window, rects, count);
}

void ow_display_wake(void) {
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}
