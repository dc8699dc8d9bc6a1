// What the readers of all model formats share. The first failure is kept, and later calls then do no harm.
#pragma once

#include "model/model.h"

typedef struct {
    OwModel *model;
    OwArena *scratch; // freed when the model is finished
    OwWatch *watch;
    size_t bytes; // spent so far, against OW_MAX_MODEL_BYTES
    GError *error;
} OwBuilder;

OwBuilder ow_builder_start(const char *path, OwWatch *watch);
// Names what has no name and works out the model's totals. Frees the builder, and the model too after a failure.
OwModel *ow_builder_finish(OwBuilder *builder, GError **error);

// Both return false. The model's path goes before the message.
bool ow_builder_fail(OwBuilder *builder, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool ow_builder_take_error(OwBuilder *builder, GError *error);
// False after any failure.
bool ow_builder_spend(OwBuilder *builder, size_t count, size_t item_size);
// Zeroed. NULL after any failure.
void *ow_builder_array(OwBuilder *builder, OwArena *arena, size_t count, size_t item_size);
// Valid UTF-8 that is safe to print, or NULL for an empty or missing name.
const char *ow_builder_name(OwBuilder *builder, const char *name);
// Takes over a picture that was just read, or the error if it was not, and gives it in 8 bits.
const OwImage *ow_builder_image(OwBuilder *builder, OwImage *image, GError *error);

// Returns the joint's index.
int ow_builder_add_joint(OwBuilder *builder, int node, OwAffine inverse_bind);
void ow_builder_add_part(OwBuilder *builder, OwPart part);
// Sorts each vertex's influences and makes them add up to 1, then gives them to the shape.
void ow_shape_set_influences(OwShape *shape, OwInfluence *influences, int count_per_vertex);

OwMaterial ow_material_default(void);
float ow_srgb_to_linear(float encoded);

// The readers.
void ow_gltf_read(OwBuilder *builder, const uint8_t *bytes, size_t size);
// `format` is "FBX" or "OBJ".
void ow_assimp_read(OwBuilder *builder, const uint8_t *bytes, size_t size, const char *format);
