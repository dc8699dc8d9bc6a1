#include "model/colors.h"

#include "model/pose.h"
#include "model/surface.h"

#include <stdlib.h>

enum { SAMPLE_BUDGET = 1 << 16, SMOOTH_SAMPLES = 16, MOST_SWATCHES = 4096, REFINEMENTS = 8 };

typedef struct {
    OwVec color;
    double weight;
    int group;
} Swatch;

typedef struct {
    GArray *swatches;
    GHashTable *places; // in `swatches`, plus 1, by colour
} Census;

typedef struct {
    OwVec mean;
    double weight, error;
    OwVec outlier; // the colour that adds most to the error
    double outlier_error;
} Group;

// Colours that agree in the bits of `mask` count as one, which is the first of them.
static void count_color(Census *census, OwVec color, double weight, unsigned mask) {
    void *key = GUINT_TO_POINTER(((unsigned)color[0] << 16 | (unsigned)color[1] << 8 | (unsigned)color[2]) & mask);
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(census->places, key));
    if (place) {
        g_array_index(census->swatches, Swatch, place - 1).weight += weight;
        return;
    }
    Swatch swatch = {.color = {color[0], color[1], color[2], 0}, .weight = weight};
    g_array_append_val(census->swatches, swatch);
    g_hash_table_insert(census->places, key, GUINT_TO_POINTER(census->swatches->len));
}

// About two for each texel that the triangle covers or runs along.
static double samples_wanted(const OwSurface *surface) {
    double wanted = surface->shape->colors ? SMOOTH_SAMPLES : 1;
    for (int i = 0; i < OW_COAT_COUNT; i++) {
        const OwImage *image = surface->shape->material.coats[i].image;
        if (!image) continue;
        OwVec size = {(float)image->width, (float)image->height, (float)image->width, (float)image->height};
        OwVec a = surface->uvs.to_second * size, b = surface->uvs.to_third * size;
        int u = 2 * i, v = u + 1;
        wanted += fabsf(a[u] * b[v] - a[v] * b[u]) + fabsf(a[u]) + fabsf(a[v]) + fabsf(b[u]) + fabsf(b[v]);
    }
    return wanted;
}

static void count_triangle(Census *census, const OwSurface *surface, double area, int count) {
    const OwMaterial *material = &surface->shape->material;
    float least_alpha = material->cover == OW_COVER_BLEND ? 1 : ow_material_solid_alpha(material);
    for (int i = 0; i < count; i++) {
        // Spread evenly, by the plastic number's sequence, starting at the middle.
        double second = 1.0 / 3 + i * 0.7548776662, third = 1.0 / 3 + i * 0.5698402910;
        second -= (int)second;
        third -= (int)third;
        bool is_outside = second + third > 1;
        float u = (float)(is_outside ? 1 - second : second), v = (float)(is_outside ? 1 - third : third);
        OwVec color = ow_surface_base(surface, u, v);
        if (color[3] >= least_alpha)
            count_color(census, ow_surface_add_glow(surface, u, v, color), area / count, 0xffffff);
    }
}

