#include "model/render.h"

#include "model/shade.h"

#include <string.h>

// A large picture is drawn in bands, which keeps the depth buffer small.
enum { BAND_PIXELS = 1 << 22, BATCH = 256, LANES = 4 };
// In subpixels. It keeps the products of edge functions inside 64 bits.
static const float FARTHEST = 1 << 29;
static const OwVec LANE_NUMBERS = {0, 1, 2, 3};

typedef struct {
    float depth;
    int part, triangle;
} Translucent;

struct OwRenderer {
    const OwModel *model;
    const OwMeshRole *roles;
    OwVec *positions, *normals;
    OwScreenPoint *points;
    bool *is_mirrored; // for each part
    // The nearest solid surface at each pixel of a band: its depth, and its triangle among all the model's, which is -1
    // for none and for one that only hides.
    float *depths;
    int32_t *ids;
    size_t sample_room;
    GArray *translucent;
};

// One band of one picture, and the part and triangle in hand.
typedef struct {
    OwRenderer *renderer;
    OwLook look;
    uint8_t *pixels;
    int width;
    OwPixelBox band;
    size_t stride; // of the depths, whose rows have room for a last group of lanes
    const OwPart *part;
    const OwScreenPoint *points; // the part's
    OwFacet facet;
} Pass;

OwRenderer *ow_renderer_new(const OwModel *model, const OwMeshRole *roles) {
    OwRenderer *renderer = g_new(OwRenderer, 1);
    *renderer = (OwRenderer){.model = model,
                             .roles = roles,
                             .positions = g_new(OwVec, model->vertex_count),
                             .normals = g_new(OwVec, model->vertex_count),
                             .points = g_new(OwScreenPoint, model->vertex_count),
                             .is_mirrored = g_new(bool, model->parts.count),
                             .translucent = g_array_new(FALSE, FALSE, sizeof(Translucent))};
    return renderer;
}

void ow_renderer_free(OwRenderer *renderer) {
    if (!renderer) return;
    g_free(renderer->positions);
    g_free(renderer->normals);
    g_free(renderer->points);
    g_free(renderer->is_mirrored);
    g_free(renderer->depths);
    g_free(renderer->ids);
    g_array_unref(renderer->translucent);
    g_free(renderer);
}

void ow_renderer_pose(OwRenderer *renderer, const OwPose *pose) {
    OW_EACH (i, renderer->model->parts) {
        const OwPart *part = &renderer->model->parts.items[i];
        if (renderer->roles[part->mesh] == OW_MESH_ABSENT) continue;
        renderer->is_mirrored[i] = ow_pose_is_mirrored(pose, part);
        ow_pose_vertices(pose, part, 0, part->shape->vertex_count, renderer->positions + part->first_vertex,
                         renderer->normals + part->first_vertex);
    }
}

// Returns the box round the parts that are drawn.
static OwPixelBox project(OwRenderer *renderer, const OwLook *look, OwPixelBox canvas) {
    OwVec x = look->right * (look->scale[0] * OW_SUBPIXELS), y = look->up * (-look->scale[1] * OW_SUBPIXELS),
          z = look->toward;
    // A pixel's centre is half a pixel in; the half subpixel rounds.
    float shift = (float)ow_pixel_center(0) - OW_SUBPIXELS / 2.0f + 0.5f;
    OwVec origin = {look->anchor[0] * OW_SUBPIXELS + shift, look->anchor[1] * OW_SUBPIXELS + shift, 0, 0};
    OwAffine screen = {{x[0], y[0], z[0], 0}, {x[1], y[1], z[1], 0}, {x[2], y[2], z[2], 0}, origin};
    OwVec pivot = look->pivot, low = ow_vec_all(FARTHEST), high = -low;
    OW_EACH (p, renderer->model->parts) {
        const OwPart *part = &renderer->model->parts.items[p];
        if (renderer->roles[part->mesh] == OW_MESH_ABSENT) continue;
        OwVec part_low = low, part_high = high;
        for (int i = part->first_vertex, end = i + part->shape->vertex_count; i < end; i++) {
            OwVec point = ow_affine_point(&screen, renderer->positions[i] - pivot),
                  held = ow_vec_clamp(point, -FARTHEST, FARTHEST);
            OwIntVec snapped = ow_vec_floor(held);
            renderer->points[i] = (OwScreenPoint){snapped[0], snapped[1], point[2]};
            part_low = ow_vec_min(held, part_low);
            part_high = ow_vec_max(held, part_high);
        }
        if (renderer->roles[part->mesh] != OW_MESH_DRAWN) continue;
        low = part_low;
        high = part_high;
    }
    return ow_box_between((int32_t)low[0], (int32_t)low[1], (int32_t)high[0], (int32_t)high[1], canvas);
}

