// The parts of the glTF 2.0 reader. After a failure every getter gives something harmless: a default, or no item.
#pragma once

#include "model/builder.h"

#include <cJSON.h>

typedef enum {
    OW_GLTF_ACCESSORS,
    OW_GLTF_ANIMATIONS,
    OW_GLTF_BUFFERS,
    OW_GLTF_VIEWS,
    OW_GLTF_IMAGES,
    OW_GLTF_MATERIALS,
    OW_GLTF_MESHES,
    OW_GLTF_NODES,
    OW_GLTF_SAMPLERS,
    OW_GLTF_SCENES,
    OW_GLTF_SKINS,
    OW_GLTF_TEXTURES,
    OW_GLTF_LIST_COUNT,
} OwGltfListKind;

// A JSON value, and the entry of a top-level list in which it stands. `json` is NULL for no item.
typedef struct {
    const cJSON *json;
    const char *list;
    int index;
} OwGltfItem;

typedef struct {
    OwGltfItem *items;
    const void **made; // what each was turned into, once it is needed
    int count;
} OwGltfList;

typedef struct {
    const uint8_t *bytes;
    size_t size;
} OwGltfBytes;

typedef struct {
    OwBuilder *builder;
    OwGltfItem root;
    OwGltfBytes binary; // a GLB's own buffer
    OwGltfList lists[OW_GLTF_LIST_COUNT];
} OwGltf;

// gltf_json.c
bool ow_gltf_fail(OwGltf *gltf, OwGltfItem item, const char *format, ...) G_GNUC_PRINTF(3, 4);
// The member `key`, which must be of the cJSON type given if it is there.
OwGltfItem ow_gltf_member(OwGltf *gltf, OwGltfItem item, const char *key, int type);
OwGltfItem ow_gltf_extension(OwGltf *gltf, OwGltfItem item, const char *name);
OwGltfList ow_gltf_list(OwGltf *gltf, OwGltfItem item, const char *key);
bool ow_gltf_require(OwGltf *gltf, OwGltfItem item, const char *key);
// A whole number from 0 to INT_MAX.
int ow_gltf_integer(OwGltf *gltf, OwGltfItem item, const char *key, int fallback);
const char *ow_gltf_string(OwGltf *gltf, OwGltfItem item, const char *key, const char *fallback);
bool ow_gltf_flag(OwGltf *gltf, OwGltfItem item, const char *key);
// The place of the string among `choices`, which end with NULL; 0 if it is missing.
int ow_gltf_choice(OwGltf *gltf, OwGltfItem item, const char *key, const char *const *choices);
float ow_gltf_number(OwGltf *gltf, OwGltfItem item, const char *key, float fallback);
// Leaves `numbers` as they are, and returns false, if the key is missing.
bool ow_gltf_numbers(OwGltf *gltf, OwGltfItem item, const char *key, float *numbers, int count);
// The entry of `list` that `reference` gives the index of.
OwGltfItem ow_gltf_entry(OwGltf *gltf, OwGltfItem reference, const OwGltfList *list);
OwGltfItem ow_gltf_follow(OwGltf *gltf, OwGltfItem item, const char *key, OwGltfListKind kind);

// gltf_data.c
// An accessor's numbers, in the model's arena. `values` is NULL for no accessor.
typedef struct {
    const float *values;
    int count, width;
    bool is_whole;
} OwGltfArray;

// The accessor that `key` names, whose elements must have `width` numbers unless that is 0.
OwGltfArray ow_gltf_array(OwGltf *gltf, OwGltfItem item, const char *key, int width);
const OwImage *ow_gltf_image(OwGltf *gltf, OwGltfItem image);

// gltf_mesh.c
typedef struct {
    OW_LIST(const OwShape *) shapes;
    int morph_count;
} OwGltfMesh;

const OwGltfMesh *ow_gltf_mesh(OwGltf *gltf, OwGltfItem mesh);

// gltf_scene.c
void ow_gltf_read_scene(OwGltf *gltf);
