// The picture: zoom, pan, backdrop, channels and tiles. Its pixels are written straight to the screen's, so that they
// are exactly the frame's.
#include "app/preview/preview.h"

#include <math.h>
#include <string.h>

enum { MARGIN = 16, LABEL_HEIGHT = 22, CHECKER_SIDE = 8, MOST_TAPS = 3, FITTED_TILES = 2, LARGEST_ZOOM = 128 };

// Where a frame's cells lie on the screen, in its pixels. Each member has x, then y.
typedef struct {
    int size[2], count[2], gap[2]; // a cell in picture pixels, the grid, and the space before each cell
    double origin[2], zoom;
} Grid;

typedef struct {
    int left, top, right, bottom;
} Area;

void ow_view_zoom(OwView *view, int steps) {
    double *zoom = &view->camera.zoom;
    for (; steps > 0; steps--) *zoom = *zoom < 1 ? fmin(*zoom * G_SQRT2, 1) : fmax(*zoom + 1, round(*zoom * 1.3));
    for (; steps < 0; steps++) *zoom = *zoom <= 1 ? *zoom / G_SQRT2 : fmin(*zoom - 1, round(*zoom / 1.3));
    *zoom = *zoom > 0.999 ? fmin(round(*zoom), LARGEST_ZOOM) : fmax(*zoom, 1.0 / LARGEST_ZOOM);
    view->camera.is_placed = true;
}

// Chooses the number of columns that shows the cells largest, and fits them.
static Grid fit_grid(const OwPreview *preview, OwRect rect) {
    const OwSummary *summary = preview->summary;
    double scale = preview->ui.scale, best = -INFINITY;
    int cells = summary->cells.count, repeats = preview->view.is_tiled && cells == 1 ? FITTED_TILES : 1;
    Grid grid = {.size = {summary->info.width, summary->info.height}, .count = {1, 1}};
    if (cells > 1) grid.gap[0] = (int)(8 * scale);
    if (summary->cell_settings) grid.gap[1] = (int)(LABEL_HEIGHT * scale);
    for (int columns = cells; columns > 0; columns--) {
        int rows = (cells + columns - 1) / columns;
        double zoom = fmin(((rect.width - 2 * MARGIN) * scale / columns - grid.gap[0]) / grid.size[0],
                           ((rect.height - 2 * MARGIN) * scale / rows - grid.gap[1]) / grid.size[1]) /
                      repeats;
        zoom = zoom > 1 ? fmin(floor(zoom), LARGEST_ZOOM) : fmax(zoom, 1e-3);
        double merit = zoom * (1 + 0.01 * (columns * rows == cells)); // full rows break a tie
        if (merit <= best) continue;
        best = merit;
        grid.zoom = zoom;
        grid.count[0] = columns;
        grid.count[1] = rows;
    }
    return grid;
}

// The camera's centre is measured from the middle of the grid, so that a reload at another size stays in view.
static void steer(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    OwCamera *camera = &preview->view.camera;
    if (ow_ui_holds(ui, rect) && ui->has_dragged) {
        camera->center.x -= ui->motion.x * ui->scale / camera->zoom;
        camera->center.y -= ui->motion.y * ui->scale / camera->zoom;
        camera->is_placed = true;
    }
    if (ui->wheel == 0 || !ow_ui_hovers(ui, rect)) return;
    double before = camera->zoom;
    ow_view_zoom(&preview->view, (int)ui->wheel);
    double shift = ui->scale * (1 / before - 1 / camera->zoom);
    camera->center.x += (ui->pointer.x - rect.x - rect.width / 2) * shift;
    camera->center.y += (ui->pointer.y - rect.y - rect.height / 2) * shift;
}

static Grid place_grid(OwPreview *preview, OwRect rect) {
    Grid grid = fit_grid(preview, rect);
    OwCamera *camera = &preview->view.camera;
    if (!camera->is_placed) *camera = (OwCamera){.zoom = grid.zoom};
    steer(preview, rect);
    grid.zoom = camera->zoom;
    double middle[] = {rect.x + rect.width / 2, rect.y + rect.height / 2},
           center[] = {camera->center.x, camera->center.y};
    for (int axis = 0; axis < 2; axis++) {
        double extent = grid.count[axis] * (grid.size[axis] * grid.zoom + grid.gap[axis]) - grid.gap[axis];
        grid.origin[axis] = floor(middle[axis] * preview->ui.scale - center[axis] * grid.zoom - extent / 2);
    }
    grid.origin[1] += floor(grid.gap[1] / 2.0);
    return grid;
}

static double cell_origin(const Grid *grid, int cell, int axis) {
    int index = axis ? cell / grid->count[0] : cell % grid->count[0];
    return grid->origin[axis] + index * (ceil(grid->size[axis] * grid->zoom) + grid->gap[axis]);
}

// The picture's column or row at a place on the screen, as if it were tiled.
static int source_at(const Grid *grid, int cell, int axis, double screen) {
    double place = floor((screen - cell_origin(grid, cell, axis)) / grid->zoom), size = grid->size[axis];
    return (int)(place - size * floor(place / size));
}