static void take_part(Pass *pass, const OwPart *part) {
    pass->part = part;
    pass->points = pass->renderer->points + part->first_vertex;
    pass->facet.surface = ow_surface_start(pass->renderer->model, part->shape);
}

static bool is_mirrored(const Pass *pass) {
    return pass->renderer->is_mirrored[pass->part - pass->renderer->model->parts.items];
}

static inline const uint32_t *corners_of(const Pass *pass, int triangle) {
    return pass->part->shape->corners + 3 * (size_t)triangle;
}

static inline OwPixelBox box_of(const Pass *pass, const uint32_t *corners) {
    return ow_triangle_box(&pass->points[corners[0]], &pass->points[corners[1]], &pass->points[corners[2]], pass->band);
}

static inline OwScan scan_of(const Pass *pass, const uint32_t *corners, OwPixelBox box) {
    return ow_scan_start(&pass->points[corners[0]], &pass->points[corners[1]], &pass->points[corners[2]], box);
}

static void aim_facet(Pass *pass, const uint32_t *corners) {
    const OwScreenPoint *points = pass->points;
    const OwVec *normals = pass->part->shape->normals ? pass->renderer->normals + pass->part->first_vertex : NULL;
    bool is_back =
        (ow_screen_area(&points[corners[0]], &points[corners[1]], &points[corners[2]]) < 0) != is_mirrored(pass);
    ow_facet_aim(&pass->facet, &pass->look, corners, pass->renderer->positions + pass->part->first_vertex, normals,
                 points, is_back);
}

static OwScan take_triangle(Pass *pass, int triangle) {
    const uint32_t *corners = corners_of(pass, triangle);
    aim_facet(pass, corners);
    return scan_of(pass, corners, box_of(pass, corners));
}

static inline size_t sample_at(const Pass *pass, int x, int y) {
    return (size_t)(y - pass->band.top) * pass->stride + (size_t)(x - pass->band.left);
}

static inline uint8_t *pixel_at(const Pass *pass, int x, int y) {
    return pass->pixels + 4 * ((size_t)y * (size_t)pass->width + (size_t)x);
}

static inline float weight_at(const OwScan *scan, int corner, int column, int row) {
    return (float)ow_edge_at(&scan->edges[corner], column, row) * scan->inverse_area;
}

static inline void store(uint8_t *pixel, OwVec color) {
    OwIntVec whole = __builtin_convertvector(color + 0.5f, OwIntVec);
    uint32_t word = GUINT32_TO_LE((uint32_t)whole[0] | (uint32_t)whole[1] << 8 | (uint32_t)whole[2] << 16 |
                                  (uint32_t)whole[3] << 24);
    memcpy(pixel, &word, sizeof word);
}

