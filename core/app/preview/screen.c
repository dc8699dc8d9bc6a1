// Divides the window among its panels, and draws the bars at its top and bottom.
#include "app/preview/preview.h"

#include <math.h>

enum { TOOLBAR = 40, STATUS_BAR = 24, TIMELINE = 42, PARAMS_WIDTH = 290, DIVIDER = 6 };

static void tool(OwPreview *preview, OwRect *bar, OwSide side, const char *label, const char *key, bool is_on) {
    double width = fmax(ow_ui_measure(&preview->ui, 0, label) + 18, 26);
    if (width > bar->width) return;
    ow_preview_button(preview, ow_rect_cut(bar, side, width), label, key, is_on);
    ow_rect_cut(bar, side, 2);
}

static void separate(OwUi *ui, OwRect *bar, OwSide side) {
    if (bar->width > 40) ow_ui_fill(ui, ow_rect_inset(ow_rect_cut(bar, side, 13), 6, 4), 0, OW_INK_HOVER);
}

static void draw_output_choice(OwPreview *preview, OwRect *bar) {
    const OwSummary *summary = preview->summary;
    int current = preview->node ? -1 : 0;
    OW_EACH (i, summary->outputs)
        if (!g_strcmp0(summary->outputs.items[i], preview->node)) current = i;
    if (current < 0) {
        g_autofree char *label = g_strdup_printf("%s  ✕", preview->node);
        tool(preview, bar, OW_LEFT, label, "Escape", true);
    } else if (summary->outputs.count > 1) {
        OwRect rect = ow_rect_inset(ow_rect_cut(bar, OW_LEFT, 104), 2, 0);
        ow_ui_tip(&preview->ui, rect, "The output to show");
        int chosen =
            ow_ui_choice(&preview->ui, rect, "output", summary->outputs.items, summary->outputs.count, current);
        if (chosen >= 0) ow_preview_show_node(preview, chosen ? summary->outputs.items[chosen] : NULL);
    }
}

static void draw_group_choice(OwPreview *preview, OwRect *bar) {
    const OwSummary *summary = preview->summary;
    if (summary->groups.count < 2) return;
    OwRect rect = ow_rect_inset(ow_rect_cut(bar, OW_LEFT, 150), 2, 0);
    g_autofree char *tip = g_strdup_printf("The %s to play  (↑ and ↓)", summary->group_title);
    ow_ui_tip(&preview->ui, rect, tip);
    int chosen =
        ow_ui_choice(&preview->ui, rect, "group", summary->groups.items, summary->groups.count, summary->group);
    if (chosen >= 0) ow_preview_show_group(preview, chosen);
}

static void draw_toolbar(OwPreview *preview, OwRect rect) {
    static const char *const CHANNELS[] = {"R", "G", "B", "A"}, *const BACKDROPS[] = {"Checker", "Black", "White"};
    OwUi *ui = &preview->ui;
    OwView *view = &preview->view;
    ow_ui_panel(ui, rect, OW_BOTTOM);
    OwRect bar = ow_rect_inset(rect, 8, 7);
    tool(preview, &bar, OW_RIGHT, "?", "?", preview->shows_keys);
    tool(preview, &bar, OW_RIGHT, "Params", "V", preview->shows_params);
    tool(preview, &bar, OW_RIGHT, "Passes", "P", preview->shows_passes);
    tool(preview, &bar, OW_RIGHT, "Curves", "C", preview->shows_curves);
    tool(preview, &bar, OW_RIGHT, "Nodes", "N", preview->shows_graph);
    if (preview->summary) {
        double before = bar.x;
        draw_group_choice(preview, &bar);
        draw_output_choice(preview, &bar);
        if (bar.x > before) separate(ui, &bar, OW_LEFT);
    }
    tool(preview, &bar, OW_LEFT, "Fit", "F", !view->camera.is_placed);
    tool(preview, &bar, OW_LEFT, "1:1", "1", view->camera.is_placed && view->camera.zoom == 1);
    tool(preview, &bar, OW_LEFT, "Tile", "T", view->is_tiled);
    separate(ui, &bar, OW_LEFT);
    for (int i = 0; i < 4; i++) tool(preview, &bar, OW_LEFT, CHANNELS[i], CHANNELS[i], (int)view->channel == i);
    separate(ui, &bar, OW_LEFT);
    tool(preview, &bar, OW_LEFT, BACKDROPS[view->backdrop], "K", false);
}

static void draw_probe(OwUi *ui, const OwView *view, OwRect rect) {
    const guint8 *rgba = view->probe;
    OwRect swatch = ow_rect_inset(ow_rect_cut(&rect, OW_LEFT, 14), 0, 5);
    ow_ui_checker(ui, swatch, 3);
    ow_ui_fill(ui, swatch, 3, (guint32)rgba[0] << 24 | (guint32)rgba[1] << 16 | (guint32)rgba[2] << 8 | rgba[3]);
    ow_ui_text(ui, ow_rect_inset(rect, 8, 0), OW_TEXT_MONO | OW_TEXT_SMALL, OW_INK_TEXT,
               "#%02x%02x%02x%02x  %.3f %.3f %.3f %.3f  at %d, %d", rgba[0], rgba[1], rgba[2], rgba[3], rgba[0] / 255.0,
               rgba[1] / 255.0, rgba[2] / 255.0, rgba[3] / 255.0, view->probe_x, view->probe_y);
}

