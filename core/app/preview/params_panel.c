// A control for each param.
#include "app/preview/preview.h"
#include "app/preview/write_back.h"
#include "base/color.h"

#include <math.h>

enum { ROW = 28, SLIDER_ROW = 18, PICKER_HEIGHT = 160, PADDING = 14, NUMBER_WIDTH = 68, WIDE_CONTROL = 140 };

// One param while its control is drawn.
typedef struct {
    OwPreview *preview;
    const OwControl *control;
    OwParam param;
    OwRect *rest; // of the panel
} Row;

// A side that has no limit reaches twice the default, and dragging past it goes on.
static void slider_range(const OwParam *param, double *low, double *high) {
    double reach = 0, least = param->type == OW_PARAM_INT ? 10 : 1;
    bool is_signed = param->count > 1;
    for (int i = 0; i < param->count; i++) {
        reach = fmax(reach, 2 * fabs(param->default_value[i]));
        is_signed |= param->default_value[i] < 0;
    }
    if (reach == 0 || param->type == OW_PARAM_INT) reach = fmax(reach, least);
    *low = isfinite(param->min) ? param->min : fmin(is_signed ? -reach : 0, param->max - reach);
    *high = isfinite(param->max) ? param->max : reach > *low ? reach : *low + reach;
}

static void draw_slider(Row *row, OwRect rect, int component) {
    OwUi *ui = &row->preview->ui;
    double low, high, *value = &row->param.value[component];
    slider_range(&row->param, &low, &high);
    if (!ow_ui_slider(ui, rect, high > low ? (*value - low) / (high - low) : 0) || high <= low) return;
    // No more digits than a drag can mean, so that the file gets a tidy number.
    double digits = ceil(-log10((high - low) / 100)), power = pow(10, fabs(digits));
    double dragged = low + (high - low) * ow_ui_along(ui, rect);
    *value = digits > 0 ? round(dragged * power) / power : round(dragged);
    ow_preview_set_numbers(row->preview, row->control, row->param.value);
}

static void draw_number(Row *row, OwRect rect, int component) {
    g_autofree char *id = g_strdup_printf("%d %s", component, row->param.name);
    g_autofree char *shown = g_strdup_printf("%.6g", row->param.value[component] + 0.0);
    g_autofree char *typed = ow_ui_field(&row->preview->ui, rect, id, OW_TEXT_MONO | OW_TEXT_RIGHT, shown);
    if (!typed) return;
    char *end;
    row->param.value[component] = g_ascii_strtod(g_strdelimit(g_strstrip(typed), ",", '.'), &end);
    if (*end || end == typed || !isfinite((float)row->param.value[component])) {
        ow_preview_notify(row->preview, "\"%s\" is not a number", typed);
    } else {
        ow_preview_set_numbers(row->preview, row->control, row->param.value);
    }
}

static OwRect cut_control(OwRect *line, double width) {
    return ow_rect_inset(ow_rect_cut(line, OW_RIGHT, width), 0, 3);
}

static void draw_numbers(Row *row, OwRect *line) {
    if (row->param.count == 1) {
        draw_number(row, cut_control(line, NUMBER_WIDTH), 0);
        draw_slider(row, ow_rect_inset(ow_rect_cut(row->rest, OW_TOP, SLIDER_ROW), 2, 0), 0);
        return;
    }
    for (int i = 0; i < row->param.count; i++) {
        OwRect part = ow_rect_cut(row->rest, OW_TOP, ROW - 2);
        ow_ui_text(&row->preview->ui, ow_rect_cut(&part, OW_LEFT, 10), OW_TEXT_SMALL, OW_INK_DIM, "%c", "xyzw"[i]);
        draw_number(row, ow_rect_inset(ow_rect_cut(&part, OW_RIGHT, NUMBER_WIDTH), 0, 2), i);
        draw_slider(row, ow_rect_inset(part, 12, 2), i);
    }
}

static void draw_color(Row *row, OwRect *line) {
    OwPreview *preview = row->preview;
    OwUi *ui = &preview->ui;
    double *rgba = row->param.value;
    g_autoptr(GString) hex = g_string_new("");
    ow_append_color(hex, rgba, false);
    g_autofree char *typed = ow_ui_field(ui, cut_control(line, 82), row->param.name, OW_TEXT_MONO, hex->str);
    if (typed) {
        g_string_printf(hex, "#%s", typed + (*g_strstrip(typed) == '#'));
        if (ow_color_parse(hex->str, rgba)) ow_preview_set_numbers(preview, row->control, rgba);
        if (!ow_color_parse(hex->str, rgba))
            ow_preview_notify(preview, "\"%s\" is not a colour such as #ff8000", typed);
    }
    ow_rect_cut(line, OW_RIGHT, 6);
    OwRect swatch = cut_control(line, WIDE_CONTROL - 88);
    bool is_open = !g_strcmp0(preview->picked_color, row->param.name);
    ow_ui_checker(ui, swatch, 4);
    ow_ui_fill(ui, swatch, 4, ow_ink_of(rgba));
    ow_ui_outline(ui, swatch, 4, is_open || ow_ui_hovers(ui, swatch) ? OW_INK_TEXT : 0xffffff30);
    if (is_open && ow_draw_color_picker(preview, ow_rect_cut(row->rest, OW_TOP, PICKER_HEIGHT), rgba))
        ow_preview_set_numbers(preview, row->control, rgba);
    if (!ow_ui_take_press(ui, swatch)) return;
    g_free(preview->picked_color);
    preview->picked_color = is_open ? NULL : g_strdup(row->param.name);
}

