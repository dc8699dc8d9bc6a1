// Controls in immediate mode, drawn with Cairo: one call draws a control and tells what the user did to it.
// Lengths are in points, which `scale` turns into pixels. Colours are 0xRRGGBBAA.
#pragma once

#include <cairo.h>
#include <glib.h>
#include <stdbool.h>

#define OW_INK_DESK 0x131419ffu
#define OW_INK_PANEL 0x1e2027ffu
#define OW_INK_EDGE 0x0c0d10ffu
#define OW_INK_FIELD 0x2b2e39ffu
#define OW_INK_HOVER 0x383c4affu
#define OW_INK_TEXT 0xe2e4ebffu
#define OW_INK_DIM 0x959bacffu
#define OW_INK_ACCENT 0x7aa7ffffu
#define OW_INK_CHOSEN 0x36508affu
#define OW_INK_ERROR 0xff7b72ffu

typedef struct {
    double x, y, width, height;
} OwRect;

typedef enum { OW_LEFT, OW_RIGHT, OW_TOP, OW_BOTTOM } OwSide;

// A text's style is a sum of these.
enum { OW_TEXT_CENTER = 1, OW_TEXT_RIGHT = 2, OW_TEXT_BOLD = 4, OW_TEXT_MONO = 8, OW_TEXT_SMALL = 16 };

typedef struct {
    double x, y;
} OwPoint;

typedef struct {
    cairo_t *cairo;
    double scale;
    OwRect window;

    // What happened since the last pass.
    OwPoint pointer, motion;
    OwPoint press; // a control is held while the press that started the drag lies in it
    bool is_down, was_pressed, was_clicked, has_dragged;
    double wheel;

    OwRect clip;
    char *tip; // for the control under the pointer

    struct {
        char *owner; // NULL when it is closed
        GStrv items;
        OwRect anchor;
        int current, chosen, first;
        bool is_open;
    } menu;
    struct {
        char *owner; // NULL when nothing is being typed
        GString *text;
        bool is_selected, is_done;
    } field;
} OwUi;

// ui_draw.c

// Takes a strip off one side of `rect`, and returns it.
OwRect ow_rect_cut(OwRect *rect, OwSide side, double size);
OwRect ow_rect_inset(OwRect rect, double x, double y);
bool ow_rect_holds(OwRect rect, OwPoint point);
bool ow_rects_meet(OwRect a, OwRect b);
// On whole pixels.
OwRect ow_ui_snap(const OwUi *ui, OwRect rect);
// Drawing and the pointer are kept within `rect` until the next call.
void ow_ui_clip(OwUi *ui, OwRect rect);
void ow_ui_ink(OwUi *ui, guint32 color);
guint32 ow_ink_of(const double rgba[4]);
// One of a round of colours that are easy to tell apart.
guint32 ow_ink_series(int index);
void ow_ui_shape(OwUi *ui, OwRect rect, double radius);
void ow_ui_fill(OwUi *ui, OwRect rect, double radius, guint32 color);
void ow_ui_outline(OwUi *ui, OwRect rect, double radius, guint32 color);
void ow_ui_checker(OwUi *ui, OwRect rect, double radius);
// A box that floats above the rest.
void ow_ui_card(OwUi *ui, OwRect rect);
// Fills a panel, clips to it, and draws a line along one side.
void ow_ui_panel(OwUi *ui, OwRect rect, OwSide edge);
double ow_ui_measure(OwUi *ui, int style, const char *text);
// One line, centred in height and shortened to fit.
void ow_ui_text(OwUi *ui, OwRect rect, int style, guint32 color, const char *format, ...) G_GNUC_PRINTF(5, 6);

// ui_controls.c

void ow_ui_clear(OwUi *ui);
bool ow_ui_hovers(const OwUi *ui, OwRect rect);
bool ow_ui_holds(const OwUi *ui, OwRect rect);
// Whether a press has just landed in `rect`. Nothing else then sees it.
bool ow_ui_take_press(OwUi *ui, OwRect rect);
void ow_ui_tip(OwUi *ui, OwRect rect, const char *tip);
bool ow_ui_button(OwUi *ui, OwRect rect, const char *label, bool is_on, const char *tip);
bool ow_ui_switch(OwUi *ui, OwRect rect, bool is_on);
// How far along `rect` the pointer is: 0 at its left, 1 at its right, and beyond them outside.
double ow_ui_along(const OwUi *ui, OwRect rect);
// Draws a slider at `along`, and returns whether it is held.
bool ow_ui_slider(OwUi *ui, OwRect rect, double along);
// Turns the wheel into `*offset`, and draws the bar, for content of this height.
void ow_ui_scroll(OwUi *ui, OwRect rect, double height, double *offset);
// `id` tells these two from others of their kind. A choice gives the item just chosen, or -1.
int ow_ui_choice(OwUi *ui, OwRect rect, const char *id, const char *const *items, int count, int current);
// A field gives the text just entered, which the caller frees, or NULL.
char *ow_ui_field(OwUi *ui, OwRect rect, const char *id, int style, const char *text);
// Typing into the field that is open. NULL deletes backwards.
void ow_ui_type(OwUi *ui, const char *text);
// Ends a pass: draws the open menu, and forgets the pass's input.
void ow_ui_finish(OwUi *ui);
