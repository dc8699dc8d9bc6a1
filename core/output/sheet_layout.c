#include "output/sheet_layout.h"

#include <math.h>
#include <stb_rect_pack.h>

static int rows_for(int count, int columns) {
    return (count + columns - 1) / columns;
}

// The multiple of `step` that gives the shortest outline, then the fewest empty cells; 0 when none fits.
static int squarest_columns(OwSheetBox cell, int count, int step, int max_size) {
    int best = 0, best_outline = G_MAXINT, best_cells = 0;
    for (int columns = step; columns <= MIN(count, max_size / cell.width); columns += step) {
        int rows = rows_for(count, columns);
        if (rows > max_size / cell.height) continue;
        int outline = columns * cell.width + rows * cell.height;
        if (outline > best_outline || (outline == best_outline && columns * rows > best_cells)) continue;
        best = columns;
        best_outline = outline;
        best_cells = columns * rows;
    }
    return best;
}

static int choose_columns(OwSheetBox cell, int count, int run, int max_size) {
    bool has_runs = run > 1 && run < count;
    if (has_runs && run <= max_size / cell.width && rows_for(count, run) <= max_size / cell.height) return run;
    int columns = has_runs ? squarest_columns(cell, count, run, max_size) : 0;
    return columns ? columns : squarest_columns(cell, count, 1, max_size);
}

bool ow_layout_grid(OwSheetBox *boxes, int count, int run, int columns, int max_size, OwSheetBox *page) {
    OwSheetBox cell = boxes[0];
    if (!columns) columns = choose_columns(cell, count, run, max_size);
    if (!columns || columns > max_size / cell.width || rows_for(count, columns) > max_size / cell.height) return false;
    for (int i = 0; i < count; i++) {
        boxes[i].x = i % columns * cell.width;
        boxes[i].y = i / columns * cell.height;
    }
    *page = (OwSheetBox){0, 0, columns * cell.width, rows_for(count, columns) * cell.height};
    return true;
}

// Returns the part of the page that is used, which is empty when they do not fit.
static OwSheetBox pack_at_width(stbrp_rect *rects, int count, int width, int max_size) {
    g_autofree stbrp_node *nodes = g_new(stbrp_node, (size_t)width);
    stbrp_context context;
    stbrp_init_target(&context, width, max_size, nodes, width);
    OwSheetBox used = {0};
    if (!stbrp_pack_rects(&context, rects, count)) return used;
    for (int i = 0; i < count; i++) {
        used.width = MAX(used.width, rects[i].x + rects[i].w);
        used.height = MAX(used.height, rects[i].y + rects[i].h);
    }
    return used;
}

bool ow_layout_packed(OwSheetBox *boxes, int count, int max_size, OwSheetBox *page) {
    g_autofree stbrp_rect *rects = g_new0(stbrp_rect, (size_t)count);
    double area = 0;
    int widest = 0;
    for (int i = 0; i < count; i++) {
        rects[i] = (stbrp_rect){.w = boxes[i].width, .h = boxes[i].height};
        area += (double)boxes[i].width * boxes[i].height;
        widest = MAX(widest, boxes[i].width);
    }
    if (area > (double)max_size * max_size) return false;

    // The width matters when the boxes are few, and trying one is cheap then.
    int tries = CLAMP(2000 / count, 1, 16), best_area = G_MAXINT;
    for (int attempt = 0; attempt <= tries; attempt++) {
        if (attempt == tries && best_area < G_MAXINT) break;
        int width = attempt == tries ? max_size : (int)ceil(sqrt(area) * (1.0 + 0.03 * attempt));
        OwSheetBox used = pack_at_width(rects, count, MIN(MAX(width, widest), max_size), max_size);
        if (!used.width || used.width * used.height >= best_area) continue;
        best_area = used.width * used.height;
        *page = used;
        for (int i = 0; i < count; i++) {
            boxes[i].x = rects[i].x;
            boxes[i].y = rects[i].y;
        }
    }
    return best_area < G_MAXINT;
}