// Four pixels at once, with no branch, as which of them a triangle covers or wins cannot be foretold.
static inline void keep_nearer(float *depths, int32_t *ids, OwIntVec is_covered, OwVec depth, int32_t id) {
    OwVec old_depths;
    OwIntVec old_ids;
    memcpy(&old_depths, depths, sizeof old_depths);
    memcpy(&old_ids, ids, sizeof old_ids);
    OwIntVec wins = is_covered & (depth > old_depths), new_ids = (wins & id) | (~wins & old_ids);
    OwVec new_depths = ow_vec_select(wins, depth, old_depths);
    memcpy(depths, &new_depths, sizeof new_depths);
    memcpy(ids, &new_ids, sizeof new_ids);
}

// `slopes` is the depth at the first corner, then its changes towards the other two.
static inline void draw_small(const Pass *pass, const OwSmallScan *scan, OwPixelBox box, OwVec slopes, int32_t id) {
    float *depths = pass->renderer->depths;
    int32_t *ids = pass->renderer->ids;
    size_t stride = pass->stride;
    slopes *= (OwVec){1, scan->inverse_area, scan->inverse_area, 0};
    for (int x = box.left; x < box.right; x += LANES) {
        OwVec columns = LANE_NUMBERS + (float)(x - box.left);
        OwVec a = scan->values[0] + columns * scan->per_column[0], b = scan->values[1] + columns * scan->per_column[1],
              c = scan->values[2] + columns * scan->per_column[2];
        for (size_t at = sample_at(pass, x, box.top), rows = (size_t)(box.bottom - box.top); rows--; at += stride) {
            keep_nearer(depths + at, ids + at, (a >= scan->least[0]) & (b >= scan->least[1]) & (c >= scan->least[2]),
                        slopes[0] + b * slopes[1] + c * slopes[2], id);
            a += scan->per_row[0];
            b += scan->per_row[1];
            c += scan->per_row[2];
        }
    }
}

static void draw_large(const Pass *pass, const OwScan *scan, OwVec slopes, int32_t id) {
    float per_column = ((float)scan->edges[1].per_column * slopes[1] + (float)scan->edges[2].per_column * slopes[2]) *
                       scan->inverse_area;
    for (int row = 0, first, end; row < scan->box.bottom - scan->box.top; row++) {
        ow_scan_row(scan, row, &first, &end);
        size_t at = sample_at(pass, scan->box.left + first, scan->box.top + row);
        float depth =
            slopes[0] + weight_at(scan, 1, first, row) * slopes[1] + weight_at(scan, 2, first, row) * slopes[2];
        for (int i = 0; i < end - first; i += LANES) {
            OwVec columns = LANE_NUMBERS + (float)i;
            keep_nearer(pass->renderer->depths + at + i, pass->renderer->ids + at + i, columns < (float)(end - first),
                        depth + columns * per_column, id);
        }
    }
}

static inline void draw_solid(const Pass *pass, int triangle, int32_t id) {
    const uint32_t *corners = corners_of(pass, triangle);
    const OwScreenPoint *a = &pass->points[corners[0]], *b = &pass->points[corners[1]], *c = &pass->points[corners[2]];
    OwPixelBox box = box_of(pass, corners);
    if (ow_box_is_empty(box)) return;
    OwVec slopes = {a->depth, b->depth - a->depth, c->depth - a->depth, 0};
    OwSmallScan small;
    if (ow_small_scan_start(&small, a, b, c, box)) {
        draw_small(pass, &small, box, slopes, id);
        return;
    }
    OwScan scan = ow_scan_start(a, b, c, box);
    draw_large(pass, &scan, slopes, id);
}

