#include "app/preview/ui.h"

#include <math.h>

enum { RADIUS = 4, MENU_ROW = 22, WHEEL_STEP = 48 };

static const OwPoint NOWHERE = {-1, -1};

static void close_menu(OwUi *ui) {
    g_clear_pointer(&ui->menu.owner, g_free);
    g_clear_pointer(&ui->menu.items, g_strfreev);
    ui->menu.is_open = false;
}

void ow_ui_clear(OwUi *ui) {
    close_menu(ui);
    g_free(ui->tip);
    g_free(ui->field.owner);
    if (ui->field.text) g_string_free(ui->field.text, TRUE);
}

static bool reaches(const OwUi *ui, OwRect rect, OwPoint point) {
    return !ui->menu.is_open && ow_rect_holds(rect, point) && ow_rect_holds(ui->clip, point);
}

bool ow_ui_hovers(const OwUi *ui, OwRect rect) {
    return reaches(ui, rect, ui->is_down ? ui->press : ui->pointer);
}

bool ow_ui_holds(const OwUi *ui, OwRect rect) {
    return ui->is_down && reaches(ui, rect, ui->press);
}

bool ow_ui_take_press(OwUi *ui, OwRect rect) {
    if (!ui->was_pressed || !ow_ui_holds(ui, rect)) return false;
    ui->press = NOWHERE;
    return true;
}

void ow_ui_tip(OwUi *ui, OwRect rect, const char *tip) {
    if (!tip || !*tip || !ow_ui_hovers(ui, rect)) return;
    g_free(ui->tip);
    ui->tip = g_strdup(tip);
}

bool ow_ui_button(OwUi *ui, OwRect rect, const char *label, bool is_on, const char *tip) {
    bool is_lit = is_on || ow_ui_hovers(ui, rect);
    if (is_lit) ow_ui_fill(ui, rect, RADIUS, is_on ? OW_INK_CHOSEN : OW_INK_HOVER);
    ow_ui_text(ui, rect, OW_TEXT_CENTER, is_lit ? OW_INK_TEXT : 0xb9bdcaff, "%s", label);
    ow_ui_tip(ui, rect, tip);
    return ow_ui_take_press(ui, rect);
}

bool ow_ui_switch(OwUi *ui, OwRect rect, bool is_on) {
    OwRect track = {rect.x + rect.width - 32, rect.y + rect.height / 2 - 9, 32, 18};
    ow_ui_fill(ui, track, 9, is_on ? OW_INK_ACCENT : OW_INK_HOVER);
    ow_ui_fill(ui, (OwRect){track.x + (is_on ? 16 : 2), track.y + 2, 14, 14}, 7, is_on ? 0xffffffff : OW_INK_DIM);
    return ow_ui_take_press(ui, rect);
}

double ow_ui_along(const OwUi *ui, OwRect rect) {
    return (ui->pointer.x - rect.x) / fmax(rect.width - 1, 1);
}

bool ow_ui_slider(OwUi *ui, OwRect rect, double along) {
    OwRect track = ow_rect_inset(rect, 0, rect.height / 2 - 2), grip = ow_rect_inset(rect, -6, 0);
    ow_ui_fill(ui, track, 2, OW_INK_HOVER);
    track.width *= CLAMP(along, 0, 1);
    ow_ui_fill(ui, track, 2, OW_INK_ACCENT);
    ow_ui_fill(ui, (OwRect){track.x + track.width - 6, track.y - 4, 12, 12}, 6,
               ow_ui_hovers(ui, grip) ? 0xffffffff : 0xcdd2e0ff);
    return ow_ui_holds(ui, grip);
}

void ow_ui_scroll(OwUi *ui, OwRect rect, double height, double *offset) {
    OwRect gutter = {rect.x + rect.width - 7, rect.y, 7, rect.height};
    if (!ui->is_down && ow_ui_hovers(ui, rect)) *offset -= round(ui->wheel * WHEEL_STEP);
    if (ow_ui_holds(ui, gutter)) *offset += round(ui->motion.y * height / rect.height);
    *offset = CLAMP(*offset, 0, fmax(height - rect.height, 0));
    if (height <= rect.height) return;
    OwRect thumb = {gutter.x + 1, rect.y + rect.height * *offset / height, 4, rect.height * rect.height / height};
    ow_ui_fill(ui, thumb, 2, ow_ui_hovers(ui, gutter) ? OW_INK_DIM : 0x4a4f60ff);
}

int ow_ui_choice(OwUi *ui, OwRect rect, const char *id, const char *const *items, int count, int current) {
    ow_ui_fill(ui, rect, RADIUS, ow_ui_hovers(ui, rect) ? OW_INK_HOVER : OW_INK_FIELD);
    OwRect inside = ow_rect_inset(rect, 8, 0);
    ow_ui_text(ui, ow_rect_cut(&inside, OW_RIGHT, 12), OW_TEXT_RIGHT, OW_INK_DIM, "▾");
    if (current >= 0 && current < count) ow_ui_text(ui, inside, 0, OW_INK_TEXT, "%s", items[current]);
    if (ow_ui_take_press(ui, rect)) {
        close_menu(ui);
        ui->menu.owner = g_strdup(id);
        ui->menu.items = g_new0(char *, count + 1);
        for (int i = 0; i < count; i++) ui->menu.items[i] = g_strdup(items[i]);
        ui->menu.anchor = rect;
        ui->menu.current = current;
        ui->menu.first = current - 5;
        ui->menu.chosen = -1;
        ui->menu.is_open = true;
        ui->was_pressed = false;
    }
    if (ui->menu.is_open || g_strcmp0(ui->menu.owner, id) != 0) return -1;
    close_menu(ui);
    return ui->menu.chosen < count ? ui->menu.chosen : -1;
}

