// Writes an effect as the shaders, textures and project files of an engine.
#pragma once

#include "base/arena.h"
#include "orbweave.h"

// Ends with NULL.
extern const char *const ow_export_targets[];

typedef struct {
    OwDevice *device;         // draws what is baked
    int target;               // in ow_export_targets
    const char *const *fixed; // params that become constants; ends with NULL
} OwExportOptions;

typedef struct {
    const char *name; // within the output folder
    const void *bytes;
    size_t size;
} OwExportFile;

typedef struct {
    OW_LIST(OwExportFile) files;
    OW_LIST(const char *) notes; // where the export does less than the graph
} OwExport;

// The effect must be loaded without `fold_params`. Writes nothing to the output folder. NULL after an error, which
// ow_effect_errors gives.
const OwExport *ow_export(OwArena *arena, OwEffect *effect, const OwExportOptions *options);
