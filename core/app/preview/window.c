// The window's loop: events in, a cue to the studio, and the screen out. It sleeps whenever nothing is due.
#include "app/preview/display.h"
#include "app/preview/open.h"
#include "app/preview/preview.h"
#include "app/run.h"

#include <math.h>

enum { DRAG_DISTANCE = 4, PATIENCE = 50, RATE_WINDOW = 500000 }; // points, milliseconds, microseconds

typedef struct {
    OwPreview preview;
    OwDisplay display;
    int changes; // since the last pass
    bool needs_surface;
    double wheel_rest; // of a touchpad's fractions
    gint64 last_tick, next_tick;
    gint64 counted_since;
    int counted_frames;
} Window;

// A press may change anything that the pass has already drawn, so it gets a pass of its own first.
static void handle_input(Window *window) {
    OwRect drawn[OW_MOST_PANELS];
    ow_draw_screen(&window->preview, OW_REDRAW_ALL, drawn);
    window->changes = OW_REDRAW_ALL;
}

static void move_pointer(Window *window, int x, int y) {
    OwUi *ui = &window->preview.ui;
    OwPoint now = {x * window->display.pointer_scale, y * window->display.pointer_scale};
    ui->motion = (OwPoint){ui->motion.x + now.x - ui->pointer.x, ui->motion.y + now.y - ui->pointer.y};
    ui->pointer = now;
    ui->has_dragged |= ui->is_down && hypot(now.x - ui->press.x, now.y - ui->press.y) > DRAG_DISTANCE;
    window->changes = OW_REDRAW_ALL;
}

static void handle_button(Window *window, const SDL_MouseButtonEvent *event) {
    OwUi *ui = &window->preview.ui;
    if (event->button != SDL_BUTTON_LEFT && event->button != SDL_BUTTON_MIDDLE) return;
    move_pointer(window, event->x, event->y);
    if (event->state == SDL_PRESSED) {
        ui->press = ui->pointer;
        ui->motion = (OwPoint){0};
        ui->is_down = ui->was_pressed = ui->field.is_done = true;
        ui->has_dragged = false;
    } else {
        ui->was_clicked = ui->is_down && !ui->has_dragged && ow_rect_holds(ui->window, ui->press);
    }
    handle_input(window);
    ui->is_down = event->state == SDL_PRESSED;
}

static void edit_field(OwUi *ui, SDL_Keysym key, bool has_control) {
    if (key.sym == SDLK_BACKSPACE) ow_ui_type(ui, NULL);
    if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER || key.sym == SDLK_TAB) ui->field.is_done = true;
    if (key.sym == SDLK_ESCAPE) g_clear_pointer(&ui->field.owner, g_free);
    if (key.sym == SDLK_RIGHT || key.sym == SDLK_END) ui->field.is_selected = false;
    if (has_control && key.sym == SDLK_a) ui->field.is_selected = true;
    if (!has_control || key.sym != SDLK_v) return;
    char *pasted = SDL_GetClipboardText();
    ow_ui_type(ui, g_strchomp(pasted));
    SDL_free(pasted);
}

// Letters and named keys come from here. Digits and signs come as text, since layouts put them on different keys.
static void handle_key(Window *window, SDL_Keysym key) {
    OwUi *ui = &window->preview.ui;
    bool has_control = key.mod & (KMOD_CTRL | KMOD_GUI);
    g_autofree char *name = g_strconcat(has_control ? "Ctrl+" : "", SDL_GetKeyName(key.sym), NULL);
    if (ui->field.owner) {
        edit_field(ui, key, has_control);
    } else if (ui->menu.is_open && key.sym == SDLK_ESCAPE) {
        ui->menu.is_open = false;
    } else if (!(key.mod & KMOD_ALT) && g_ascii_isalpha(*name)) {
        ow_preview_press(&window->preview, name);
    }
    if (ui->field.owner && ui->field.is_done) handle_input(window);
}

static void handle_text(OwPreview *preview, const char *text) {
    if (preview->ui.field.owner) {
        ow_ui_type(&preview->ui, text);
    } else if (!g_ascii_isalpha(*text)) {
        ow_preview_press(preview, text);
    }
}

