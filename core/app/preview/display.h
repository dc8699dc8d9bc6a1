// The window itself: an SDL window with a surface that Cairo draws on.
#pragma once

#include "app/preview/ui.h"

#include <SDL.h>

typedef struct {
    SDL_Window *window;
    SDL_Surface *canvas;
    double chosen_scale;     // 0 follows the screen
    double chosen_dpi;       // of the desktop; 0 when it does not say
    double pointer_scale;    // points for each unit of SDL's window coordinates
    gint64 refresh_interval; // in microseconds
} OwDisplay;

// A width of 0 chooses a size that suits the screen.
bool ow_display_open(OwDisplay *display, int width, int height, GError **error);
void ow_display_close(OwDisplay *display, OwUi *ui);
// Gives `ui` a surface of the window's present size and scale.
bool ow_display_prepare(OwDisplay *display, OwUi *ui, GError **error);
void ow_display_present(OwDisplay *display, const OwUi *ui, const OwRect *parts, int count);
// Ends a wait for events, from any thread.
void ow_display_wake(void);
