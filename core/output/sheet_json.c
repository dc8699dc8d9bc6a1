// One frame or tag on each line, so that a sheet's changes read well in version control.
#include "orbweave.h"
#include "output/sheet.h"

static void append_json(GString *out, const cJSON *json) {
    char *text = cJSON_PrintUnformatted(json);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append(out, valid);
    cJSON_free(text);
}

static void append_string(GString *out, const char *before, const char *text) {
    g_string_append(out, before);
    append_json(out, &(cJSON){.type = cJSON_String, .valuestring = (char *)text});
}

static void append_member(GString *out, const char *key, const cJSON *value) {
    append_string(out, ",", key);
    g_string_append_c(out, ':');
    append_json(out, value);
}

static void append_box(GString *out, const char *key, int x, int y, OwSheetBox size) {
    g_string_append_printf(out, "\"%s\":{\"x\":%d,\"y\":%d,\"w\":%d,\"h\":%d}", key, x, y, size.width, size.height);
}

static void append_frames(GString *out, const OwSheet *sheet, const OwSheetPage *page) {
    int width = sheet->options.width, height = sheet->options.height;
    g_string_append(out, "\"frames\": {");
    for (int i = 0; i < page->count; i++) {
        const OwSheetFrame *frame = &sheet->frames.items[page->first + i];
        bool is_trimmed = frame->source.width < width || frame->source.height < height;
        g_string_append_printf(out, "%s\n  \"%d\": {", i ? "," : "", i);
        append_box(out, "frame", frame->x, frame->y, frame->source);
        g_string_append_printf(out, ",\"rotated\":false,\"trimmed\":%s,", is_trimmed ? "true" : "false");
        append_box(out, "spriteSourceSize", frame->source.x, frame->source.y, frame->source);
        g_string_append_printf(out, ",\"sourceSize\":{\"w\":%d,\"h\":%d},\"duration\":%d,\"anchor\":", width, height,
                               frame->milliseconds);
        char x[G_ASCII_DTOSTR_BUF_SIZE], y[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(out, "{\"x\":%s,\"y\":%s}", g_ascii_dtostr(x, sizeof x, frame->anchor[0]),
                               g_ascii_dtostr(y, sizeof y, frame->anchor[1]));
        const cJSON *extra;
        cJSON_ArrayForEach (extra, frame->extras) append_member(out, extra->string, extra);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "\n},\n");
}

// The frames of a sequence that lie on a page, in the page's numbering, both ends included.
typedef struct {
    const OwSheetSequence *sequence;
    int from, to;
} Span;

// The span that starts at `from`, whose sequence is NULL past the page's end.
static Span span_at(const OwSheet *sheet, const OwSheetPage *page, int from) {
    if (from == page->count) return (Span){0};
    const OwSheetSequence *sequence = &sheet->sequences.items[sheet->frames.items[page->first + from].sequence];
    return (Span){sequence, from, MIN(sequence->first + sequence->count - page->first, page->count) - 1};
}

static void append_animations(GString *out, const OwSheet *sheet, const OwSheetPage *page) {
    g_string_append(out, "\"animations\": {");
    for (Span span = span_at(sheet, page, 0); span.sequence; span = span_at(sheet, page, span.to + 1)) {
        append_string(out, span.from ? ",\n  " : "\n  ", span.sequence->name);
        for (int i = span.from; i <= span.to; i++)
            g_string_append_printf(out, "%s\"%d\"", i > span.from ? "," : ": [", i);
        g_string_append_c(out, ']');
    }
    g_string_append(out, "\n},\n");
}

static void append_tags(GString *out, const OwSheet *sheet, const OwSheetPage *page) {
    g_string_append(out, "  \"frameTags\": [");
    for (Span span = span_at(sheet, page, 0); span.sequence; span = span_at(sheet, page, span.to + 1)) {
        append_string(out, span.from ? ",\n    {\"name\":" : "\n    {\"name\":", span.sequence->name);
        g_string_append_printf(out, ",\"from\":%d,\"to\":%d,\"direction\":\"forward\"", span.from, span.to);
        if (!span.sequence->loop) g_string_append(out, ",\"repeat\":\"1\"");
        int earlier = page->first + span.from - span.sequence->first;
        if (earlier) g_string_append_printf(out, ",\"continues\":%d", earlier);
        const cJSON *extra;
        cJSON_ArrayForEach (extra, span.sequence->extras) append_member(out, extra->string, extra);
        g_string_append_c(out, '}');
    }
    g_string_append(out, "\n  ]\n");
}

static void append_files(GString *out, const OwSheet *sheet, int page, const OwSheetNames *names) {
    int layers = sheet->options.layers;
    const char *const *pictures = names->pictures + (ptrdiff_t)page * layers;
    append_string(out, "  \"image\": ", pictures[0]);
    if (layers > 1) {
        for (int i = 0; i < layers; i++) {
            append_string(out, i ? ", " : ",\n  \"images\": {", names->layers[i]);
            append_string(out, ": ", pictures[i]);
        }
        g_string_append_c(out, '}');
    }
    if (page == 0 && sheet->pages.count > 1) {
        for (int i = 1; i < sheet->pages.count; i++)
            append_string(out, i > 1 ? ", " : ",\n  \"related_multi_packs\": [", names->descriptions[i]);
        g_string_append_c(out, ']');
    }
    g_string_append(out, ",\n");
}

char *ow_sheet_json(const OwSheet *sheet, int page_number, const OwSheetNames *names) {
    const OwSheetPage *page = &sheet->pages.items[page_number];
    GString *out = g_string_new("{\n");
    append_frames(out, sheet, page);
    append_animations(out, sheet, page);
    g_string_append_printf(out, "\"meta\": {\n  \"app\": \"orbweave\",\n  \"version\": \"%s\",\n", ow_version());
    append_files(out, sheet, page_number, names);
    g_string_append_printf(out, "  \"format\": \"RGBA8888\",\n  \"size\": {\"w\":%d,\"h\":%d},\n  \"scale\": \"1\",\n",
                           page->width, page->height);
    append_tags(out, sheet, page);
    g_string_append(out, "}\n}\n");
    return g_string_free(out, FALSE);
}
