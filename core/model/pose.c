#include "model/pose.h"

#include <string.h>

OwPose *ow_pose_new(const OwModel *model) {
    OwPose *pose = g_new(OwPose, 1);
    *pose = (OwPose){model,
                     OW_PLACEMENT_IDENTITY,
                     g_new(OwPlacement, model->nodes.count),
                     g_new(OwAffine, model->nodes.count),
                     g_new(OwAffine, model->joints.count),
                     g_new(float, model->weights.count)};
    ow_pose_set(pose, NULL, 0);
    return pose;
}

void ow_pose_free(OwPose *pose) {
    if (!pose) return;
    g_free(pose->placements);
    g_free(pose->nodes);
    g_free(pose->joints);
    g_free(pose->weights);
    g_free(pose);
}

// The last key at or before `time`; the first if there is none.
static int find_key(const OwTrack *track, float time) {
    int key = 0;
    for (int span = track->key_count; span > 1; span -= span / 2)
        key += track->times[key + span / 2] <= time ? span / 2 : 0;
    return key;
}

static OwVec load_rotation(const float *values) {
    return (OwVec){values[0], values[1], values[2], values[3]};
}

static void sample(const OwTrack *track, float time, float *result) {
    size_t key = (size_t)find_key(track, time), width = (size_t)track->width;
    const float *from = track->values + width * (track->mode == OW_KEYS_CUBIC ? 3 * key + 1 : key);
    if (track->mode == OW_KEYS_STEP || (int)key == track->key_count - 1 || time <= track->times[key]) {
        for (size_t i = 0; i < width; i++) result[i] = from[i];
        return;
    }
    float span = track->times[key + 1] - track->times[key], s = (time - track->times[key]) / span;
    if (track->mode == OW_KEYS_CUBIC) {
        const float *leaving = from + width, *arriving = from + 2 * width, *to = from + 3 * width;
        for (size_t i = 0; i < width; i++)
            result[i] = from[i] + (to[i] - from[i]) * s * s * (3 - 2 * s) +
                        span * s * (1 - s) * (leaving[i] * (1 - s) - arriving[i] * s);
    } else if (track->kind == OW_TRACK_ROTATION) {
        OwVec rotation = ow_quat_slerp(load_rotation(from), load_rotation(from + 4), s);
        memcpy(result, &rotation, sizeof rotation);
    } else {
        for (size_t i = 0; i < width; i++) result[i] = from[i] + (from[width + i] - from[i]) * s;
    }
}

static void apply(OwPose *pose, const OwTrack *track, float time) {
    float values[4];
    sample(track, time, track->kind == OW_TRACK_WEIGHTS ? pose->weights + track->target : values);
    switch (track->kind) {
    case OW_TRACK_TRANSLATION: pose->placements[track->target].translation = ow_vec_load(values); break;
    case OW_TRACK_ROTATION: pose->placements[track->target].rotation = ow_quat_normalize(load_rotation(values)); break;
    case OW_TRACK_SCALE: pose->placements[track->target].scale = ow_vec_load(values); break;
    case OW_TRACK_WEIGHTS: break;
    }
}

void ow_pose_set(OwPose *pose, const OwClip *clip, float time) {
    const OwModel *model = pose->model;
    OW_EACH (i, model->nodes) pose->placements[i] = i == model->mount ? pose->mount : model->nodes.items[i].rest;
    OW_EACH (i, model->weights) pose->weights[i] = model->weights.items[i];
    for (int i = 0; clip && i < clip->tracks.count; i++) apply(pose, &clip->tracks.items[i], time);
    OW_EACH (i, model->nodes) {
        const OwModelNode *node = &model->nodes.items[i];
        OwAffine local = node->matrix ? *node->matrix : ow_affine_from_placement(&pose->placements[i]);
        pose->nodes[i] = node->parent < 0 ? local : ow_affine_multiply(&pose->nodes[node->parent], &local);
    }
    OW_EACH (i, model->joints)
        pose->joints[i] =
            ow_affine_multiply(&pose->nodes[model->joints.items[i].node], &model->joints.items[i].inverse_bind);
}

static inline OwAffine blend_joints(const OwAffine *joints, const OwInfluence *influences, int count) {
    OwAffine sum = {0};
    for (int i = 0; i < count && influences[i].weight > 0; i++) {
        const OwAffine *joint = &joints[influences[i].joint];
        sum.x += joint->x * influences[i].weight;
        sum.y += joint->y * influences[i].weight;
        sum.z += joint->z * influences[i].weight;
        sum.origin += joint->origin * influences[i].weight;
    }
    return sum;
}

bool ow_pose_is_mirrored(const OwPose *pose, const OwPart *part) {
    const OwAffine *joints = pose->joints + part->first_joint;
    return ow_affine_determinant(part->is_skinned ? &joints[part->shape->influences[0].joint] : joints) < 0;
}

// The inverse transpose times the determinant, which needs no division.
static inline OwAffine cofactors(const OwAffine *m) {
    return (OwAffine){ow_vec_cross(m->y, m->z), ow_vec_cross(m->z, m->x), ow_vec_cross(m->x, m->y), {0}};
}

static void add_scaled(OwVec *sums, const float *xyz, int first, int count, float weight) {
    for (int i = 0; sums && xyz && i < count; i++) sums[i] += ow_vec_load(xyz + 3 * (size_t)(first + i)) * weight;
}

void ow_pose_vertices(const OwPose *pose, const OwPart *part, int first, int count, OwVec *positions, OwVec *normals) {
    const OwShape *shape = part->shape;
    if (!shape->normals) normals = NULL;
    float side = normals && ow_pose_is_mirrored(pose, part) ? -1 : 1;
    for (int i = 0; i < count; i++) positions[i] = ow_vec_load(shape->positions + 3 * (size_t)(first + i));
    for (int i = 0; normals && i < count; i++)
        normals[i] = ow_vec_load(shape->normals + 3 * (size_t)(first + i)) * side;
    for (int i = 0; i < shape->morph_count; i++) {
        float weight = pose->weights[part->first_weight + i];
        if (weight == 0) continue;
        add_scaled(positions, shape->morphs[i].positions, first, count, weight);
        add_scaled(normals, shape->morphs[i].normals, first, count, weight * side);
    }

    const OwAffine *joints = pose->joints + part->first_joint;
    if (!part->is_skinned) {
        OwAffine matrix = *joints, normal_matrix = cofactors(joints);
        for (int i = 0; i < count; i++) positions[i] = ow_affine_point(&matrix, positions[i]);
        for (int i = 0; normals && i < count; i++) normals[i] = ow_affine_direction(&normal_matrix, normals[i]);
        return;
    }
    const OwInfluence *influences = shape->influences + (size_t)first * (size_t)shape->influence_count;
    for (int i = 0; i < count; i++, influences += shape->influence_count) {
        OwAffine matrix = blend_joints(joints, influences, shape->influence_count), normal_matrix = cofactors(&matrix);
        positions[i] = ow_affine_point(&matrix, positions[i]);
        if (normals) normals[i] = ow_affine_direction(&normal_matrix, normals[i]);
    }
}
