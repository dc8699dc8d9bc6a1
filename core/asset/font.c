#include "asset/font.h"

#include "base/limits.h"

#include <freetype/freetype.h>
#include <freetype/ftoutln.h>
#include <hb-ft.h>
#include <math.h>
#include <string.h>

enum { SUBPIXELS = 64 }; // FreeType's unit of length

struct OwFont {
    FT_Library library;
    FT_Face face;
    hb_font_t *shaper;
    hb_buffer_t *glyphs; // of the latest line, in the font's units
};

static void *read_file(const void *path, G_GNUC_UNUSED OwAssets *assets, OwWatch *watch, GError **error) {
    return ow_file_read(path, OW_MAX_ASSET_BYTES, watch, error);
}

static bool open_face(OwFont *font, GBytes *file) {
    return !FT_Init_FreeType(&font->library) &&
           !FT_New_Memory_Face(font->library, g_bytes_get_data(file, NULL), (FT_Long)g_bytes_get_size(file), 0,
                               &font->face) &&
           FT_IS_SFNT(font->face) && FT_IS_SCALABLE(font->face);
}

OwFont *ow_font_open(OwAssets *assets, const char *path, GError **error) {
    bool is_default = !path || !*path;
    if (is_default) path = ORBWEAVE_DEFAULT_FONT;
    g_autofree char *key = g_strconcat("font:", path, NULL);
    GBytes *file = (GBytes *)ow_assets_get(assets, key, read_file, path, (GDestroyNotify)g_bytes_unref, error);
    if (!file) {
        if (is_default) g_prefix_error(error, "the default font, DejaVu Sans, is not installed: ");
        return NULL;
    }
    g_autoptr(OwFont) font = g_new0(OwFont, 1);
    if (!open_face(font, file)) {
        ow_fail(error, "%s: this is not a whole TrueType, OpenType or WOFF font with outlines", path);
        return NULL;
    }
    hb_face_t *tables = hb_ft_face_create_referenced(font->face);
    font->shaper = hb_font_create(tables);
    hb_face_destroy(tables);
    font->glyphs = hb_buffer_create();
    return g_steal_pointer(&font);
}

void ow_font_free(OwFont *font) {
    if (!font) return;
    hb_buffer_destroy(font->glyphs);
    hb_font_destroy(font->shaper);
    FT_Done_FreeType(font->library);
    g_free(font);
}

// A tab is four spaces, and any other control character is dropped.
static GStrv split_lines(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) plain = g_string_new("");
    for (const char *c = valid; *c; c++) {
        if (*c == '\t')
            g_string_append(plain, "    ");
        else if (*c == '\n' || (*c == '\r' && c[1] != '\n'))
            g_string_append_c(plain, '\n');
        else if (!g_ascii_iscntrl(*c))
            g_string_append_c(plain, *c);
    }
    return g_strsplit(plain->str, "\n", -1);
}

static void shape(OwFont *font, const char *line, bool is_spaced) {
    static const hb_feature_t no_ligatures = {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START,
                                              HB_FEATURE_GLOBAL_END};
    hb_buffer_clear_contents(font->glyphs);
    hb_buffer_add_utf8(font->glyphs, line, -1, 0, -1);
    hb_buffer_set_language(font->glyphs, hb_language_from_string("und", -1)); // not the locale's
    hb_buffer_guess_segment_properties(font->glyphs);
    hb_shape(font->shaper, font->glyphs, &no_ligatures, is_spaced);
}

gunichar ow_font_find_missing(OwFont *font, const char *text) {
    g_auto(GStrv) lines = split_lines(text);
    for (char **line = lines; *line; line++) {
        shape(font, *line, false);
        unsigned count;
        const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(font->glyphs, &count);
        for (unsigned i = 0; i < count; i++)
            if (!glyphs[i].codepoint) return g_utf8_get_char(*line + glyphs[i].cluster);
    }
    return 0;
}

// A lettering's lengths, worked out for one font.
typedef struct {
    OwFont *font;
    double scale_x, scale_y; // pixels for one of the font's units
    double letter_gap, line_step, height;
} Layout;

static Layout lay_out(OwFont *font, const OwLettering *lettering, guint line_count) {
    double em_width = lettering->size * (lettering->stretch ? lettering->stretch : 1);
    Layout layout = {font, em_width / font->face->units_per_EM, lettering->size / font->face->units_per_EM,
                     .letter_gap = lettering->letter_spacing * em_width};
    layout.line_step = font->face->height * layout.scale_y * (lettering->line_spacing ? lettering->line_spacing : 1);
    layout.height =
        (font->face->ascender - font->face->descender) * layout.scale_y + (MAX(line_count, 1) - 1) * layout.line_step;
    return layout;
}