// A drag from another program sends no motion, so the pointer is asked for.
static void handle_drop(Window *window, char *path) {
    int x, y, left, top;
    SDL_GetGlobalMouseState(&x, &y);
    SDL_GetWindowPosition(window->display.window, &left, &top);
    move_pointer(window, x - left, y - top);
    handle_input(window);
    ow_preview_drop(&window->preview, path);
    SDL_free(path);
}

static void handle_wheel(Window *window, double turn) {
    double whole;
    window->wheel_rest = modf(window->wheel_rest + turn, &whole);
    window->preview.ui.wheel += whole;
}

static void handle_event(Window *window, const SDL_Event *event) {
    OwUi *ui = &window->preview.ui;
    switch (event->type) {
    case SDL_QUIT: window->preview.is_closing = true; break;
    case SDL_MOUSEMOTION: move_pointer(window, event->motion.x, event->motion.y); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: handle_button(window, &event->button); break;
    case SDL_MOUSEWHEEL: handle_wheel(window, event->wheel.preciseY); break;
    case SDL_KEYDOWN: handle_key(window, event->key.keysym); break;
    case SDL_TEXTINPUT: handle_text(&window->preview, event->text.text); break;
    case SDL_DROPFILE: handle_drop(window, event->drop.file); break;
    case SDL_DROPTEXT: SDL_free(event->drop.file); break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !ui->is_down) ui->pointer = (OwPoint){-1, -1};
        window->needs_surface |= event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED ||
                                 event->window.event == SDL_WINDOWEVENT_DISPLAY_CHANGED;
        break;
    default: return;
    }
    window->changes = OW_REDRAW_ALL;
}

static bool is_running(const Window *window) {
    return ow_preview_is_moving(&window->preview) &&
           !(SDL_GetWindowFlags(window->display.window) & SDL_WINDOW_MINIMIZED);
}

// In milliseconds; -1 is for ever.
static int time_to_wait(const Window *window) {
    const OwPreview *preview = &window->preview;
    if (window->changes) return 0;
    if (is_running(window)) return (int)MAX((window->next_tick - g_get_monotonic_time() + 999) / 1000, 0);
    bool awaits_timer = preview->notice || (preview->error && !preview->shows_error) ||
                        (preview->building_since && !preview->shows_building);
    return awaits_timer ? PATIENCE : -1;
}

// Time moves on once for each refresh of the display, whatever the graph's own rate.
static void tick(Window *window) {
    gint64 now = g_get_monotonic_time(), interval = window->display.refresh_interval;
    if (!is_running(window)) window->last_tick = 0;
    if (!is_running(window) || now < window->next_tick) return;
    if (window->last_tick) ow_preview_advance(&window->preview, (double)(now - window->last_tick) / G_USEC_PER_SEC);
    if (!is_running(window)) window->changes = OW_REDRAW_ALL;
    window->last_tick = now;
    window->next_tick = MAX(window->next_tick + interval, now + interval / 4);
}

static void listen_to_workers(Window *window) {
    OwPreview *preview = &window->preview;
    const OwFrame *shown = ow_shared_hold(preview->frame);
    if (ow_preview_listen(preview)) window->changes = OW_REDRAW_ALL;
    if (ow_sketcher_take_news(preview->sketcher)) window->changes |= OW_REDRAW_SKETCHES;
    if (preview->frame != shown) window->changes |= OW_REDRAW_PICTURE;
    window->counted_frames += preview->frame != shown;
    ow_shared_release(shown);
    gint64 counted = g_get_monotonic_time() - window->counted_since;
    if (counted < RATE_WINDOW) return;
    if (counted < 4 * RATE_WINDOW)
        preview->frames_per_second = (double)window->counted_frames * G_USEC_PER_SEC / (double)counted;
    window->counted_since += counted;
    window->counted_frames = 0;
}

static OwCue cue_of(const OwPreview *preview) {
    return (OwCue){preview->request, preview->transport.time, preview->shows_passes};
}