static inline guint32 shade(const guint8 *rgba, OwChannel channel, guint32 backdrop) {
    if (channel != OW_CHANNEL_ALL) return rgba[channel] * 0x010101U;
    guint32 alpha = rgba[3], color = (guint32)rgba[0] << 16 | (guint32)rgba[1] << 8 | rgba[2];
    if (alpha == 255) return color;
    guint32 behind = backdrop * (255 - alpha) + 127;
    return (rgba[0] * alpha + behind) / 255 << 16 | (rgba[1] * alpha + behind) / 255 << 8 |
           (rgba[2] * alpha + behind) / 255;
}

// The mean of taps × taps pixels, so that a reduced picture does not sparkle.
static inline guint32 shade_reduced(const guint8 *const *rows, const int *columns, int taps, OwChannel channel,
                                    guint32 backdrop) {
    guint32 red_blue = 0, green = 0, share = (65536 + taps * taps - 1) / (taps * taps);
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            guint32 color = shade(rows[y] + columns[x], channel, backdrop);
            red_blue += color & 0xff00ff;
            green += color >> 8 & 0xff;
        }
    }
    return ((red_blue >> 16) * share & 0xff0000) | (green * share >> 8 & 0xff00) | (red_blue & 0xffff) * share >> 16;
}

static void copy_cell(OwPreview *preview, const Grid *grid, int cell, const guint8 *pixels, Area area) {
    static const guint32 GREYS[OW_BACKDROP_COUNT][2] = {{0x2c, 0x3c}, {0, 0}, {255, 255}};
    const guint32 *greys = GREYS[preview->view.backdrop];
    OwChannel channel = preview->view.channel;
    cairo_surface_t *screen = cairo_get_target(preview->ui.cairo);
    int width = area.right - area.left, taps = (int)fmin(ceil(1 / grid->zoom), MOST_TAPS);
    int square = (int)lround(CHECKER_SIDE * preview->ui.scale);
    g_autofree int *columns = g_new0(int, width *taps);
    g_autofree guint8 *is_odd = g_malloc((gsize)width);
    for (int i = 0; i < width * taps; i++) columns[i] = 4 * source_at(grid, cell, 0, area.left + (i + 0.5) / taps);
    for (int x = 0; x < width; x++) is_odd[x] = (area.left + x) / square & 1;
    cairo_surface_flush(screen);
    for (int y = area.top; y < area.bottom; y++) {
        const guint8 *rows[MOST_TAPS] = {pixels};
        for (int i = 0; i < taps; i++)
            rows[i] = pixels + 4 * (size_t)grid->size[0] * (size_t)source_at(grid, cell, 1, y + (i + 0.5) / taps);
        guint32 *out = (guint32 *)(cairo_image_surface_get_data(screen) + y * cairo_image_surface_get_stride(screen));
        out += area.left;
        int row_is_odd = y / square & 1;
        for (int x = 0; taps == 1 && x < width; x++)
            out[x] = shade(rows[0] + columns[x], channel, greys[is_odd[x] ^ row_is_odd]);
        for (int x = 0; taps > 1 && x < width; x++)
            out[x] = shade_reduced(rows, columns + x * taps, taps, channel, greys[is_odd[x] ^ row_is_odd]);
    }
    cairo_surface_mark_dirty(screen);
}

static void draw_cell(OwPreview *preview, const Grid *grid, int cell, OwRect rect) {
    OwUi *ui = &preview->ui;
    OwView *view = &preview->view;
    const OwSummary *summary = preview->summary;
    double scale = ui->scale;
    OwRect box = {cell_origin(grid, cell, 0) / scale, cell_origin(grid, cell, 1) / scale,
                  floor(grid->size[0] * grid->zoom + 1e-6) / scale, floor(grid->size[1] * grid->zoom + 1e-6) / scale};
    if (summary->cells.items[cell])
        ow_ui_text(ui, (OwRect){box.x, box.y - 18, box.width, 18}, OW_TEXT_SMALL, OW_INK_DIM, "%s",
                   summary->cells.items[cell]);
    if (view->is_tiled && summary->cells.count == 1) box = rect;
    if (!ow_rects_meet(box, rect)) return;
    Area area = {(int)lround(fmax(box.x, rect.x) * scale), (int)lround(fmax(box.y, rect.y) * scale),
                 (int)lround(fmin(box.x + box.width, rect.x + rect.width) * scale),
                 (int)lround(fmin(box.y + box.height, rect.y + rect.height) * scale)};
    const guint8 *pixels = preview->frame->pixels + 4 * (size_t)grid->size[0] * (size_t)grid->size[1] * (size_t)cell;
    if (area.right > area.left) copy_cell(preview, grid, cell, pixels, area);
    if (ui->menu.is_open || !ow_rect_holds(box, ui->pointer) || !ow_rect_holds(rect, ui->pointer)) return;
    view->has_probe = true;
    view->probe_x = source_at(grid, cell, 0, ui->pointer.x * scale + 0.5);
    view->probe_y = source_at(grid, cell, 1, ui->pointer.y * scale + 0.5);
    memcpy(view->probe, pixels + 4 * ((size_t)view->probe_y * (size_t)grid->size[0] + (size_t)view->probe_x), 4);
}

void ow_draw_picture(OwPreview *preview, OwRect rect) {
    ow_ui_clip(&preview->ui, rect);
    ow_ui_fill(&preview->ui, rect, 0, OW_INK_DESK);
    preview->view.has_probe = false;
    if (!preview->frame) return;
    Grid grid = place_grid(preview, rect);
    OW_EACH (cell, preview->summary->cells) draw_cell(preview, &grid, cell, rect);
}
