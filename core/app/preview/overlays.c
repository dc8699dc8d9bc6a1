// What floats over the picture: errors, notices, the time of each pass, and the list of keys.
#include "app/preview/preview.h"

#include <math.h>
#include <string.h>

enum { LINE = 18, MOST_ERROR_LINES = 14, MOST_PASS_ROWS = 16, KEY_ROW = 23, KEY_COLUMN = 320 };

// Breaks a message at spaces. An excerpt, which is indented, stays whole so that its caret lines up.
static void wrap_line(GPtrArray *lines, const char *line, long columns) {
    while (*line != ' ' && g_utf8_strlen(line, -1) > columns) {
        const char *limit = g_utf8_offset_to_pointer(line, columns), *end = limit;
        while (end > line && *end != ' ') end--;
        if (end == line) end = limit;
        g_ptr_array_add(lines, g_strndup(line, (gsize)(end - line)));
        line = end + strspn(end, " ");
    }
    g_ptr_array_add(lines, g_strdup(line));
}

// Scrolls an excerpt and its caret so that the caret is in view.
static void add_excerpt(GPtrArray *lines, const char *excerpt, const char *caret, long columns) {
    long skipped = CLAMP((long)strlen(caret) - columns * 2 / 3, 0, g_utf8_strlen(excerpt, -1));
    g_ptr_array_add(lines, g_strconcat(" ", g_utf8_offset_to_pointer(excerpt, skipped), NULL));
    g_ptr_array_add(lines, g_strconcat(" ", caret + skipped, NULL));
}

static void draw_error(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    long columns = (long)fmax((rect.width - 32) * 10 / ow_ui_measure(ui, OW_TEXT_MONO, "0123456789"), 20);
    g_autofree char *text = g_utf8_make_valid(preview->error, -1);
    g_auto(GStrv) parts = g_strsplit(text, "\n", 0);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++) {
        bool has_caret = part[1] && g_str_equal(part[1] + strspn(part[1], " \t"), "^");
        if (has_caret) add_excerpt(lines, part[0], part[1], columns);
        if (!has_caret) wrap_line(lines, *part, columns);
        part += has_caret;
    }
    int count = (int)MIN(lines->len, MOST_ERROR_LINES);
    OwRect card = ow_rect_cut(&rect, OW_TOP, (count + 1) * LINE + 26), inside = ow_rect_inset(card, 16, 10);
    ow_ui_fill(ui, card, 7, 0x22141af2);
    ow_ui_outline(ui, card, 7, OW_INK_ERROR);
    OwRect heading = ow_rect_cut(&inside, OW_TOP, LINE);
    ow_ui_text(ui, ow_rect_cut(&heading, OW_LEFT, 46), OW_TEXT_BOLD, OW_INK_ERROR, "Error");
    ow_ui_text(ui, heading, 0, OW_INK_DIM, "%s%s",
               preview->frame ? "The last good picture stays until the next good save." : "Mend it and save.",
               (int)lines->len > count ? " The terminal has the rest." : "");
    ow_rect_cut(&inside, OW_TOP, 6);
    for (int i = 0; i < count && inside.height >= LINE; i++) {
        const char *line = lines->pdata[i];
        guint32 ink = *line != ' '                                   ? 0xffffffff
                      : g_str_equal(line + strspn(line, " \t"), "^") ? OW_INK_ERROR
                                                                     : 0xb9bdcaff;
        ow_ui_text(ui, ow_rect_cut(&inside, OW_TOP, LINE), OW_TEXT_MONO, ink, "%s", line);
    }
}

static void draw_time(OwUi *ui, OwRect row, const char *name, double milliseconds, double total, guint32 ink) {
    OwRect figure = ow_rect_cut(&row, OW_RIGHT, 68), bar = ow_rect_inset(ow_rect_cut(&row, OW_RIGHT, 60), 0, 6);
    ow_ui_text(ui, row, 0, OW_INK_TEXT, "%s", name);
    ow_ui_fill(ui, bar, 2, OW_INK_FIELD);
    bar.width *= CLAMP(milliseconds / fmax(total, 1e-6), 0, 1);
    ow_ui_fill(ui, bar, 2, ink);
    int style = OW_TEXT_MONO | OW_TEXT_RIGHT | OW_TEXT_SMALL;
    if (milliseconds > 0) ow_ui_text(ui, figure, style, OW_INK_TEXT, "%.2f ms", milliseconds);
    if (milliseconds <= 0) ow_ui_text(ui, figure, style, OW_INK_DIM, "cached");
}

