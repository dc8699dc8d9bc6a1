#include "model/travel.h"

// As shares of the model's size.
static const float LEAST_TRAVEL = 0.02f, NEAR_GROUND = 0.1f;
// Quaternions this alike are within about 15 degrees.
static const float SAME_ROTATION = 0.991f;
static const OwVec GROUND_PLANE = {1, 0, 1, 0};

static bool is_cycle(const OwPose *first, const OwPose *last) {
    OW_EACH (i, first->model->nodes)
        if (first->model->nodes.items[i].moves_vertices &&
            fabsf(ow_quat_dot(first->placements[i].rotation, last->placements[i].rotation)) < SAME_ROTATION)
            return false;
    return true;
}

static OwVec step_of(const OwPose *first, const OwPose *last, int node) {
    return (last->nodes[node].origin - first->nodes[node].origin) * GROUND_PLANE;
}

// The highest node in the tree that takes the whole model somewhere else, or -1.
static int find_carrier(const OwPose *first, const OwPose *last) {
    const OwModel *model = first->model;
    int carrier = -1;
    for (int node = model->trunk; node >= 0; node = model->nodes.items[node].parent)
        if (ow_vec_length(step_of(first, last, node)) > LEAST_TRAVEL * model->size) carrier = node;
    return carrier;
}

// As a root bone does, and hips do not.
static bool rests_on_ground(const OwModel *model, int node) {
    g_autoptr(OwPose) rest = ow_pose_new(model);
    return rest->nodes[node].origin[1] - model->low[1] < NEAR_GROUND * (model->high[1] - model->low[1]);
}

OwTravel ow_travel_find(const OwModel *model, const OwClip *clip, int root) {
    if (clip->end <= clip->start) return (OwTravel){0};
    g_autoptr(OwPose) first = ow_pose_new(model);
    g_autoptr(OwPose) last = ow_pose_new(model);
    ow_pose_set(first, clip, clip->start);
    ow_pose_set(last, clip, clip->end);
    int node = root >= 0 ? root : find_carrier(first, last);
    if (node < 0) return (OwTravel){0};
    OwVec step = step_of(first, last, node);
    if (root >= 0 || rests_on_ground(model, node))
        return (OwTravel){.kind = OW_TRAVEL_FOLLOW, .node = node, .origin = first->nodes[node].origin, .whole = step};
    // The hips also end up elsewhere when a character sits or falls, which is no travel.
    if (!is_cycle(first, last) && ow_vec_length(step) < model->size) return (OwTravel){0};
    return (OwTravel){
        .kind = OW_TRAVEL_STEADY, .speed = step / (clip->end - clip->start), .whole = step, .start = clip->start};
}

OwVec ow_travel_at(const OwTravel *travel, const OwPose *pose, float time) {
    if (travel->kind == OW_TRAVEL_FOLLOW) return (pose->nodes[travel->node].origin - travel->origin) * GROUND_PLANE;
    return travel->speed * (time - travel->start);
}