static void set_title(Window *window) {
    g_autofree char *name = g_filename_display_basename(window->preview.path);
    g_autofree char *title = g_strdup_printf("%s%s - orbweave", name, window->preview.shows_error ? " (error)" : "");
    if (!g_str_equal(title, SDL_GetWindowTitle(window->display.window)))
        SDL_SetWindowTitle(window->display.window, title);
}

static void paint(Window *window) {
    OwPreview *preview = &window->preview;
    OwRect drawn[OW_MOST_PANELS];
    int count = ow_draw_screen(preview, window->changes, drawn);
    ow_display_present(&window->display, &preview->ui, drawn, count);
    window->changes = 0;
    set_title(window);
    ow_studio_cue(preview->studio, cue_of(preview));
    preview->order.summary = preview->summary;
    preview->order.request = preview->request;
    preview->order.time = preview->transport.time;
    if (preview->summary) ow_sketcher_order(preview->sketcher, &preview->order);
}

static bool run_loop(Window *window, GError **error) {
    OwPreview *preview = &window->preview;
    while (!preview->is_closing) {
        SDL_Event event;
        for (int has_event = SDL_WaitEventTimeout(&event, time_to_wait(window)); has_event;
             has_event = SDL_PollEvent(&event))
            handle_event(window, &event);
        if (window->needs_surface && !ow_display_prepare(&window->display, &preview->ui, error)) return false;
        window->needs_surface = false;
        tick(window);
        listen_to_workers(window);
        ow_studio_cue(preview->studio, cue_of(preview));
        if (window->changes) paint(window);
    }
    return true;
}

// A broken graph still opens, but a --set or --node that does not suit a good one is refused.
static bool check_options(const OwEffectOptions *options, GError **error) {
    if (!g_file_test(options->path, G_FILE_TEST_IS_REGULAR)) {
        g_autoptr(OwEffect) missing = ow_effect_load(options);
        return ow_fail_effect(missing, error);
    }
    if (!*options->settings && !options->node) return true;
    g_autoptr(OwEffect) asked = ow_effect_load(options);
    if (!ow_effect_errors(asked)) return true;
    g_autoptr(OwEffect) plain = ow_effect_load(&(OwEffectOptions){.path = options->path});
    return ow_effect_errors(plain) || ow_fail_effect(asked, error);
}

static bool run_window(Window *window, const OwDeviceOptions *device, bool is_verbose, GError **error) {
    OwPreview *preview = &window->preview;
    preview->studio = ow_studio_new(cue_of(preview), device, is_verbose, ow_display_wake);
    preview->sketcher = ow_sketcher_new(preview->studio, device, ow_display_wake);
    bool ok = ow_display_prepare(&window->display, &preview->ui, error) && run_loop(window, error);
    SDL_HideWindow(window->display.window); // a compile cannot be cut short
    ow_sketcher_free(preview->sketcher);
    ow_studio_free(preview->studio);
    return ok;
}

bool ow_preview_open(const OwArguments *arguments, GError **error) {
    Window window = {.changes = OW_REDRAW_ALL};
    OwEffectOptions options;
    OwDeviceOptions device = {0};
    int width = 0, height = 0;
    double time = 0;
    if (!ow_graph_options_read(arguments, &options, error) || !ow_stage_read(&device.stage, error) ||
        !ow_time_read(arguments, &time, error) || !ow_option_size(arguments, "window", &width, &height, error) ||
        !ow_option_number(arguments, "scale", 0.5, 8, &window.display.chosen_scale, error) ||
        !check_options(&options, error))
        return false;
    // It never loads, and only lets all the window's effects share the files that they decode.
    g_autoptr(OwEffect) family = ow_effect_load(&(OwEffectOptions){.text = ""});
    options.share = family;
    options.editable = options.loose_settings = true;
    options.fold_params = false;
    ow_preview_start(&window.preview, &options);
    window.preview.transport.time = time;
    window.preview.transport.is_playing = !ow_flag(arguments, "time");
    bool ok = ow_display_open(&window.display, width, height, error) &&
              run_window(&window, &device, ow_flag(arguments, "verbose"), error);
    ow_display_close(&window.display, &window.preview.ui);
    ow_preview_clear(&window.preview);
    return ok;
}
