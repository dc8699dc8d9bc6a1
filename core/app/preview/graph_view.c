// The nodes, with their thumbnails, wires and passes.
#include "app/preview/preview.h"

#include <math.h>

// At a zoom of 1.
enum { NODE_WIDTH = 116, NODE_HEIGHT = 134, COLUMN_PITCH = 150, ROW_PITCH = 148, CAPTION = 20, THUMBNAIL_SIDE = 96 };

static const double SMALLEST_FIT = 0.4, SMALLEST_ZOOM = 0.15, LARGEST_ZOOM = 2.5;

// A graph too large to be read whole starts at its output.
static void fit(OwPreview *preview, OwRect rect) {
    double left = 0, top = 0, bottom = 0;
    OW_EACH (i, preview->summary->diagram.nodes) {
        left = fmin(left, preview->node_places[i].x);
        top = fmin(top, preview->node_places[i].y);
        bottom = fmax(bottom, preview->node_places[i].y);
    }
    double width = (1 - left) * COLUMN_PITCH, height = (bottom - top + 1) * ROW_PITCH + 16;
    double zoom = CLAMP(fmin(rect.width / width, rect.height / height), SMALLEST_FIT, 1);
    preview->graph_camera = (OwCamera){false,
                                       zoom,
                                       {fmax(left * COLUMN_PITCH, COLUMN_PITCH - rect.width / zoom) / 2,
                                        height * zoom > rect.height + 1 ? 0 : (top + bottom) * ROW_PITCH / 2}};
}

static void steer(OwUi *ui, OwCamera *camera, OwRect rect) {
    if (ow_ui_holds(ui, rect) && ui->has_dragged) {
        camera->center.x -= ui->motion.x / camera->zoom;
        camera->center.y -= ui->motion.y / camera->zoom;
        camera->is_placed = true;
    }
    if (ui->wheel == 0 || !ow_ui_hovers(ui, rect)) return;
    double before = camera->zoom;
    camera->zoom = CLAMP(before * pow(1.25, ui->wheel), SMALLEST_ZOOM, LARGEST_ZOOM);
    camera->center.x += (ui->pointer.x - rect.x - rect.width / 2) * (1 / before - 1 / camera->zoom);
    camera->center.y += (ui->pointer.y - rect.y - rect.height / 2) * (1 / before - 1 / camera->zoom);
    camera->is_placed = true;
}

static OwRect node_box(const OwPreview *preview, OwRect rect, int index) {
    OwCamera camera = preview->graph_camera;
    OwPoint place = preview->node_places[index];
    return (OwRect){
        rect.x + rect.width / 2 + (place.x * COLUMN_PITCH - NODE_WIDTH / 2.0 - camera.center.x) * camera.zoom,
        rect.y + rect.height / 2 + (place.y * ROW_PITCH - NODE_HEIGHT / 2.0 - camera.center.y) * camera.zoom,
        NODE_WIDTH * camera.zoom, NODE_HEIGHT * camera.zoom};
}

// With `lit`, only the wires of the node under the pointer.
static void draw_wires(OwPreview *preview, OwRect rect, int index, bool lit) {
    OwUi *ui = &preview->ui;
    const OwDiagramNode *node = &preview->summary->diagram.nodes.items[index];
    OwRect box = node_box(preview, rect, index);
    OW_EACH (k, node->wires) {
        OwRect source = node_box(preview, rect, node->wires.items[k].source);
        OwPoint from = {source.x + source.width, source.y + source.height / 2};
        OwPoint to = {box.x, box.y + box.height * (k + 1) / (node->wires.count + 1)};
        OwRect bounds = {fmin(from.x, to.x), fmin(from.y, to.y), fabs(to.x - from.x), fabs(to.y - from.y)};
        bool is_lit = ow_ui_hovers(ui, box) || ow_ui_hovers(ui, source);
        if (is_lit != lit || !ow_rects_meet(ow_rect_inset(bounds, -80, -4), rect)) continue;
        double bend = CLAMP(fabs(to.x - from.x) / 2, 16 * preview->graph_camera.zoom, 160);
        cairo_move_to(ui->cairo, from.x, from.y);
        cairo_curve_to(ui->cairo, from.x + bend, from.y, to.x - bend, to.y, to.x, to.y);
        ow_ui_ink(ui, lit ? OW_INK_TEXT : node->is_used ? 0x6b7287ff : 0x33363fff);
        cairo_set_line_width(ui->cairo, 1.5);
        cairo_stroke(ui->cairo);
    }
}

static void draw_thumbnail(OwPreview *preview, OwRect area, const char *name) {
    OwUi *ui = &preview->ui;
    OwEffectInfo info = preview->summary->info;
    double size = fmin(area.width / info.width, area.height / info.height);
    area = ow_ui_snap(
        ui, ow_rect_inset(area, (area.width - info.width * size) / 2, (area.height - info.height * size) / 2));
    cairo_surface_t *picture = ow_sketcher_thumbnail(preview->sketcher, name);
    if (!picture) ow_ui_fill(ui, area, 0, OW_INK_DESK);
    if (picture && area.width >= 1 && area.height >= 1) {
        double stretch = area.width / cairo_image_surface_get_width(picture);
        ow_ui_checker(ui, area, 0);
        cairo_save(ui->cairo);
        ow_ui_shape(ui, area, 0);
        cairo_translate(ui->cairo, area.x, area.y);
        cairo_scale(ui->cairo, stretch, area.height / cairo_image_surface_get_height(picture));
        cairo_set_source_surface(ui->cairo, picture, 0, 0);
        cairo_pattern_set_extend(cairo_get_source(ui->cairo), CAIRO_EXTEND_PAD);
        cairo_pattern_set_filter(cairo_get_source(ui->cairo),
                                 stretch > 2 ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_BILINEAR);
        cairo_fill(ui->cairo);
        cairo_restore(ui->cairo);
    }
    cairo_surface_destroy(picture);
}