// Below its button, or above it where there is more room.
static OwRect place_menu(OwUi *ui, int count, int *rows) {
    OwRect anchor = ui->menu.anchor, box = {.width = anchor.width};
    for (int i = 0; i < count; i++) box.width = fmax(box.width, ow_ui_measure(ui, 0, ui->menu.items[i]) + 28);
    double below = ui->window.height - anchor.y - anchor.height;
    bool goes_up = below < count * MENU_ROW + 16 && anchor.y > below;
    *rows = CLAMP((int)((goes_up ? anchor.y : below) - 16) / MENU_ROW, 1, count);
    box.width = fmin(box.width, ui->window.width - 8);
    box.height = *rows * MENU_ROW + 8;
    box.x = fmin(anchor.x, ui->window.width - box.width - 4);
    box.y = goes_up ? anchor.y - box.height - 2 : anchor.y + anchor.height + 2;
    return box;
}

static void draw_menu(OwUi *ui) {
    int count = (int)g_strv_length(ui->menu.items), rows;
    ow_ui_clip(ui, ui->window);
    OwRect box = place_menu(ui, count, &rows), list = ow_rect_inset(box, 4, 4);
    ow_ui_card(ui, box);
    ui->menu.is_open = false; // lets the pointer reach it
    double offset = ui->menu.first * MENU_ROW;
    ow_ui_scroll(ui, list, count * MENU_ROW, &offset);
    ui->menu.first = (int)lround(offset / MENU_ROW);
    if (rows < count) list.width -= 8;
    for (int i = ui->menu.first; i < MIN(ui->menu.first + rows, count); i++) {
        OwRect row = ow_rect_cut(&list, OW_TOP, MENU_ROW);
        if (ow_ui_hovers(ui, row)) ow_ui_fill(ui, row, RADIUS, OW_INK_HOVER);
        ow_ui_text(ui, ow_rect_inset(row, 6, 0), 0, i == ui->menu.current ? OW_INK_ACCENT : OW_INK_TEXT, "%s",
                   ui->menu.items[i]);
        if (ow_ui_take_press(ui, row)) ui->menu.chosen = i;
    }
    ui->menu.is_open = !ui->was_pressed || ow_rect_holds(box, ui->press);
    if (!ui->menu.is_open) ui->press = NOWHERE;
}

// Shows the end of the text, where the caret is.
static void draw_typing(OwUi *ui, OwRect rect, int style) {
    OwRect inside = ow_rect_inset(rect, 7, 0);
    const char *tail = ui->field.text->str;
    style &= OW_TEXT_MONO;
    while (*tail && ow_ui_measure(ui, style, tail) > inside.width) tail = g_utf8_next_char(tail);
    double width = ow_ui_measure(ui, style, tail);
    ow_ui_fill(ui, rect, RADIUS, OW_INK_DESK);
    ow_ui_outline(ui, rect, RADIUS, OW_INK_ACCENT);
    if (ui->field.is_selected) ow_ui_fill(ui, (OwRect){inside.x, rect.y + 3, width, rect.height - 6}, 0, OW_INK_CHOSEN);
    ow_ui_text(ui, inside, style, OW_INK_TEXT, "%s", tail);
    ow_ui_fill(ui, (OwRect){inside.x + width, rect.y + 4, 1, rect.height - 8}, 0, OW_INK_TEXT);
}

char *ow_ui_field(OwUi *ui, OwRect rect, const char *id, int style, const char *text) {
    if (!g_strcmp0(ui->field.owner, id)) {
        draw_typing(ui, rect, style);
        if (ow_ui_take_press(ui, rect)) ui->field.is_selected = ui->field.is_done = false;
        if (!ui->field.is_done) return NULL;
        g_clear_pointer(&ui->field.owner, g_free);
        return g_str_equal(ui->field.text->str, text) ? NULL : g_strdup(ui->field.text->str);
    }
    ow_ui_fill(ui, rect, RADIUS, ow_ui_hovers(ui, rect) ? OW_INK_HOVER : OW_INK_FIELD);
    ow_ui_text(ui, ow_rect_inset(rect, 7, 0), style, OW_INK_TEXT, "%s", text);
    // The press that ends one field's typing starts another's in the next pass, so it is not asked to be fresh.
    if (!ui->field.owner && ow_ui_holds(ui, rect)) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        ui->press = NOWHERE;
        ui->field.owner = g_strdup(id);
        ui->field.text = ui->field.text ? g_string_assign(ui->field.text, valid) : g_string_new(valid);
        ui->field.is_selected = true;
        ui->field.is_done = false;
    }
    return NULL;
}

void ow_ui_type(OwUi *ui, const char *text) {
    GString *typed = ui->field.text;
    if (ui->field.is_selected) g_string_truncate(typed, 0);
    ui->field.is_selected = false;
    if (text && g_utf8_validate(text, -1, NULL)) g_string_append(typed, text);
    if (!text && typed->len) g_string_truncate(typed, (gsize)(g_utf8_prev_char(typed->str + typed->len) - typed->str));
}

void ow_ui_finish(OwUi *ui) {
    if (ui->menu.is_open) draw_menu(ui);
    if (ui->field.is_done) g_clear_pointer(&ui->field.owner, g_free); // its control is gone
    ui->was_pressed = ui->was_clicked = false;
    ui->motion = (OwPoint){0};
    ui->wheel = 0;
}
