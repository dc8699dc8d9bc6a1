// assimp's node tree, bones and animations.
#include "model/assimp.h"

#include <string.h>

typedef struct {
    const struct aiNode *source;
    int parent;
    int first_weight, weight_count;
} Node;

typedef struct {
    OwAssimp *assimp;
    OwBuilder *builder;
    OwModel *model;
    OW_LIST(Node) nodes;
    GHashTable *indices; // of nodes, plus 1, by name
    const OwShape **shapes;
} Scene;

static OwAffine affine_of(const struct aiMatrix4x4 *m) {
    return (OwAffine){
        {m->a1, m->b1, m->c1, 0}, {m->a2, m->b2, m->c2, 0}, {m->a3, m->b3, m->c3, 0}, {m->a4, m->b4, m->c4, 0}};
}

static double setting(const struct aiScene *scene, const char *key, double fallback) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (!g_str_equal(data->mKeys[i].data, key)) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return fallback;
}

// From the axes that an FBX file declares, and its multiple of a centimetre, to ours and to metres.
static OwAffine fbx_to_standard(const struct aiScene *scene) {
    static const char *const KEYS[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    OwVec columns[3] = {{0}};
    for (int ours = 0; ours < 3; ours++) {
        int theirs = (int)fmin(fmax(setting(scene, KEYS[ours][0], ours), 0), 2);
        columns[theirs][ours] = (float)(setting(scene, KEYS[ours][1], 1) * setting(scene, "UnitScaleFactor", 1) / 100);
    }
    return (OwAffine){columns[0], columns[1], columns[2], {0}};
}

// -1 when there is none.
static int find_node(const Scene *scene, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(scene->indices, name)) - 1;
}

static void add_nodes(Scene *scene) {
    OwArena *scratch = scene->builder->scratch;
    OW_LIST(Node) waiting = {0};
    OW_PUSH(scratch, waiting, (Node){.source = scene->assimp->scene->mRootNode, .parent = -1});
    while (waiting.count) {
        Node node = waiting.items[--waiting.count];
        const struct aiNode *source = node.source;
        bool is_fbx_root = node.parent < 0 && scene->assimp->is_fbx;
        OwAffine matrix = is_fbx_root ? fbx_to_standard(scene->assimp->scene) : affine_of(&source->mTransformation);
        OW_PUSH(scene->model->arena, scene->model->nodes,
                (OwModelNode){.name = ow_builder_name(scene->builder, source->mName.data),
                              .parent = node.parent,
                              .rest = OW_PLACEMENT_IDENTITY,
                              .matrix = ow_arena_copy(scene->model->arena, &matrix, sizeof matrix),
                              .is_bone = node.parent >= 0});
        OW_PUSH(scratch, scene->nodes, node);
        // A mesh may share its name with a bone, and the bone is the one that is looked for.
        if (!source->mNumMeshes || find_node(scene, source->mName.data) < 0)
            g_hash_table_insert(scene->indices, (void *)source->mName.data, GINT_TO_POINTER(scene->nodes.count));
        for (unsigned i = source->mNumChildren; i-- > 0;)
            OW_PUSH(scratch, waiting, (Node){.source = source->mChildren[i], .parent = scene->nodes.count - 1});
    }
}

static void add_part(Scene *scene, int index, const struct aiMesh *mesh, const OwShape *shape) {
    OwModel *model = scene->model;
    Node *node = &scene->nodes.items[index];
    for (; node->weight_count < shape->morph_count; node->weight_count++) OW_PUSH(model->arena, model->weights, 0);
    OwPart part = {.shape = shape,
                   .mesh = model->meshes.count - 1,
                   .first_joint = model->joints.count,
                   .first_weight = node->first_weight,
                   .is_skinned = mesh->mNumBones > 0};
    if (part.is_skinned) model->nodes.items[index].is_bone = false;
    if (!ow_builder_spend(scene->builder, mesh->mNumBones, 4 * sizeof(OwJoint))) return;
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        int bone = find_node(scene, mesh->mBones[i]->mName.data);
        ow_builder_add_joint(scene->builder, bone < 0 ? index : bone,
                             bone < 0 ? OW_AFFINE_IDENTITY : affine_of(&mesh->mBones[i]->mOffsetMatrix));
    }
    ow_builder_add_joint(scene->builder, index, OW_AFFINE_IDENTITY);
    ow_builder_add_part(scene->builder, part);
}

static void add_mesh(Scene *scene, int index) {
    OwModel *model = scene->model;
    Node *node = &scene->nodes.items[index];
    node->first_weight = model->weights.count;
    if (node->source->mNumMeshes) OW_PUSH(model->arena, model->meshes, model->nodes.items[index].name);
    for (unsigned i = 0; i < node->source->mNumMeshes; i++) {
        unsigned mesh = node->source->mMeshes[i];
        if (scene->shapes[mesh]) add_part(scene, index, scene->assimp->scene->mMeshes[mesh], scene->shapes[mesh]);
    }
}

typedef struct {
    float *times, *values;
} Keys;