// Keeps the solid pixels of a triangle that has alpha, and notes it if others are translucent.
static void draw_cut_out(Pass *pass, int triangle, int32_t id) {
    const OwMaterial *material = &pass->part->shape->material;
    OwScan scan = take_triangle(pass, triangle);
    bool is_translucent = false;
    for (int row = 0, column, end; row < scan.box.bottom - scan.box.top; row++) {
        for (ow_scan_row(&scan, row, &column, &end); column < end; column++) {
            size_t at = sample_at(pass, scan.box.left + column, scan.box.top + row);
            float second = weight_at(&scan, 1, column, row), third = weight_at(&scan, 2, column, row);
            float depth = ow_facet_depth(&pass->facet, second, third);
            if (!(depth > pass->renderer->depths[at])) continue;
            float alpha = ow_surface_base(&pass->facet.surface, second, third)[3];
            if (alpha < ow_material_solid_alpha(material)) {
                is_translucent |= alpha > 0 && material->cover == OW_COVER_BLEND;
                continue;
            }
            pass->renderer->depths[at] = depth;
            pass->renderer->ids[at] = id;
        }
    }
    Translucent entry = {ow_facet_depth(&pass->facet, 1 / 3.0f, 1 / 3.0f),
                         (int)(pass->part - pass->renderer->model->parts.items), triangle};
    if (is_translucent) g_array_append_val(pass->renderer->translucent, entry);
}

// Lists the triangles from `first` to before `end` that face the viewer and may cover a pixel.
static int cull(const Pass *pass, int first, int end, int *kept) {
    bool is_double_sided = pass->part->shape->material.is_double_sided;
    bool keeps_front = is_double_sided || !is_mirrored(pass), keeps_back = is_double_sided || is_mirrored(pass);
    int count = 0;
    for (int triangle = first; triangle < end; triangle++) {
        const uint32_t *corners = corners_of(pass, triangle);
        const OwScreenPoint *a = &pass->points[corners[0]], *b = &pass->points[corners[1]],
                            *c = &pass->points[corners[2]];
        int64_t area = ow_screen_area(a, b, c);
        kept[count] = triangle;
        count += (((area > 0) & keeps_front) | ((area < 0) & keeps_back)) & ow_spans_center(a, b, c);
    }
    return count;
}

static void draw_depths(Pass *pass, const OwPart *part) {
    OwMeshRole role = pass->renderer->roles[part->mesh];
    if (role == OW_MESH_ABSENT) return;
    take_part(pass, part);
    for (int first = 0; first < part->shape->triangle_count; first += BATCH) {
        int kept[BATCH], count = cull(pass, first, MIN(first + BATCH, part->shape->triangle_count), kept);
        for (int i = 0; i < count; i++) {
            int32_t id = role == OW_MESH_DRAWN ? part->first_triangle + kept[i] : -1;
            if (part->shape->material.cover == OW_COVER_OPAQUE)
                draw_solid(pass, kept[i], id);
            else
                draw_cut_out(pass, kept[i], id);
        }
    }
}

static const OwPart *part_of(const OwModel *model, int triangle) {
    const OwPart *part = model->parts.items;
    for (int span = model->parts.count; span > 1; span -= span / 2)
        part += part[span / 2].first_triangle <= triangle ? span / 2 : 0;
    return part;
}

// `count` pixels in a row, all of one triangle.
static void shade_span(Pass *pass, int32_t id, int x, int y, int count) {
    if ((unsigned)(id - pass->part->first_triangle) >= (unsigned)pass->part->shape->triangle_count)
        take_part(pass, part_of(pass->renderer->model, id));
    const uint32_t *corners = corners_of(pass, id - pass->part->first_triangle);
    aim_facet(pass, corners);
    OwScan scan = scan_of(pass, corners, (OwPixelBox){x, y, x + count, y + 1});
    // A small sprite skips through its texture, so nearly every texel is a cache miss.
    for (int i = 0; i < count; i++)
        ow_surface_prefetch(&pass->facet.surface, weight_at(&scan, 1, i, 0), weight_at(&scan, 2, i, 0));
    uint8_t *pixel = pixel_at(pass, x, y);
    for (int i = 0; i < count; i++, pixel += 4) {
        OwVec color = ow_facet_shade(&pass->facet, &pass->look, weight_at(&scan, 1, i, 0), weight_at(&scan, 2, i, 0));
        store(pixel, ow_vec_select((OwIntVec){-1, -1, -1, 0}, color, ow_vec_all(255)));
    }
}