static void count_part(Census *census, const OwPose *pose, const OwPart *part) {
    const OwShape *shape = part->shape;
    int most = 1 + 4 * SAMPLE_BUDGET / pose->model->triangle_count;
    OwSurface surface = ow_surface_start(pose->model, shape);
    g_autofree OwVec *positions = g_new(OwVec, shape->vertex_count);
    ow_pose_vertices(pose, part, 0, shape->vertex_count, positions, NULL);
    for (int i = 0; i < shape->triangle_count; i++) {
        const uint32_t *corners = shape->corners + 3 * (size_t)i;
        OwRamp place = ow_ramp(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
        float size = pose->model->size,
              area = ow_vec_length(ow_vec_cross(place.to_second / size, place.to_third / size));
        ow_surface_aim(&surface, corners);
        count_triangle(census, &surface, fmin(fmax(area, 1e-12), 1), (int)fmin(samples_wanted(&surface), most));
    }
}

static int heaviest_first(const void *a, const void *b) {
    double first = ((const Swatch *)a)->weight, second = ((const Swatch *)b)->weight;
    return (first < second) - (first > second);
}

static GArray *take_census(const OwModel *model) {
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(OwPose) pose = ow_pose_new(model);
    Census census = {g_array_new(FALSE, FALSE, sizeof(Swatch)), places};
    OW_EACH (i, model->parts) count_part(&census, pose, &model->parts.items[i]);
    if (!census.swatches->len) count_color(&census, ow_vec_all(255), 1, 0xffffff);
    g_array_sort(census.swatches, heaviest_first);
    if (census.swatches->len <= MOST_SWATCHES) return census.swatches;

    g_autoptr(GArray) fine = census.swatches;
    census.swatches = g_array_new(FALSE, FALSE, sizeof(Swatch));
    g_hash_table_remove_all(places);
    for (unsigned i = 0; i < fine->len; i++)
        count_color(&census, g_array_index(fine, Swatch, i).color, g_array_index(fine, Swatch, i).weight, 0xf8f8f8);
    return census.swatches;
}

static float distance_squared(OwVec a, OwVec b) {
    return ow_vec_dot(a - b, a - b);
}

static void summarize(const Swatch *swatches, int swatch_count, Group *groups, int group_count) {

    for (int g = 0; g < group_count; g++) groups[g] = (Group){0};
    for (int i = 0; i < swatch_count; i++) {
        Group *group = &groups[swatches[i].group];
        group->weight += swatches[i].weight;
        group->mean += (swatches[i].color - group->mean) * (float)(swatches[i].weight / group->weight);
    }
    for (int i = 0; i < swatch_count; i++) {
        Group *group = &groups[swatches[i].group];
        double error = distance_squared(swatches[i].color, group->mean) * swatches[i].weight;
        group->error += error;
        if (error <= group->outlier_error) continue;
        group->outlier = swatches[i].color;
        group->outlier_error = error;
    }
}

// Splits the worst group until there are enough, then refines them by k-means.
static void gather(Swatch *swatches, int swatch_count, Group *groups, int group_count) {
    for (int count = 1; count < group_count; count++) {
        summarize(swatches, swatch_count, groups, count);
        int worst = 0;
        for (int g = 1; g < count; g++) worst = groups[g].error > groups[worst].error ? g : worst;

        for (int i = 0; i < swatch_count; i++)
            if (swatches[i].group == worst && distance_squared(swatches[i].color, groups[worst].outlier) <
                                                  distance_squared(swatches[i].color, groups[worst].mean))
                swatches[i].group = count;
    }
    for (int round = 0; round < REFINEMENTS; round++) {
        summarize(swatches, swatch_count, groups, group_count);
        for (Swatch *swatch = swatches; swatch < swatches + swatch_count; swatch++) {
            float best = INFINITY;
            for (int g = 0; g < group_count; g++) {
                float distance = distance_squared(swatch->color, groups[g].mean);
                if (distance >= best || groups[g].weight == 0) continue;
                best = distance;
                swatch->group = g;
            }
        }
    }
    summarize(swatches, swatch_count, groups, group_count);
}

// Leaves one real colour for each group: near its middle, or one that fills much of it, as a flat colour does.
static void reduce(GArray *array, int count) {
    Swatch *swatches = (Swatch *)array->data;
    // The root lets small things, such as eyes, hold their own against large ones.
    for (unsigned i = 0; i < array->len; i++) swatches[i].weight = sqrt(swatches[i].weight);
    g_autofree Group *groups = g_new(Group, count);
    g_autofree Swatch *chosen = g_new0(Swatch, count);
    gather(swatches, (int)array->len, groups, count);
    for (const Swatch *swatch = swatches; swatch < swatches + array->len; swatch++) {
        const Group *group = &groups[swatch->group];
        double merit =
            swatch->weight / (1 + group->error / group->weight + distance_squared(swatch->color, group->mean));
        if (merit > chosen[swatch->group].weight)
            chosen[swatch->group] = (Swatch){.color = swatch->color, .weight = merit};
    }
    g_array_set_size(array, 0);
    for (int g = 0; g < count; g++) {
        chosen[g].weight = groups[g].weight;
        if (groups[g].weight > 0) g_array_append_val(array, chosen[g]);
    }
    g_array_sort(array, heaviest_first);
}

OwPalette *ow_model_palette(const OwModel *model, int count) {
    g_autoptr(GArray) swatches = take_census(model);
    if ((int)swatches->len > count) reduce(swatches, count);
    OwPalette *palette = g_malloc(sizeof *palette + 4 * (size_t)swatches->len);
    *palette = (OwPalette){.count = (int)swatches->len, .colors = (uint8_t(*)[4])(palette + 1)};
    for (int i = 0; i < palette->count; i++)
        for (int c = 0; c < 4; c++)
            palette->colors[i][c] = c < 3 ? (uint8_t)g_array_index(swatches, Swatch, i).color[c] : 255;
    return palette;
}
