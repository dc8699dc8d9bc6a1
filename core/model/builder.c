#include "model/builder.h"

#include "base/limits.h"
#include "model/pose.h"

#include <string.h>

enum { LONGEST_NAME = 256 };
static const double TRUNK_SHARE = 0.9;

OwBuilder ow_builder_start(const char *path, OwWatch *watch) {
    OwArena *arena = ow_arena_new();
    OwModel *model = OW_NEW(arena, OwModel);
    *model = (OwModel){.arena = arena, .path = ow_arena_string(arena, path, strlen(path)), .mount = -1};
    return (OwBuilder){.model = model, .scratch = ow_arena_new(), .watch = watch};
}

bool ow_builder_fail(OwBuilder *builder, const char *format, ...) {
    if (builder->error) return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_fail(&builder->error, "%s: %s", builder->model->path, reason);
}

bool ow_builder_take_error(OwBuilder *builder, GError *error) {
    ow_builder_fail(builder, "%s", error->message);
    g_error_free(error);
    return false;
}

bool ow_builder_spend(OwBuilder *builder, size_t count, size_t item_size) {
    if (item_size && count > (OW_MAX_MODEL_BYTES - builder->bytes) / item_size)
        return ow_builder_fail(builder, "the model unpacks to over the limit of %d MB", OW_MAX_MODEL_BYTES >> 20);
    builder->bytes += count * item_size;
    return !builder->error;
}

void *ow_builder_array(OwBuilder *builder, OwArena *arena, size_t count, size_t item_size) {
    return ow_builder_spend(builder, count, item_size) ? ow_arena_alloc(arena, count * item_size) : NULL;
}

const char *ow_builder_name(OwBuilder *builder, const char *name) {
    if (!name || !*name) return NULL;
    g_autofree char *valid = g_utf8_make_valid(name, (gssize)strnlen(name, LONGEST_NAME));
    g_autoptr(GString) clean = g_string_new("");
    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        g_string_append_unichar(clean, g_unichar_iscntrl(g_utf8_get_char(c)) ? ' ' : g_utf8_get_char(c));
    const char *stripped = g_strstrip(clean->str);
    return *stripped ? ow_arena_string(builder->model->arena, stripped, strlen(stripped)) : NULL;
}

const OwImage *ow_builder_image(OwBuilder *builder, OwImage *image, GError *error) {
    if (!image) {
        ow_builder_take_error(builder, error);
        return NULL;
    }
    ow_arena_defer(builder->model->arena, image, (GDestroyNotify)ow_image_free);
    size_t pixel_count = (size_t)image->width * (size_t)image->height;
    if (!ow_builder_spend(builder, pixel_count, ow_pixel_size(image->type))) return NULL;
    uint8_t *narrow = image->pixels;
    for (size_t i = 0; image->type != OW_SAMPLE_U8 && i < pixel_count * 4; i++) {
        float value =
            image->type == OW_SAMPLE_U16 ? ((uint16_t *)image->pixels)[i] / 65535.0f : ((float *)image->pixels)[i];
        narrow[i] = (uint8_t)(fminf(fmaxf(value, 0), 1) * 255 + 0.5f);
    }
    image->type = OW_SAMPLE_U8;
    return image;
}

int ow_builder_add_joint(OwBuilder *builder, int node, OwAffine inverse_bind) {
    OwModel *model = builder->model;
    OW_PUSH(model->arena, model->joints, (OwJoint){inverse_bind, node});
    return model->joints.count - 1;
}

void ow_builder_add_part(OwBuilder *builder, OwPart part) {
    OwModel *model = builder->model;
    const OwShape *shape = part.shape;
    if (shape->vertex_count > OW_MAX_MODEL_VERTICES - model->vertex_count ||
        shape->triangle_count > OW_MAX_MODEL_TRIANGLES - model->triangle_count)
        ow_builder_fail(builder, "the model is over the limit of %d vertices or %d triangles", OW_MAX_MODEL_VERTICES,
                        OW_MAX_MODEL_TRIANGLES);
    // Shapes are shared, but each use of one is posed apart, at a cost that grows with its morphs.
    size_t posing = (size_t)shape->vertex_count * (size_t)(shape->morph_count + shape->influence_count);
    if (!ow_builder_spend(builder, 1, 4 * sizeof part + posing) || !shape->triangle_count) return;
    part.first_vertex = model->vertex_count;
    part.first_triangle = model->triangle_count;
    model->vertex_count += shape->vertex_count;
    model->triangle_count += shape->triangle_count;
    OW_PUSH(model->arena, model->parts, part);
}

static void tidy_influences(OwInfluence *influences, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        OwInfluence next = {influences[i].joint, fmaxf(influences[i].weight, 0)};
        total += next.weight;
        int at = i;
        for (; at > 0 && influences[at - 1].weight < next.weight; at--) influences[at] = influences[at - 1];
        influences[at] = next;
    }
    if (total == 0) influences[0].weight = 1;
    for (int i = 0; total > 0 && i < count; i++) influences[i].weight = (float)(influences[i].weight / total);
}

