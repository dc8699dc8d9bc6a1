// The state of the window, which only its own thread touches, and the parts that draw and change it.
#pragma once

#include "app/preview/sketcher.h"
#include "app/preview/ui.h"

// A param that the user has set.
typedef struct {
    char *text; // as for --set
    double numbers[4];
    int count; // 0 when only the text is known
} OwOverride;

typedef enum { OW_CHANNEL_RED, OW_CHANNEL_GREEN, OW_CHANNEL_BLUE, OW_CHANNEL_ALPHA, OW_CHANNEL_ALL } OwChannel;
typedef enum { OW_BACKDROP_CHECKER, OW_BACKDROP_BLACK, OW_BACKDROP_WHITE, OW_BACKDROP_COUNT } OwBackdrop;

// Where a plane lies in its panel.
typedef struct {
    bool is_placed; // by the user; otherwise it is fitted
    double zoom;
    OwPoint center; // the point of the plane in the middle of the panel
} OwCamera;

typedef struct {
    OwCamera camera; // in picture pixels, and screen pixels for each
    OwChannel channel;
    OwBackdrop backdrop;
    bool is_tiled;
    bool has_probe; // the pixel under the pointer
    int probe_x, probe_y;
    guint8 probe[4];
} OwView;

typedef struct {
    double time;
    bool is_playing, loops;
    int speed; // as a power of two
} OwTransport;

typedef struct {
    OwUi ui;
    OwStudio *studio;
    OwSketcher *sketcher;

    // What is asked for.
    OwEffectOptions options; // but for the path, node and settings
    char *path, *node, *group;
    GHashTable *overrides; // name -> OwOverride
    const OwRequest *request;
    OwTransport transport;
    OwSketchOrder order;

    // What has come back.
    const OwFrame *frame;
    const OwSummary *summary; // the frame's; NULL before the first
    char *error;
    gint64 error_since, building_since; // 0 when there is none
    bool shows_error, shows_building;
    double frames_per_second, frame_milliseconds;

    OwView view;
    OwCamera graph_camera;
    OwPoint *node_places; // for the summary's nodes; NULL until they are laid out
    bool shows_params, shows_graph, shows_curves, shows_passes, shows_keys, is_closing;
    double graph_share; // of the height that it shares with the picture
    double params_scroll, params_height, curves_scroll, curves_height;
    char *picked_color;       // the param whose picker is open
    double hue, saturation;   // of that, kept through grey and black
    char *hovered_file_param; // where a dropped file goes
    char *notice;
    gint64 notice_until;
} OwPreview;

// state.c

void ow_preview_start(OwPreview *preview, const OwEffectOptions *options);
void ow_preview_clear(OwPreview *preview);
void ow_preview_open_graph(OwPreview *preview, const char *path);
// NULL is the default output.
void ow_preview_show_node(OwPreview *preview, const char *node);
void ow_preview_show_group(OwPreview *preview, int index);
// The param with the value that the user gave it last.
OwParam ow_preview_value(const OwPreview *preview, const OwControl *control);
void ow_preview_set_numbers(OwPreview *preview, const OwControl *control, const double *numbers);
void ow_preview_set_text(OwPreview *preview, const OwControl *control, const char *text);
// NULL resets them all.
void ow_preview_reset(OwPreview *preview, const OwControl *control);
// Shows a message for a few seconds.
void ow_preview_notify(OwPreview *preview, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Takes the studio's news. True when more than the picture has changed.
bool ow_preview_listen(OwPreview *preview);

// files.c

void ow_preview_write_values(OwPreview *preview);
void ow_preview_save_frame(OwPreview *preview);
void ow_preview_drop(OwPreview *preview, const char *path);

// actions.c

typedef struct {
    const char *keys;  // as SDL names them or as they are typed, with spaces between
    const char *label; // of the keys, for people
    const char *doc;
    void (*run)(OwPreview *preview, int argument);
    int argument;
} OwAction;

// Ends with an entry of zeros.
extern const OwAction OW_ACTIONS[];
// Runs the action of a key, if it has one.
void ow_preview_press(OwPreview *preview, const char *key);
// A button that does what `key` does.
void ow_preview_button(OwPreview *preview, OwRect rect, const char *label, const char *key, bool is_on);

// timeline.c

// Whether time is passing, and makes a difference.
bool ow_preview_is_moving(const OwPreview *preview);
void ow_preview_advance(OwPreview *preview, double seconds);
void ow_preview_step(OwPreview *preview, int frames);
void ow_preview_toggle_play(OwPreview *preview);
int ow_preview_frame_number(const OwPreview *preview, double time);
void ow_draw_timeline(OwPreview *preview, OwRect rect);
// What the curves would like; 0 when they are hidden.
double ow_curves_height(const OwPreview *preview);
void ow_draw_curves(OwPreview *preview, OwRect rect);

// viewer.c

// In whole steps while magnifying, so that all pixels are as large.
void ow_view_zoom(OwView *view, int steps);
void ow_draw_picture(OwPreview *preview, OwRect rect);

// graph_layout.c: for each node its column, counted leftwards from 0, and its row. The caller frees it with g_free.
OwPoint *ow_graph_lay_out(const OwDiagram *diagram);
// graph_view.c
void ow_draw_graph(OwPreview *preview, OwRect rect);
// params_panel.c
void ow_draw_params(OwPreview *preview, OwRect rect);
// color_picker.c: true when it has changed `rgba`.
bool ow_draw_color_picker(OwPreview *preview, OwRect rect, double rgba[4]);
// overlays.c
void ow_draw_picture_overlays(OwPreview *preview, OwRect rect);
void ow_draw_keys(OwPreview *preview);

// screen.c

// What has changed since the last pass.
enum { OW_REDRAW_PICTURE = 1, OW_REDRAW_SKETCHES = 2, OW_REDRAW_ALL = 7, OW_MOST_PANELS = 8 };

// One pass over the panels that are affected. Returns how many rectangles it drew.
int ow_draw_screen(OwPreview *preview, int changes, OwRect drawn[OW_MOST_PANELS]);
