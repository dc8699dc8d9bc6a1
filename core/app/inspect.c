#include "app/command.h"
#include "model/model.h"

#include <cJSON.h>
#include <stdio.h>

enum { DEEPEST_INDENT = 24 };

// Of each mesh.
static int *count_triangles(const OwModel *model) {
    int *counts = g_new0(int, model->meshes.count);
    OW_EACH (i, model->parts) counts[model->parts.items[i].mesh] += model->parts.items[i].shape->triangle_count;
    return counts;
}

// Each node's nearest ancestor that is a bone, or -1.
static int *find_parent_bones(const OwModel *model) {
    int *parents = g_new(int, model->nodes.count);
    OW_EACH (i, model->nodes) {
        int parent = model->nodes.items[i].parent;
        parents[i] = parent < 0 || model->nodes.items[parent].is_bone ? parent : parents[parent];
    }
    return parents;
}

static void print_text(const OwModel *model, const int *triangles, const int *parents) {
    OwVec size = model->high - model->low;
    printf("%s: %d triangles; %.4g wide, %.4g tall and %.4g deep at rest\n\nClips:\n", model->path,
           model->triangle_count, size[0], size[1], size[2]);
    OW_EACH (i, model->clips)
        printf("  %-40s %7.3f s\n", model->clips.items[i].name, ow_clip_duration(&model->clips.items[i]));
    printf("\nMeshes:\n");
    OW_EACH (i, model->meshes) printf("  %-40s %7d triangles\n", model->meshes.items[i], triangles[i]);
    printf("\nBones:\n");
    g_autofree int *depths = g_new0(int, model->nodes.count);
    OW_EACH (i, model->nodes) {
        depths[i] = parents[i] < 0 ? 1 : MIN(depths[parents[i]] + 1, DEEPEST_INDENT);
        if (model->nodes.items[i].is_bone) printf("%*s%s\n", 2 * depths[i], "", model->nodes.items[i].name);
    }
}

static cJSON *add_entry(cJSON *list, const char *name) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddItemToArray(list, entry);
    return entry;
}

static void print_json(const OwModel *model, const int *triangles, const int *parents) {
    cJSON *root = cJSON_CreateObject();
    OwVec size = model->high - model->low;
    cJSON_AddNumberToObject(root, "triangles", model->triangle_count);
    cJSON_AddItemToObject(root, "size", cJSON_CreateDoubleArray((double[]){size[0], size[1], size[2]}, 3));
    cJSON *clips = cJSON_AddArrayToObject(root, "clips"), *meshes = cJSON_AddArrayToObject(root, "meshes");
    cJSON *bones = cJSON_AddArrayToObject(root, "bones");
    OW_EACH (i, model->clips)
        cJSON_AddNumberToObject(add_entry(clips, model->clips.items[i].name), "duration",
                                ow_clip_duration(&model->clips.items[i]));
    OW_EACH (i, model->meshes)
        cJSON_AddNumberToObject(add_entry(meshes, model->meshes.items[i]), "triangles", triangles[i]);
    OW_EACH (i, model->nodes)
        if (model->nodes.items[i].is_bone)
            cJSON_AddItemToObject(add_entry(bones, model->nodes.items[i].name), "parent",
                                  parents[i] < 0 ? cJSON_CreateNull()
                                                 : cJSON_CreateString(model->nodes.items[parents[i]].name));
    char *text = cJSON_Print(root);
    printf("%s\n", text);
    cJSON_free(text);
    cJSON_Delete(root);
}

static bool run_inspect(const OwArguments *arguments, GError **error) {
    g_autoptr(OwAssets) assets = ow_assets_new(NULL);
    const OwModel *model = ow_model_get(assets, ow_operand(arguments, 0), error);
    if (!model) return false;
    g_autofree int *triangles = count_triangles(model), *parents = find_parent_bones(model);
    (ow_flag(arguments, "json") ? print_json : print_text)(model, triangles, parents);
    return true;
}

static const OwOption OPTIONS[] = {
    {.name = "json", .doc = "Print JSON"},
    {0},
};

const OwCommand ow_inspect_command = {
    .name = "inspect",
    .usage = "MODEL [--json]",
    .summary = "List a 3D model's clips, meshes and bones",
    .details = "These are the names that the `model` node and the sprite baker take.",
    .examples = "orbweave inspect Knight.glb\n",
    .min_operands = 1,
    .max_operands = 1,
    .options = {OPTIONS},
    .run = run_inspect,
};