void ow_shape_set_influences(OwShape *shape, OwInfluence *influences, int count_per_vertex) {
    shape->influences = influences;
    shape->influence_count = count_per_vertex;
    for (int vertex = 0; vertex < shape->vertex_count; vertex++, influences += count_per_vertex) {
        tidy_influences(influences, count_per_vertex);
        for (int i = 0; i < count_per_vertex && influences[i].weight > 0; i++)
            shape->joint_count = MAX(shape->joint_count, (int)influences[i].joint + 1);
    }
}

OwMaterial ow_material_default(void) {
    return (OwMaterial){.coats[OW_COAT_BASE].factor = {1, 1, 1, 1}, .cutoff = 0.5f};
}

float ow_srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static const OwGamma *make_gamma(OwArena *arena) {
    OwGamma *gamma = OW_NEW(arena, OwGamma);
    for (int code = 0, step = 0; code < 256; code++) {
        gamma->to_linear[code] = ow_srgb_to_linear(code / 255.0f);
        float boundary = ow_srgb_to_linear((code + 0.5f) / 255) * (OW_LINEAR_STEPS - 1);
        while (step < OW_LINEAR_STEPS && step < boundary) gamma->from_linear[step++] = (uint8_t)code;
    }
    return gamma;
}

// `taken` maps each name to the last number that was put after it.
static const char *unique_name(OwArena *arena, GHashTable *taken, const char *name, const char *kind, int index) {
    if (!name) name = ow_arena_printf(arena, "%s%d", kind, index);
    const char *unique = name;
    int number = GPOINTER_TO_INT(g_hash_table_lookup(taken, name));
    while (g_hash_table_contains(taken, unique)) unique = ow_arena_printf(arena, "%s.%03d", name, ++number);
    g_hash_table_insert(taken, (void *)unique, NULL);
    g_hash_table_insert(taken, (void *)name, GINT_TO_POINTER(number));
    return unique;
}

static void name_everything(OwModel *model) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    OW_EACH (i, model->nodes)
        model->nodes.items[i].name = unique_name(model->arena, taken, model->nodes.items[i].name, "node", i);
    g_hash_table_remove_all(taken);
    OW_EACH (i, model->meshes)
        model->meshes.items[i] = unique_name(model->arena, taken, model->meshes.items[i], "mesh", i);
    g_hash_table_remove_all(taken);
    OW_EACH (i, model->clips)
        model->clips.items[i].name = unique_name(model->arena, taken, model->clips.items[i].name, "clip", i);
}

static void time_clip(OwClip *clip) {
    OW_EACH (i, clip->tracks) {
        const OwTrack *track = &clip->tracks.items[i];
        clip->start = i ? fminf(clip->start, track->times[0]) : track->times[0];
        clip->end = fmaxf(i ? clip->end : clip->start, track->times[track->key_count - 1]);
    }
}

static void weigh_nodes(OwModel *model) {
    g_autofree double *loads = g_new0(double, model->nodes.count);
    OW_EACH (p, model->parts) {
        const OwPart *part = &model->parts.items[p];
        const OwShape *shape = part->shape;
        const OwJoint *joints = model->joints.items + part->first_joint;
        if (!part->is_skinned) loads[joints->node] += shape->vertex_count;
        for (size_t i = 0; part->is_skinned && i < (size_t)shape->vertex_count * (size_t)shape->influence_count; i++)
            if (shape->influences[i].weight > 0)
                loads[joints[shape->influences[i].joint].node] += shape->influences[i].weight;
    }
    model->trunk = -1;
    for (int i = model->nodes.count - 1; i >= 0; i--) {
        OwModelNode *node = &model->nodes.items[i];
        node->moves_vertices = loads[i] > 0;
        if (node->parent >= 0) loads[node->parent] += loads[i];
        if (model->trunk < 0 && loads[i] >= TRUNK_SHARE * model->vertex_count) model->trunk = i;
    }
}

static void measure(OwBuilder *builder) {
    OwModel *model = builder->model;
    g_autoptr(OwPose) pose = ow_pose_new(model);
    model->low = ow_vec_all(INFINITY);
    model->high = -model->low;
    OW_EACH (p, model->parts) {
        const OwPart *part = &model->parts.items[p];
        for (int vertex = 0; vertex < part->shape->vertex_count; vertex++) {
            OwVec position;
            ow_pose_vertices(pose, part, vertex, 1, &position, NULL);
            if (!isfinite(ow_vec_dot(position, position))) ow_builder_fail(builder, "a vertex is too far away to draw");
            model->low = ow_vec_min(position, model->low);
            model->high = ow_vec_max(position, model->high);
        }
    }
    OwVec sides = model->high - model->low;
    model->size = fmaxf(sides[0], fmaxf(sides[1], sides[2]));
}

OwModel *ow_builder_finish(OwBuilder *builder, GError **error) {
    OwModel *model = builder->model;
    ow_arena_free(builder->scratch);
    if (!model->parts.count) ow_builder_fail(builder, "the model has no triangles to draw");
    if (!builder->error) {
        if (!model->clips.count) OW_PUSH(model->arena, model->clips, (OwClip){.name = "still"});
        OW_EACH (i, model->clips) time_clip(&model->clips.items[i]);
        if (model->mount < 0) model->first_prop_mesh = model->meshes.count;
        model->gamma = make_gamma(model->arena);
        name_everything(model);
        weigh_nodes(model);
        measure(builder);
    }
    if (!builder->error) return model;
    g_propagate_error(error, builder->error);
    ow_model_free(model);
    return NULL;
}