// The caller fills the keys in. They are NULL if there are none.
static Keys add_track(Scene *scene, OwClip *clip, OwTrackKind kind, int target, int width, unsigned count) {
    OwArena *arena = scene->model->arena;
    float *times = count ? ow_builder_array(scene->builder, arena, count, (size_t)(width + 1) * sizeof(float)) : NULL;
    if (!times) return (Keys){0};
    OW_PUSH(arena, clip->tracks, (OwTrack){kind, OW_KEYS_LINEAR, target, (int)count, width, times, times + count});
    return (Keys){times, times + count};
}

static void set_time(Keys keys, size_t key, double seconds) {
    keys.times[key] = fmaxf(isfinite((float)seconds) ? (float)seconds : 0, key ? keys.times[key - 1] : -INFINITY);
}

static void add_vectors(Scene *scene, OwClip *clip, OwTrackKind kind, int node, const struct aiVectorKey *source,
                        unsigned count, double tick) {
    Keys keys = add_track(scene, clip, kind, node, 3, count);
    for (size_t i = 0; keys.times && i < count; i++) {
        set_time(keys, i, source[i].mTime * tick);
        memcpy(keys.values + 3 * i, &source[i].mValue, 3 * sizeof(float));
    }
}

// Gives an animated node a placement in place of its matrix. Any skew is lost.
static void split_matrix(OwModelNode *node) {
    const OwAffine *m = node->matrix;
    if (!m) return;
    OwVec scale = {copysignf(ow_vec_length(m->x), ow_affine_determinant(m)), ow_vec_length(m->y), ow_vec_length(m->z),
                   0};
    OwVec x = m->x / scale[0], y = m->y / scale[1], z = m->z / scale[2];
    // Each row is the quaternion times one of its own components; the largest is the most exact.
    OwVec rows[4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
                     {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                     {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                     {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
    int best = 0;
    for (int i = 1; i < 4; i++) best = rows[i][i] > rows[best][best] ? i : best;
    node->rest = (OwPlacement){m->origin, ow_quat_normalize(rows[best]), scale};
    node->matrix = NULL;
}

static void add_motion(Scene *scene, OwClip *clip, const struct aiNodeAnim *channel, double tick) {
    int node = find_node(scene, channel->mNodeName.data);
    if (node < 0) return;
    split_matrix(&scene->model->nodes.items[node]);
    add_vectors(scene, clip, OW_TRACK_TRANSLATION, node, channel->mPositionKeys, channel->mNumPositionKeys, tick);
    add_vectors(scene, clip, OW_TRACK_SCALE, node, channel->mScalingKeys, channel->mNumScalingKeys, tick);
    Keys keys = add_track(scene, clip, OW_TRACK_ROTATION, node, 4, channel->mNumRotationKeys);
    for (size_t i = 0; keys.times && i < channel->mNumRotationKeys; i++) {
        struct aiQuaternion q = channel->mRotationKeys[i].mValue;
        set_time(keys, i, channel->mRotationKeys[i].mTime * tick);
        memcpy(keys.values + 4 * i, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof(float));
    }
}

static void add_morphing(Scene *scene, OwClip *clip, const struct aiMeshMorphAnim *channel, double tick) {
    // The channel is named "<node>*<mesh number>".
    g_autofree char *name = g_strndup(channel->mName.data, strcspn(channel->mName.data, "*"));
    int index = find_node(scene, name), width = index < 0 ? 0 : scene->nodes.items[index].weight_count;
    if (!width) return;
    Keys keys =
        add_track(scene, clip, OW_TRACK_WEIGHTS, scene->nodes.items[index].first_weight, width, channel->mNumKeys);
    for (size_t i = 0; keys.times && i < channel->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        float *weights = keys.values + i * (size_t)width;
        set_time(keys, i, key->mTime * tick);
        if (i) memcpy(weights, weights - width, (size_t)width * sizeof(float));
        for (unsigned j = 0; j < key->mNumValuesAndWeights; j++)
            if (key->mValues[j] < (unsigned)width) weights[key->mValues[j]] = (float)key->mWeights[j];
    }
}

static void add_clip(Scene *scene, const struct aiAnimation *animation) {
    OwClip clip = {.name = ow_builder_name(scene->builder, animation->mName.data)};
    double tick = 1 / (animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25);
    for (unsigned i = 0; i < animation->mNumChannels; i++) add_motion(scene, &clip, animation->mChannels[i], tick);
    for (unsigned i = 0; i < animation->mNumMorphMeshChannels; i++)
        add_morphing(scene, &clip, animation->mMorphMeshChannels[i], tick);
    OW_PUSH(scene->model->arena, scene->model->clips, clip);
}

void ow_assimp_read_scene(OwAssimp *assimp) {
    OwBuilder *builder = assimp->builder;
    const struct aiScene *source = assimp->scene;
    Scene scene = {.assimp = assimp,
                   .builder = builder,
                   .model = builder->model,
                   .indices = ow_arena_table(builder->scratch, g_str_hash, g_str_equal),
                   .shapes = OW_NEW_ARRAY(builder->scratch, const OwShape *, source->mNumMeshes)};
    for (unsigned i = 0; i < source->mNumMeshes; i++) scene.shapes[i] = ow_assimp_shape(assimp, source->mMeshes[i]);
    add_nodes(&scene);
    OW_EACH (i, scene.nodes) add_mesh(&scene, i);
    for (unsigned i = 0; i < source->mNumAnimations; i++) add_clip(&scene, source->mAnimations[i]);
}