static void describe_node(OwUi *ui, OwRect box, const OwDiagram *diagram, const OwDiagramNode *node) {
    g_autoptr(GString) tip = g_string_new("");
    g_string_printf(tip, "%s: %s", node->name, node->type);
    OW_EACH (k, node->wires)
        g_string_append_printf(tip, "%s%s ← %s", k ? ", " : "  ·  ", node->wires.items[k].input,
                               diagram->nodes.items[node->wires.items[k].source].name);
    if (node->pass >= 0)
        g_string_append_printf(tip, "  ·  pass %d%s", node->pass + 1,
                               node->is_in_later_passes ? " and later ones" : "");
    if (node->pass < 0) g_string_append(tip, node->is_used ? "  ·  needs no pass" : "  ·  not part of this picture");
    ow_ui_tip(ui, box, tip->str);
}

static void draw_node(OwPreview *preview, OwRect box, const OwDiagramNode *node) {
    OwUi *ui = &preview->ui;
    double zoom = preview->graph_camera.zoom;
    bool is_shown = !g_strcmp0(preview->node, node->name), is_hovered = ow_ui_hovers(ui, box);
    guint32 ink = node->pass >= 0 ? ow_ink_series(node->pass) : 0x4a4f60ff;
    ow_ui_fill(ui, box, 5, is_shown ? OW_INK_CHOSEN : is_hovered ? OW_INK_HOVER : OW_INK_FIELD);
    OwRect inside = ow_rect_inset(box, zoom < 0.7 ? 1 : 4, 0);
    double caption = zoom < SMALLEST_FIT ? 4 : CLAMP(CAPTION * zoom, 15, CAPTION);
    OwRect title = ow_rect_cut(&inside, OW_TOP, caption),
           footer = ow_rect_cut(&inside, OW_BOTTOM, zoom < 0.7 ? 4 : caption);
    if (zoom >= SMALLEST_FIT) ow_ui_text(ui, title, OW_TEXT_SMALL | OW_TEXT_CENTER, OW_INK_TEXT, "%s", node->name);
    draw_thumbnail(preview, inside, node->name);
    if (node->pass >= 0 && zoom >= SMALLEST_FIT) {
        g_autofree char *number = g_strdup_printf("%d%s", node->pass + 1, node->is_in_later_passes ? "+" : "");
        double width = ow_ui_measure(ui, OW_TEXT_SMALL, number) + 8;
        OwRect badge = {box.x + box.width - width, box.y + box.height - 14, width, 14};
        ow_ui_fill(ui, badge, 4, ink);
        ow_ui_text(ui, badge, OW_TEXT_SMALL | OW_TEXT_CENTER, OW_INK_EDGE, "%s", number);
        footer.width -= width;
    }
    if (zoom >= 0.7) ow_ui_text(ui, footer, OW_TEXT_SMALL, OW_INK_DIM, "%s", node->type);
    if (!node->is_used) ow_ui_fill(ui, box, 5, (OW_INK_DESK & ~0xffU) | 0x90);
    ow_ui_outline(ui, box, 5, is_shown ? OW_INK_TEXT : (ink & ~0xffU) | 0x90);
    if (!is_hovered) return;
    describe_node(ui, box, &preview->summary->diagram, node);
    if (ui->was_clicked) ow_preview_show_node(preview, is_shown ? NULL : node->name);
}

void ow_draw_graph(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    ow_ui_panel(ui, rect, OW_TOP);
    ow_rect_cut(&rect, OW_TOP, 1);
    ow_ui_fill(ui, rect, 0, 0x181a20ff);
    if (!preview->summary) return;
    const OwDiagram *diagram = &preview->summary->diagram;
    if (!preview->node_places) preview->node_places = ow_graph_lay_out(diagram);
    if (!preview->graph_camera.is_placed) fit(preview, rect);
    steer(ui, &preview->graph_camera, rect);
    ow_ui_tip(ui, rect, "Click a node to see it alone. Drag to pan, and turn the wheel to zoom");
    OwSketchOrder *order = &preview->order;
    order->count = 0;
    order->side = THUMBNAIL_SIDE * (preview->graph_camera.zoom * ui->scale > 1.4 ? 2 : 1);
    OW_EACH (i, diagram->nodes) draw_wires(preview, rect, i, false);
    OW_EACH (i, diagram->nodes) {
        OwRect box = node_box(preview, rect, i);
        if (!ow_rects_meet(box, rect)) continue;
        draw_node(preview, box, &diagram->nodes.items[i]);
        if (order->count < OW_MOST_THUMBNAILS) order->nodes[order->count++] = i;
    }
    OW_EACH (i, diagram->nodes) draw_wires(preview, rect, i, true);
}