// From glyph `index` of the latest line to the next. A letter keeps its accents however wide the spacing.
static double advance(const Layout *layout, unsigned index) {
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(layout->font->glyphs, &count);
    bool ends_letter = index + 1 < count && glyphs[index + 1].cluster != glyphs[index].cluster;
    return hb_buffer_get_glyph_positions(layout->font->glyphs, NULL)[index].x_advance * layout->scale_x +
           (ends_letter ? layout->letter_gap : 0);
}

// Returns the line's width.
static double set_line(const Layout *layout, const char *line) {
    shape(layout->font, line, layout->letter_gap != 0);
    double width = 0;
    for (unsigned i = 0; i < hb_buffer_get_length(layout->font->glyphs); i++) width += advance(layout, i);
    return width;
}

void ow_font_measure(OwFont *font, const OwLettering *lettering, double *width, double *height) {
    g_auto(GStrv) lines = split_lines(lettering->text);
    Layout layout = lay_out(font, lettering, g_strv_length(lines));
    *width = 0;
    *height = layout.height;
    for (char **line = lines; *line; line++) *width = fmax(*width, set_line(&layout, *line));
}

// Coverage adds up, so that letters that join show no seam.
static void add_spans(int y, int count, const FT_Span *spans, void *data) {
    OwMask *mask = data;
    for (const FT_Span *span = spans; span < spans + count; span++) {
        uint8_t *pixel = mask->coverage + ((size_t)y * (size_t)mask->width + (size_t)span->x) * (size_t)mask->step;
        for (int i = 0; i < span->len; i++, pixel += mask->step)
            *pixel = (uint8_t)MIN(*pixel + span->coverage, UINT8_MAX);
        bool is_first = mask->right <= mask->left;
        mask->left = is_first ? span->x : MIN(mask->left, span->x);
        mask->top = is_first ? y : MIN(mask->top, y);
        mask->right = MAX(mask->right, span->x + span->len);
        mask->bottom = MAX(mask->bottom, y + 1);
    }
}

// Unhinted and at its exact place, so that text moves smoothly and looks the same at any size.
static bool draw_glyph(const Layout *layout, unsigned glyph, double x, double y, OwMask *mask, GError **error) {
    FT_Face face = layout->font->face;
    if (FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE)) return ow_fail(error, "the font is damaged");
    FT_Outline *outline = &face->glyph->outline;
    FT_BBox box;
    FT_Outline_Get_CBox(outline, &box);
    double left = x + (double)box.xMin * layout->scale_x, right = x + (double)box.xMax * layout->scale_x;
    double top = y - (double)box.yMax * layout->scale_y, bottom = y - (double)box.yMin * layout->scale_y;
    if (!(right > 0 && left < mask->width && bottom > 0 && top < mask->height)) return true;
    if (right - left > OW_MAX_LETTER_SIDE || bottom - top > OW_MAX_LETTER_SIDE)
        return ow_fail(error, "a letter is over the limit of %d pixels", OW_MAX_LETTER_SIDE);
    for (FT_Vector *point = outline->points; point < outline->points + outline->n_points; point++)
        *point = (FT_Vector){lround((x + (double)point->x * layout->scale_x) * SUBPIXELS),
                             lround((y - (double)point->y * layout->scale_y) * SUBPIXELS)};
    FT_Raster_Params params = {
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
        .gray_spans = add_spans,
        .user = mask,
        .clip_box = {(FT_Pos)fmax(left, 0), (FT_Pos)fmax(top, 0), (FT_Pos)fmin(right + 1, mask->width),
                     (FT_Pos)fmin(bottom + 1, mask->height)},
    };
    return !FT_Outline_Render(layout->font->library, outline, &params) ||
           ow_fail(error, "a letter is too large or intricate to draw");
}

static bool draw_line(const Layout *layout, double x, double baseline, OwMask *mask, GError **error) {
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(layout->font->glyphs, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(layout->font->glyphs, NULL);
    for (unsigned i = 0; i < count; x += advance(layout, i++))
        if (!draw_glyph(layout, glyphs[i].codepoint, x + places[i].x_offset * layout->scale_x,
                        baseline - places[i].y_offset * layout->scale_y, mask, error))
            return false;
    return true;
}

bool ow_font_draw(OwFont *font, const OwLettering *lettering, OwMask *mask, GError **error) {
    if (!(lettering->size > 0)) return true;
    g_auto(GStrv) lines = split_lines(lettering->text);
    Layout layout = lay_out(font, lettering, g_strv_length(lines));
    double baseline = lettering->y;
    if (lettering->anchor != OW_ANCHOR_BASELINE)
        baseline += font->face->ascender * layout.scale_y - layout.height * lettering->anchor / OW_ANCHOR_BOTTOM;
    for (int i = 0; lines[i]; i++) {
        double left = lettering->x - lettering->align * set_line(&layout, lines[i]);
        if (!draw_line(&layout, left, baseline + i * layout.line_step, mask, error)) return false;
    }
    return true;
}