static void draw_status_bar(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    ow_ui_panel(ui, rect, OW_TOP);
    rect = ow_rect_inset(rect, 12, 0);
    if (ui->tip) {
        ow_ui_text(ui, rect, OW_TEXT_SMALL, OW_INK_TEXT, "%s", ui->tip);
        return;
    }
    if (preview->summary) {
        OwEffectInfo info = preview->summary->info;
        g_autoptr(GString) facts = g_string_new("");
        g_string_printf(facts, "%d×%d  ·  %.0f%%  ·  %d pass%s", info.width, info.height,
                        preview->view.camera.zoom * 100, info.passes, info.passes == 1 ? "" : "es");
        if (ow_preview_is_moving(preview))
            g_string_append_printf(facts, "  ·  %.1f ms  ·  %.0f fps", preview->frame_milliseconds,
                                   preview->frames_per_second);
        int style = OW_TEXT_SMALL | OW_TEXT_RIGHT;
        ow_ui_text(ui, ow_rect_cut(&rect, OW_RIGHT, ow_ui_measure(ui, style, facts->str) + 12), style, OW_INK_DIM, "%s",
                   facts->str);
    }
    if (preview->view.has_probe) draw_probe(ui, &preview->view, rect);
    if (!preview->view.has_probe) ow_ui_text(ui, rect, OW_TEXT_SMALL, OW_INK_DIM, "%s", preview->path);
}

// The line between the picture and the nodes moves when it is dragged, and the press that holds it moves along.
static OwRect cut_graph(OwPreview *preview, OwRect *rest) {
    OwUi *ui = &preview->ui;
    OwRect divider = {rest->x, rest->y + round(rest->height * (1 - preview->graph_share)) - DIVIDER, rest->width,
                      2 * DIVIDER};
    ui->clip = ui->window;
    if (ow_ui_holds(ui, divider) && rest->height > 0) {
        preview->graph_share = CLAMP(1 - (ui->pointer.y - rest->y) / rest->height, 0.1, 0.9);
        ui->press.y = rest->y + round(rest->height * (1 - preview->graph_share));
        ui->has_dragged = false;
    }
    return ow_rect_cut(rest, OW_BOTTOM, rest->height - round(rest->height * (1 - preview->graph_share)));
}

static void draw_viewer(OwPreview *preview, OwRect rect) {
    ow_draw_picture(preview, rect);
    ow_draw_picture_overlays(preview, rect);
}

int ow_draw_screen(OwPreview *preview, int changes, OwRect drawn[OW_MOST_PANELS]) {
    OwUi *ui = &preview->ui;
    double curves_height = ow_curves_height(preview);
    if (preview->shows_keys || ui->menu.is_open || curves_height != preview->curves_height) changes = OW_REDRAW_ALL;
    preview->curves_height = curves_height;
    if (preview->shows_keys && ui->was_pressed) {
        ui->clip = ui->window;
        preview->shows_keys = !ow_ui_take_press(ui, ui->window);
    }
    if (changes == OW_REDRAW_ALL) {
        g_clear_pointer(&ui->tip, g_free);
        g_clear_pointer(&preview->hovered_file_param, g_free);
        preview->order = (OwSketchOrder){0};
    }
    OwRect rest = ui->window, toolbar = ow_rect_cut(&rest, OW_TOP, TOOLBAR);
    OwRect status = ow_rect_cut(&rest, OW_BOTTOM, STATUS_BAR), timeline = ow_rect_cut(&rest, OW_BOTTOM, TIMELINE);
    OwRect curves = ow_rect_cut(&rest, OW_BOTTOM, fmin(curves_height, rest.height / 3));
    OwRect graph = preview->shows_graph ? cut_graph(preview, &rest) : (OwRect){0};
    OwRect params = ow_rect_cut(&rest, OW_RIGHT, preview->shows_params ? PARAMS_WIDTH : 0);
    const struct {
        void (*draw)(OwPreview *preview, OwRect rect);
        OwRect rect;
        int causes;
    } panels[] = {{draw_toolbar, toolbar, 0},
                  {ow_draw_params, params, 0},
                  {ow_draw_graph, graph, OW_REDRAW_SKETCHES},
                  {ow_draw_curves, curves, OW_REDRAW_SKETCHES | OW_REDRAW_PICTURE},
                  {ow_draw_timeline, timeline, OW_REDRAW_PICTURE},
                  {draw_viewer, rest, OW_REDRAW_PICTURE},
                  {draw_status_bar, status, OW_REDRAW_PICTURE}};
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(panels); i++) {
        OwRect rect = panels[i].rect;
        if (rect.width <= 0 || rect.height <= 0 || !(changes == OW_REDRAW_ALL || changes & panels[i].causes)) continue;
        panels[i].draw(preview, rect);
        drawn[count++] = rect;
    }
    if (preview->shows_keys) ow_draw_keys(preview);
    ow_ui_finish(ui);
    return count;
}
