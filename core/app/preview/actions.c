// Everything that a key or a button does. The list of keys in the window is made from this table.
#include "app/preview/preview.h"

#include <stddef.h>

enum { SLOWEST = -4, FASTEST = 3 };

static void toggle(OwPreview *preview, int offset) {
    bool *flag = (bool *)((char *)preview + offset);
    *flag = !*flag;
}

static void play(OwPreview *preview, G_GNUC_UNUSED int unused) {
    ow_preview_toggle_play(preview);
}

static void rewind_time(OwPreview *preview, G_GNUC_UNUSED int unused) {
    preview->transport.time = 0;
}

static void change_speed(OwPreview *preview, int steps) {
    preview->transport.speed = CLAMP(preview->transport.speed + steps, SLOWEST, FASTEST);
}

static void change_group(OwPreview *preview, int steps) {
    const OwSummary *summary = preview->summary;
    if (!summary || summary->groups.count < 2) return;
    int current = summary->group; // a quick second press comes before the first has loaded
    OW_EACH (i, summary->groups)
        if (!g_strcmp0(summary->groups.items[i], preview->group)) current = i;
    ow_preview_show_group(preview, (current + steps + summary->groups.count) % summary->groups.count);
}

static void fit(OwPreview *preview, G_GNUC_UNUSED int unused) {
    preview->view.camera.is_placed = preview->graph_camera.is_placed = false;
}

static void zoom(OwPreview *preview, int steps) {
    if (!steps) preview->view.camera.zoom = 1;
    ow_view_zoom(&preview->view, steps);
}

static void show_channel(OwPreview *preview, int channel) {
    preview->view.channel = (int)preview->view.channel == channel ? OW_CHANNEL_ALL : (OwChannel)channel;
}

static void change_backdrop(OwPreview *preview, G_GNUC_UNUSED int unused) {
    preview->view.backdrop = (preview->view.backdrop + 1) % OW_BACKDROP_COUNT;
}

static void go_back(OwPreview *preview, G_GNUC_UNUSED int unused) {
    if (!preview->shows_keys) ow_preview_show_node(preview, NULL);
    preview->shows_keys = false;
}

static void write_values(OwPreview *preview, G_GNUC_UNUSED int unused) {
    ow_preview_write_values(preview);
}

static void reset_values(OwPreview *preview, G_GNUC_UNUSED int unused) {
    ow_preview_reset(preview, NULL);
}

static void save_frame(OwPreview *preview, G_GNUC_UNUSED int unused) {
    ow_preview_save_frame(preview);
}

#define TOGGLE(member) toggle, offsetof(OwPreview, member)

const OwAction OW_ACTIONS[] = {
    {"Space", "Space", "Play or pause", play, 0},
    {"Left", "←", "Step a frame back", ow_preview_step, -1},
    {"Right", "→", "Step a frame on", ow_preview_step, 1},
    {"Home", "Home", "Go to the start", rewind_time, 0},
    {"[", "[", "Play slower", change_speed, -1},
    {"]", "]", "Play faster", change_speed, 1},
    {"L", "L", "Loop, or stop at the end", TOGGLE(transport.loops)},
    {"Up", "↑", "Show a sweep's previous clip", change_group, -1},
    {"Down", "↓", "Show a sweep's next clip", change_group, 1},
    {"W Ctrl+S", "W", "Write the params into the graph file", write_values, 0},
    {"Ctrl+R", "Ctrl+R", "Reset all params", reset_values, 0},
    {"S", "S", "Save this frame as a PNG", save_frame, 0},
    {"Escape", "Esc", "Go back to the output", go_back, 0},
    {"? H F1", "?", "List the keys", TOGGLE(shows_keys)},
    {"Ctrl+Q", "Ctrl+Q", "Quit", TOGGLE(is_closing)},
    {"F", "F", "Fit to the window", fit, 0},
    {"1", "1", "One pixel for each pixel", zoom, 0},
    {"+ =", "+", "Zoom in", zoom, 1},
    {"-", "-", "Zoom out", zoom, -1},
    {"R", "R", "Red alone", show_channel, OW_CHANNEL_RED},
    {"G", "G", "Green alone", show_channel, OW_CHANNEL_GREEN},
    {"B", "B", "Blue alone", show_channel, OW_CHANNEL_BLUE},
    {"A", "A", "Alpha alone", show_channel, OW_CHANNEL_ALPHA},
    {"K", "K", "Checker, black or white backdrop", change_backdrop, 0},
    {"T", "T", "Repeat the picture as tiles", TOGGLE(view.is_tiled)},
    {"N", "N", "Show the nodes", TOGGLE(shows_graph)},
    {"C", "C", "Show the animated inputs' curves", TOGGLE(shows_curves)},
    {"P", "P", "Show the time of each pass", TOGGLE(shows_passes)},
    {"V", "V", "Show the params", TOGGLE(shows_params)},
    {0},
};

static const OwAction *find_action(const char *key) {
    for (const OwAction *action = OW_ACTIONS; action->keys; action++) {
        g_auto(GStrv) keys = g_strsplit(action->keys, " ", 0);
        if (g_strv_contains((const char *const *)keys, key)) return action;
    }
    return NULL;
}

void ow_preview_press(OwPreview *preview, const char *key) {
    const OwAction *action = find_action(key);
    if (action) action->run(preview, action->argument);
}

void ow_preview_button(OwPreview *preview, OwRect rect, const char *label, const char *key, bool is_on) {
    const OwAction *action = ow_ui_hovers(&preview->ui, rect) ? find_action(key) : NULL;
    g_autofree char *tip = action ? g_strdup_printf("%s  (%s)", action->doc, action->label) : NULL;
    if (ow_ui_button(&preview->ui, rect, label, is_on, tip)) ow_preview_press(preview, key);
}
