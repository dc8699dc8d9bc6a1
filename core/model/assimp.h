// The parts of the FBX and OBJ reader. assimp is loaded only for such a file, as linking it slows every start.
#pragma once

#include "model/builder.h"

#include <assimp/material.h>
#include <assimp/scene.h>

typedef struct {
    OwBuilder *builder;
    const struct aiScene *scene;
    bool is_fbx;
    GHashTable *images; // by the name that the file gives
    __typeof__(aiGetMaterialFloatArray) *get_floats;
    __typeof__(aiGetMaterialTexture) *get_texture;
} OwAssimp;

// assimp_mesh.c. NULL for points and lines, or after a failure.
const OwShape *ow_assimp_shape(OwAssimp *assimp, const struct aiMesh *mesh);
// assimp_scene.c
void ow_assimp_read_scene(OwAssimp *assimp);