static void draw_choice(Row *row, OwRect rect) {
    const char *const *choices = row->param.choices;
    int count = 0, current = -1;
    for (; choices[count]; count++)
        if (g_str_equal(choices[count], row->param.text)) current = count;
    g_autofree char *id = g_strconcat("param ", row->param.name, NULL);
    int chosen = ow_ui_choice(&row->preview->ui, rect, id, choices, count, current);
    if (chosen >= 0) ow_preview_set_text(row->preview, row->control, choices[chosen]);
}

// A file shows its name alone, and under the pointer its path from the working folder, which is what is typed.
static char *shown_text(const Row *row, OwRect rect) {
    const OwPreview *preview = row->preview;
    const char *text = row->param.text;
    if (row->param.type != OW_PARAM_FILE || !*text) return g_strdup(text);
    if (!ow_ui_hovers(&preview->ui, rect) && g_strcmp0(preview->ui.field.owner, row->param.name) != 0)
        return g_path_get_basename(text);
    g_autoptr(OwArena) arena = ow_arena_new();
    return g_strdup(ow_path_resolve(arena, text == row->param.default_text ? preview->path : NULL, text));
}

static void draw_text(Row *row, OwRect line, OwRect rect) {
    OwPreview *preview = row->preview;
    bool is_file = row->param.type == OW_PARAM_FILE;
    g_autofree char *shown = shown_text(row, rect);
    g_autofree char *typed = ow_ui_field(&preview->ui, rect, row->param.name, 0, shown);
    if (typed) ow_preview_set_text(preview, row->control, typed);
    if (is_file && !*shown && g_strcmp0(preview->ui.field.owner, row->param.name) != 0)
        ow_ui_text(&preview->ui, ow_rect_inset(rect, 7, 0), 0, 0x6b7287ff, "Drop a file here");
    if (is_file && ow_ui_hovers(&preview->ui, line) && !preview->hovered_file_param)
        preview->hovered_file_param = g_strdup(row->param.name);
}

static void draw_row(OwPreview *preview, const OwControl *control, OwRect *rest) {
    OwUi *ui = &preview->ui;
    Row row = {preview, control, ow_preview_value(preview, control), rest};
    bool is_changed = g_hash_table_contains(preview->overrides, row.param.name);
    if (control->is_swept && !is_changed) return;
    OwRect whole = ow_rect_cut(rest, OW_TOP, ROW), line = whole;
    switch (row.param.type) {
    case OW_PARAM_BOOL:
        if (ow_ui_switch(ui, cut_control(&line, 36), row.param.value[0] != 0))
            ow_preview_set_numbers(preview, control, (double[]){row.param.value[0] == 0});
        break;
    case OW_PARAM_COLOR: draw_color(&row, &line); break;
    case OW_PARAM_CHOICE: draw_choice(&row, cut_control(&line, WIDE_CONTROL)); break;
    case OW_PARAM_FILE:
    case OW_PARAM_TEXT: draw_text(&row, whole, cut_control(&line, WIDE_CONTROL)); break;
    case OW_PARAM_OTHER: ow_ui_text(ui, cut_control(&line, 100), OW_TEXT_RIGHT, OW_INK_DIM, "set in the file"); break;
    default: draw_numbers(&row, &line);
    }
    whole.height = rest->y - whole.y;
    ow_ui_tip(ui, whole, row.param.doc && *row.param.doc ? row.param.doc : row.param.name);
    if (is_changed &&
        ow_ui_button(ui, ow_rect_inset(cut_control(&line, 26), 2, 0), "↺", false, "Back to the file's value"))
        ow_preview_reset(preview, control);
    ow_ui_text(ui, line, 0, is_changed ? OW_INK_ACCENT : OW_INK_TEXT, "%s", row.param.name);
    ow_rect_cut(rest, OW_TOP, 4);
}

void ow_draw_params(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    const OwSummary *summary = preview->summary;
    ow_ui_panel(ui, rect, OW_LEFT);
    OwRect heading = ow_rect_inset(ow_rect_cut(&rect, OW_TOP, 38), PADDING, 7);
    if (g_hash_table_size(preview->overrides)) {
        ow_preview_button(preview, ow_rect_cut(&heading, OW_RIGHT, 92), "Write to file", "W", true);
        ow_preview_button(preview, ow_rect_inset(ow_rect_cut(&heading, OW_RIGHT, 60), 4, 0), "Reset", "Ctrl+R", false);
    }
    ow_ui_text(ui, heading, OW_TEXT_BOLD | OW_TEXT_SMALL, OW_INK_DIM, "PARAMS");
    if (!summary) return;
    ow_ui_clip(ui, rect);
    ow_ui_scroll(ui, rect, preview->params_height, &preview->params_scroll);
    OwRect rest = {rect.x + PADDING, rect.y - preview->params_scroll, rect.width - 2 * PADDING, G_MAXINT};
    if (!summary->controls.count)
        ow_ui_text(ui, ow_rect_cut(&rest, OW_TOP, ROW), 0, OW_INK_DIM, "This graph has no params");
    OW_EACH (i, summary->controls) draw_row(preview, &summary->controls.items[i], &rest);
    preview->params_height = rest.y + preview->params_scroll - rect.y + PADDING;
}