// Those that do not fit are counted with the rest.
static void draw_passes(OwUi *ui, const OwFrame *frame, OwRect rect) {
    const OwDiagram *diagram = &frame->summary->diagram;
    int count = (int)CLAMP((rect.height - 20) / LINE - 1, 0, MIN(diagram->passes.count, MOST_PASS_ROWS));
    OwRect card = {rect.x, rect.y, 290, (count + 1) * LINE + 20}, inside = ow_rect_inset(card, 12, 10);
    ow_ui_card(ui, card);
    double rest = frame->milliseconds;
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%d  %s", i + 1, diagram->passes.items[i]);
        draw_time(ui, ow_rect_cut(&inside, OW_TOP, LINE), name, frame->pass_milliseconds[i], frame->milliseconds,
                  ow_ink_series(i));
        rest -= frame->pass_milliseconds[i];
    }
    draw_time(ui, inside, count < diagram->passes.count ? "Other passes, CPU" : "CPU and read-back", rest,
              frame->milliseconds, OW_INK_DIM);
}

static void draw_notice(OwUi *ui, OwRect rect, const char *text) {
    double width = fmin(ow_ui_measure(ui, 0, text) + 32, rect.width);
    OwRect card = {rect.x + (rect.width - width) / 2, rect.y + rect.height - 32, width, 32};
    ow_ui_card(ui, card);
    ow_ui_text(ui, ow_rect_inset(card, 14, 0), OW_TEXT_CENTER, OW_INK_TEXT, "%s", text);
}

void ow_draw_picture_overlays(OwPreview *preview, OwRect rect) {
    rect = ow_rect_inset(rect, 12, 12);
    if (preview->shows_error) {
        draw_error(preview, rect);
    } else if (preview->shows_passes && preview->frame && preview->frame->pass_milliseconds) {
        draw_passes(&preview->ui, preview->frame, rect);
    }
    if (preview->notice || preview->shows_building)
        draw_notice(&preview->ui, rect, preview->notice ? preview->notice : "Compiling…");
}

void ow_draw_keys(OwPreview *preview) {
    OwUi *ui = &preview->ui;
    int count = 0;
    while (OW_ACTIONS[count].keys) count++;
    int rows = (count + 1) / 2;
    OwRect card = {.width = 2 * KEY_COLUMN + 40, .height = (rows + 3) * KEY_ROW + 40};
    card.x = round(fmax(ui->window.width - card.width, 0) / 2);
    card.y = round(fmax(ui->window.height - card.height, 0) / 2);
    ow_ui_clip(ui, ui->window);
    ow_ui_fill(ui, ui->window, 0, 0x00000090);
    ow_ui_card(ui, card);
    OwRect inside = ow_rect_inset(card, 20, 16);
    ow_ui_text(ui, ow_rect_cut(&inside, OW_TOP, KEY_ROW), OW_TEXT_BOLD | OW_TEXT_SMALL, OW_INK_DIM, "KEYS");
    for (int i = 0; i < count; i++) {
        int column = i / rows;
        OwRect row = {inside.x + column * KEY_COLUMN, inside.y + 4 + i % rows * KEY_ROW, KEY_COLUMN, KEY_ROW};
        OwRect cap = ow_rect_inset(ow_rect_cut(&row, OW_LEFT, 58), 0, 2);
        ow_ui_fill(ui, cap, 4, OW_INK_FIELD);
        ow_ui_text(ui, cap, OW_TEXT_MONO | OW_TEXT_CENTER, OW_INK_ACCENT, "%s", OW_ACTIONS[i].label);
        ow_ui_text(ui, ow_rect_inset(row, 10, 0), 0, OW_INK_TEXT, "%s", OW_ACTIONS[i].doc);
    }
    ow_ui_text(ui, ow_rect_cut(&inside, OW_BOTTOM, KEY_ROW), 0, OW_INK_DIM,
               "Drag to pan and turn the wheel to zoom. Drop a graph to open it, or a file to set its param.");
}