static void shade_row(Pass *pass, int y) {
    const int32_t *ids = pass->renderer->ids + sample_at(pass, pass->band.left, y);
    int width = pass->band.right - pass->band.left;
    for (int first = 0, end = 0; first < width; first = end) {
        int32_t id = ids[first];
        while (end < width && ids[end] == id) end++;
        if (id >= 0) shade_span(pass, id, pass->band.left + first, y, end - first);
    }
}

// A face that only hides still tints what is drawn behind it, as it will in the joint picture.
static void blend(uint8_t *pixel, OwVec color, bool is_drawn) {
    float alpha = color[3] / 255;
    color[3] = 255;
    OwVec behind = {pixel[0], pixel[1], pixel[2], pixel[3]};
    store(pixel, color * (is_drawn ? alpha : alpha * behind[3] / 255) + behind * (1 - alpha));
}

static void draw_translucent(Pass *pass, const Translucent *entry) {
    take_part(pass, &pass->renderer->model->parts.items[entry->part]);
    OwScan scan = take_triangle(pass, entry->triangle);
    for (int row = 0, column, end; row < scan.box.bottom - scan.box.top; row++) {
        for (ow_scan_row(&scan, row, &column, &end); column < end; column++) {
            int x = scan.box.left + column, y = scan.box.top + row;
            float second = weight_at(&scan, 1, column, row), third = weight_at(&scan, 2, column, row);
            if (ow_facet_depth(&pass->facet, second, third) > pass->renderer->depths[sample_at(pass, x, y)])
                blend(pixel_at(pass, x, y), ow_facet_shade(&pass->facet, &pass->look, second, third),
                      pass->renderer->roles[pass->part->mesh] == OW_MESH_DRAWN);
        }
    }
}

static int farthest_first(const void *a, const void *b) {
    float first = ((const Translucent *)a)->depth, second = ((const Translucent *)b)->depth;
    return (first > second) - (first < second);
}

static void draw_band(Pass *pass) {
    OwRenderer *renderer = pass->renderer;
    size_t count = pass->stride * (size_t)(pass->band.bottom - pass->band.top);
    if (count > renderer->sample_room) {
        renderer->sample_room = count;
        renderer->depths = g_renew(float, renderer->depths, count);
        renderer->ids = g_renew(int32_t, renderer->ids, count);
    }
    for (size_t i = 0; i < count; i++) renderer->depths[i] = -INFINITY;
    memset(renderer->ids, -1, count * sizeof *renderer->ids);
    g_array_set_size(renderer->translucent, 0);
    OW_EACH (i, renderer->model->parts) draw_depths(pass, &renderer->model->parts.items[i]);
    for (int y = pass->band.top; y < pass->band.bottom; y++) shade_row(pass, y);
    g_array_sort(renderer->translucent, farthest_first);
    for (unsigned i = 0; i < renderer->translucent->len; i++)
        draw_translucent(pass, &g_array_index(renderer->translucent, Translucent, i));
}

OwPixelBox ow_renderer_draw(OwRenderer *renderer, const OwLook *look, uint8_t *pixels, int width, int height) {
    OwPixelBox box = project(renderer, look, (OwPixelBox){0, 0, width, height});
    if (ow_box_is_empty(box)) return (OwPixelBox){0};
    Pass pass = {.renderer = renderer,
                 .look = *look,
                 .pixels = pixels,
                 .width = width,
                 .stride = (size_t)(box.right - box.left) + LANES};
    take_part(&pass, renderer->model->parts.items);
    int rows = MAX(1, BAND_PIXELS / (box.right - box.left));
    for (int top = box.top; top < box.bottom; top += rows) {
        pass.band = (OwPixelBox){box.left, top, box.right, MIN(top + rows, box.bottom)};
        draw_band(&pass);
    }
    return box;
}
