// The painter behind nodes/source/text.glsl.
#include "painter/painter.h"

#include "asset/font.h"
#include "base/limits.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const char *text_of(const OwPainterCall *call, const char *name) {
    const char *text = ow_painter_input(call, name)->text;
    return text ? text : "";
}

static bool check_text(OwFont *font, const char *text, GError **error) {
    if (strlen(text) > OW_MAX_LABEL_BYTES)
        return ow_fail(error, "the text is over the limit of %d bytes", OW_MAX_LABEL_BYTES);
    gunichar missing = ow_font_find_missing(font, text);
    char spelled[8] = "";
    g_unichar_to_utf8(missing, spelled);
    return !missing ||
           ow_fail(error, "the font has no \"%s\" (U+%04X); set \"font\" to a file that has it", spelled, missing);
}

static void *open_text(const OwPainterCall *call, OwAssets *assets, GError **error) {
    g_autoptr(OwFont) font = ow_font_open(assets, text_of(call, "font"), error);
    return font && check_text(font, text_of(call, "text"), error) ? g_steal_pointer(&font) : NULL;
}

static OwLettering lettering_of(const OwPainterCall *call) {
    const char *align = text_of(call, "align"), *anchor = text_of(call, "vertical_align");
    const double *position = ow_painter_input(call, "position")->numbers;
    double scale_x = call->width / call->graph_width, scale_y = call->height / call->graph_height;
    return (OwLettering){
        .text = text_of(call, "text"),
        .size = ow_painter_input(call, "size")->numbers[0] * scale_y,
        .stretch = scale_x / scale_y,
        .x = position[0] * call->width,
        .y = position[1] * call->height,
        .align = g_str_equal(align, "left")    ? 0
                 : g_str_equal(align, "right") ? 1
                                               : 0.5,
        .anchor = g_str_equal(anchor, "top")        ? OW_ANCHOR_TOP
                  : g_str_equal(anchor, "bottom")   ? OW_ANCHOR_BOTTOM
                  : g_str_equal(anchor, "baseline") ? OW_ANCHOR_BASELINE
                                                    : OW_ANCHOR_MIDDLE,
        .line_spacing = fmax(ow_painter_input(call, "line_spacing")->numbers[0], DBL_MIN), // 0 would mean 1
        .letter_spacing = ow_painter_input(call, "letter_spacing")->numbers[0],
    };
}

static double saturate(double value) {
    return fmin(fmax(value, 0), 1);
}

// Turns the coverage in the canvas's alpha into premultiplied colour.
static void tint(OwCanvas *canvas, int width, const double color[4]) {
    uint8_t shades[256][4];
    for (int coverage = 0; coverage < 256; coverage++) {
        double alpha = round(coverage * saturate(color[3]));
        for (int i = 0; i < 4; i++) shades[coverage][i] = (uint8_t)lround(alpha * (i < 3 ? saturate(color[i]) : 1));
    }
    for (int y = canvas->top; y < canvas->bottom; y++) {
        uint8_t *pixel = canvas->pixels + 4 * ((size_t)y * (size_t)width + (size_t)canvas->left);
        for (int x = canvas->left; x < canvas->right; x++, pixel += 4) memcpy(pixel, shades[pixel[3]], 4);
    }
}

static bool paint_text(void *font, const OwPainterCall *call, OwCanvas *canvas, GError **error) {
    OwLettering lettering = lettering_of(call);
    OwMask mask = {canvas->pixels + 3, call->width, call->height, .step = 4};
    bool is_drawn = ow_font_draw(font, &lettering, &mask, error);
    *canvas = (OwCanvas){canvas->pixels, mask.left, mask.top, mask.right, mask.bottom};
    tint(canvas, call->width, ow_painter_input(call, "color")->numbers);
    return is_drawn;
}

static void close_text(void *font) {
    ow_font_free(font);
}

const OwPainter ow_text_painter = {.name = "text", .open = open_text, .close = close_text, .paint = paint_text};
