#include "app/preview/ui.h"

#include <math.h>
#include <string.h>

enum { LONGEST_LINE = 1024 }; // in bytes; more than any window shows

OwRect ow_rect_cut(OwRect *rect, OwSide side, double size) {
    OwRect strip = *rect;
    if (side == OW_LEFT || side == OW_RIGHT) {
        strip.width = CLAMP(size, 0, rect->width);
        rect->width -= strip.width;
        *(side == OW_LEFT ? &rect->x : &strip.x) += side == OW_LEFT ? strip.width : rect->width;
    } else {
        strip.height = CLAMP(size, 0, rect->height);
        rect->height -= strip.height;
        *(side == OW_TOP ? &rect->y : &strip.y) += side == OW_TOP ? strip.height : rect->height;
    }
    return strip;
}

OwRect ow_rect_inset(OwRect rect, double x, double y) {
    return (OwRect){rect.x + x, rect.y + y, fmax(rect.width - 2 * x, 0), fmax(rect.height - 2 * y, 0)};
}

bool ow_rect_holds(OwRect rect, OwPoint point) {
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y && point.y < rect.y + rect.height;
}

bool ow_rects_meet(OwRect a, OwRect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

OwRect ow_ui_snap(const OwUi *ui, OwRect rect) {
    double left = round(rect.x * ui->scale), right = round((rect.x + rect.width) * ui->scale);
    double top = round(rect.y * ui->scale), bottom = round((rect.y + rect.height) * ui->scale);
    return (OwRect){left / ui->scale, top / ui->scale, (right - left) / ui->scale, (bottom - top) / ui->scale};
}

void ow_ui_clip(OwUi *ui, OwRect rect) {
    ui->clip = rect;
    cairo_reset_clip(ui->cairo);
    ow_ui_shape(ui, rect, 0);
    cairo_clip(ui->cairo);
}

void ow_ui_ink(OwUi *ui, guint32 color) {
    cairo_set_source_rgba(ui->cairo, (color >> 24) / 255.0, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
                          (color & 255) / 255.0);
}

guint32 ow_ink_of(const double rgba[4]) {
    guint32 ink = 0;
    for (int i = 0; i < 4; i++) ink = ink << 8 | (guint32)lround(CLAMP(rgba[i], 0, 1) * 255);
    return ink;
}

guint32 ow_ink_series(int index) {
    static const guint32 INKS[] = {0x7aa7ffff, 0xffb454ff, 0x6fd6a0ff, 0xf28bc8ff,
                                   0x5fd4e8ff, 0xd8d86aff, 0xb69bffff, 0xff8f7aff};
    return INKS[index % G_N_ELEMENTS(INKS)];
}

void ow_ui_shape(OwUi *ui, OwRect rect, double radius) {
    rect = ow_ui_snap(ui, rect);
    radius = fmin(radius, fmin(rect.width, rect.height) / 2);
    cairo_new_path(ui->cairo);
    if (radius <= 0) cairo_rectangle(ui->cairo, rect.x, rect.y, rect.width, rect.height);
    for (int corner = 0; radius > 0 && corner < 4; corner++)
        cairo_arc(ui->cairo, rect.x + (corner % 3 ? radius : rect.width - radius),
                  rect.y + (corner > 1 ? radius : rect.height - radius), radius, corner * G_PI_2,
                  (corner + 1) * G_PI_2);
    cairo_close_path(ui->cairo);
}

void ow_ui_fill(OwUi *ui, OwRect rect, double radius, guint32 color) {
    ow_ui_shape(ui, rect, radius);
    ow_ui_ink(ui, color);
    cairo_fill(ui->cairo);
}

// The inner half of a stroke, so that the line lies on whole pixels.
void ow_ui_outline(OwUi *ui, OwRect rect, double radius, guint32 color) {
    cairo_save(ui->cairo);
    ow_ui_shape(ui, rect, radius);
    cairo_clip_preserve(ui->cairo);
    cairo_set_line_width(ui->cairo, 2);
    ow_ui_ink(ui, color);
    cairo_stroke(ui->cairo);
    cairo_restore(ui->cairo);
}

void ow_ui_checker(OwUi *ui, OwRect rect, double radius) {
    guint32 squares[] = {0xff3c3e46, 0xff2a2c33, 0xff2a2c33, 0xff3c3e46};
    cairo_surface_t *tile = cairo_image_surface_create_for_data((guint8 *)squares, CAIRO_FORMAT_RGB24, 2, 2, 8);
    cairo_save(ui->cairo);
    ow_ui_shape(ui, rect, radius);
    cairo_translate(ui->cairo, rect.x, rect.y);
    cairo_scale(ui->cairo, 6, 6);
    cairo_set_source_surface(ui->cairo, tile, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(ui->cairo), CAIRO_EXTEND_REPEAT);
    cairo_pattern_set_filter(cairo_get_source(ui->cairo), CAIRO_FILTER_NEAREST);
    cairo_fill(ui->cairo);
    cairo_restore(ui->cairo);
    cairo_surface_destroy(tile);
}

void ow_ui_card(OwUi *ui, OwRect rect) {
    ow_ui_fill(ui, (OwRect){rect.x - 2, rect.y - 1, rect.width + 4, rect.height + 5}, 9, 0x00000050);
    ow_ui_fill(ui, rect, 7, OW_INK_PANEL);
    ow_ui_outline(ui, rect, 7, OW_INK_HOVER);
}

void ow_ui_panel(OwUi *ui, OwRect rect, OwSide edge) {
    ow_ui_clip(ui, rect);
    ow_ui_fill(ui, rect, 0, OW_INK_PANEL);
    ow_ui_fill(ui, ow_rect_cut(&rect, edge, 1), 0, OW_INK_EDGE);
}

static double set_font(OwUi *ui, int style) {
    double size = style & OW_TEXT_SMALL ? 11 : 12;
    cairo_select_font_face(ui->cairo, style & OW_TEXT_MONO ? "DejaVu Sans Mono" : "DejaVu Sans",
                           CAIRO_FONT_SLANT_NORMAL,
                           style & OW_TEXT_BOLD ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(ui->cairo, size);
    return size;
}

// Cairo stops drawing for good at a byte or a character that it cannot take.
static GString *printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, LONGEST_LINE));
    GString *line = g_string_new("");
    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        g_string_append_unichar(line, g_unichar_isprint(g_utf8_get_char(c)) ? g_utf8_get_char(c) : ' ');
    return line;
}

static double width_of(OwUi *ui, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(ui->cairo, text, &extents);
    return extents.x_advance;
}

double ow_ui_measure(OwUi *ui, int style, const char *text) {
    set_font(ui, style);
    g_autoptr(GString) line = printable(text);
    return ceil(width_of(ui, line->str));
}

void ow_ui_text(OwUi *ui, OwRect rect, int style, guint32 color, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = printable(text);
    double size = set_font(ui, style), width = width_of(ui, line->str);
    long kept = g_utf8_strlen(line->str, -1);
    while (width > rect.width + 0.5) {
        kept = MIN(kept - 1, (long)((double)kept * rect.width / width));
        if (kept <= 0) return;
        g_string_append(g_string_truncate(line, (gsize)(g_utf8_offset_to_pointer(line->str, kept) - line->str)), "…");
        width = width_of(ui, line->str);
    }
    double share = style & OW_TEXT_CENTER ? 0.5 : style & OW_TEXT_RIGHT ? 1 : 0;
    ow_ui_ink(ui, color);
    cairo_move_to(ui->cairo, rect.x + (rect.width - width) * share, round(rect.y + rect.height / 2 + size * 0.35));
    cairo_show_text(ui->cairo, line->str);
    cairo_new_path(ui->cairo);
}
