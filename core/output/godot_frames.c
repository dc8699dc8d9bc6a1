// A SpriteFrames resource in Godot 3's text format.
#include "output/sheet.h"

static void append_string(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(out, '"');
    for (const char *c = valid; *c; c++) {
        if (*c == '"' || *c == '\\') g_string_append_c(out, '\\');
        if ((guchar)*c < ' ')
            g_string_append_printf(out, "\\u%04x", *c);
        else
            g_string_append_c(out, *c);
    }
    g_string_append_c(out, '"');
}

static void append_number(GString *out, const char *before, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(out, before);
    g_string_append(out, g_ascii_formatd(text, sizeof text, "%.4f", number));
}

static int texture_id(const OwSheet *sheet, int frame, int layer) {
    return layer * sheet->frames.count + frame + 1;
}

static void append_texture(GString *out, const OwSheet *sheet, int index, int layer) {
    const OwSheetFrame *frame = &sheet->frames.items[index];
    OwSheetBox source = frame->source;
    g_string_append_printf(out,
                           "\n[sub_resource type=\"AtlasTexture\" id=%d]\n"
                           "atlas = ExtResource( %d )\n"
                           "region = Rect2( %d, %d, %d, %d )\n"
                           "margin = Rect2( %d, %d, %d, %d )\n",
                           texture_id(sheet, index, layer), frame->page * sheet->options.layers + layer + 1, frame->x,
                           frame->y, source.width, source.height, source.x, source.y,
                           sheet->options.width - source.width, sheet->options.height - source.height);
}

// Godot 3 lights an animation with the one of the same name and "_normal", so further layers are named that way.
static void append_animation(GString *out, const OwSheet *sheet, const OwSheetSequence *sequence, int layer,
                             const OwSheetNames *names) {
    g_string_append(out, "{\n\"frames\": [");
    for (int i = 0; i < sequence->count; i++)
        g_string_append_printf(out, "%s SubResource( %d )", i ? "," : "",
                               texture_id(sheet, sequence->first + i, layer));
    g_string_append_printf(out, " ],\n\"loop\": %s,\n\"name\": ", sequence->loop ? "true" : "false");
    g_autofree char *name = g_strjoin("_", sequence->name, layer ? names->layers[layer] : NULL, NULL);
    append_string(out, name);
    append_number(out, ",\n\"speed\": ", sequence->count / MAX(sequence->seconds, 0.001));
    g_string_append(out, "\n}");
}

char *ow_sheet_godot(const OwSheet *sheet, const OwSheetNames *names) {
    int layers = sheet->options.layers;
    GString *out = g_string_new("");
    g_string_append_printf(out, "[gd_resource type=\"SpriteFrames\" load_steps=%d format=2]\n\n",
                           (sheet->pages.count + sheet->frames.count) * layers + 1);
    for (int i = 0; i < sheet->pages.count * layers; i++) {
        g_string_append(out, "[ext_resource path=");
        append_string(out, names->pictures[i]);
        g_string_append_printf(out, " type=\"Texture\" id=%d]\n", i + 1);
    }
    for (int layer = 0; layer < layers; layer++)
        OW_EACH (i, sheet->frames) append_texture(out, sheet, i, layer);

    g_string_append(out, "\n[resource]\nanimations = [ ");
    for (int layer = 0; layer < layers; layer++) {
        OW_EACH (i, sheet->sequences) {
            if (layer || i) g_string_append(out, ", ");
            append_animation(out, sheet, &sheet->sequences.items[i], layer, names);
        }
    }
    // As a centred sprite's offset, this puts the anchor at the node's position.
    const double *anchor = sheet->frames.items[0].anchor;
    append_number(out, " ]\n__meta__ = {\n\"offset\": Vector2( ", (0.5 - anchor[0]) * sheet->options.width);
    append_number(out, ", ", (0.5 - anchor[1]) * sheet->options.height);
    g_string_append(out, " )\n}\n");
    return g_string_free(out, FALSE);
}
