// A square of saturation and value, with bars for hue and alpha.
#include "app/preview/preview.h"

#include <math.h>

static void hsv_to_rgb(double hue, double saturation, double value, double *rgb) {
    for (int i = 0; i < 3; i++) {
        double sector = fmod(5 - 2 * i + hue * 6, 6);
        rgb[i] = value * (1 - saturation * CLAMP(fmin(sector, 4 - sector), 0, 1));
    }
}

// Leaves the hue and saturation alone while they still give this colour, as any hue does for a grey.
static double follow_color(OwPreview *preview, const double *rgb) {
    double value = fmax(rgb[0], fmax(rgb[1], rgb[2])), chroma = value - fmin(rgb[0], fmin(rgb[1], rgb[2])), kept[3];
    hsv_to_rgb(preview->hue, preview->saturation, value, kept);
    if (fabs(kept[0] - rgb[0]) + fabs(kept[1] - rgb[1]) + fabs(kept[2] - rgb[2]) < 3.0 / 255 || value <= 0)
        return value;
    preview->saturation = chroma / value;
    int top = rgb[0] == value ? 0 : rgb[1] == value ? 1 : 2;
    if (chroma > 0) preview->hue = fmod(2 * top + 6 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma, 6) / 6;
    return value;
}

static void fill_gradient(OwUi *ui, OwRect rect, bool is_upright, double (*stops)[4], int count) {
    cairo_pattern_t *gradient = cairo_pattern_create_linear(rect.x, rect.y, rect.x + (is_upright ? 0 : rect.width),
                                                            rect.y + (is_upright ? rect.height : 0));
    for (int i = 0; i < count; i++)
        cairo_pattern_add_color_stop_rgba(gradient, i / (count - 1.0), stops[i][0], stops[i][1], stops[i][2],
                                          stops[i][3]);
    ow_ui_shape(ui, rect, 4);
    cairo_set_source(ui->cairo, gradient);
    cairo_fill(ui->cairo);
    cairo_pattern_destroy(gradient);
}

static void draw_marker(OwUi *ui, OwRect rect, double across, double down) {
    OwRect ring = {rect.x + rect.width * CLAMP(across, 0, 1) - 6, rect.y + rect.height * CLAMP(down, 0, 1) - 6, 12, 12};
    ow_ui_outline(ui, ow_rect_inset(ring, -1, -1), 7, 0x000000c0);
    ow_ui_outline(ui, ring, 6, 0xffffffff);
}

bool ow_draw_color_picker(OwPreview *preview, OwRect rect, double rgba[4]) {
    OwUi *ui = &preview->ui;
    OwRect alphas = ow_rect_inset(ow_rect_cut(&rect, OW_BOTTOM, 20), 0, 4);
    OwRect hues = ow_rect_inset(ow_rect_cut(&rect, OW_BOTTOM, 20), 0, 4), square = ow_rect_inset(rect, 0, 4);
    double value = follow_color(preview, rgba), along = CLAMP(ow_ui_along(ui, square), 0, 1);
    bool in_square = ow_ui_holds(ui, square), in_hues = ow_ui_holds(ui, ow_rect_inset(hues, -4, -3));
    bool in_alphas = ow_ui_holds(ui, ow_rect_inset(alphas, -4, -3));
    if (in_square) preview->saturation = along;
    if (in_square) value = 1 - CLAMP((ui->pointer.y - square.y) / square.height, 0, 1);
    if (in_hues) preview->hue = along;
    if (in_square || in_hues) hsv_to_rgb(preview->hue, preview->saturation, value, rgba);
    if (in_alphas) rgba[3] = along;
    // Whole steps of 1/255 are what a hex colour in the file can hold.
    for (int i = 0; i < 4; i++)
        if (i < 3 ? in_square || in_hues : in_alphas) rgba[i] = round(rgba[i] * 255) / 255;

    double tints[2][4] = {{1, 1, 1, 1}, {[3] = 1}}, rainbow[7][4];
    hsv_to_rgb(preview->hue, 1, 1, tints[1]);
    for (int i = 0; i < 7; i++) {
        hsv_to_rgb(i / 6.0, 1, 1, rainbow[i]);
        rainbow[i][3] = 1;
    }
    fill_gradient(ui, square, false, tints, 2);
    fill_gradient(ui, square, true, (double[][4]){{0}, {[3] = 1}}, 2);
    fill_gradient(ui, hues, false, rainbow, 7);
    ow_ui_checker(ui, alphas, 4);
    fill_gradient(ui, alphas, false, (double[][4]){{rgba[0], rgba[1], rgba[2], 0}, {rgba[0], rgba[1], rgba[2], 1}}, 2);
    draw_marker(ui, square, preview->saturation, 1 - value);
    draw_marker(ui, hues, preview->hue, 0.5);
    draw_marker(ui, alphas, rgba[3], 0.5);
    return in_square || in_hues || in_alphas;
}
