// What the `model` node's inputs ask for: the model, what is chosen of it, its pose and the camera.
#pragma once

#include "model/extent.h"
#include "model/render.h"
#include "model/travel.h"
#include "painter/painter.h"

typedef struct {
    OwArena *arena;
    const OwModel *model; // with its prop
    const OwPalette *palette;
    const OwClip *clip;
    OwChoice bones;
    OwMeshRole *roles;
    OwVec mount_unit; // undoes the scale of the prop's bone
    OwExtentRequest fit;
    OwExtent extent;
    OwTravel travel;
    OwPose *pose;
    float time;           // of the pose
    double laps;          // how often the clip has looped before it
    OwRenderer *renderer; // made for the first painting
    bool is_skinned;      // whether the renderer has this pose
} OwStage;

// The camera in the graph's px.
typedef struct {
    OwLook look;
    OwVec travel; // since time 0
    double facing;
    bool is_clipped;
} OwShot;

// model_stage.c
OwStage *ow_stage_open(const OwPainterCall *call, OwAssets *assets, GError **error);
// Brings the pose and the fit up to date with the call's numbers.
bool ow_stage_update(OwStage *stage, const OwPainterCall *call, GError **error);
// An input's number, with 0 for one that is not finite.
double ow_stage_number(const OwPainterCall *call, const char *name, int index);

// model_camera.c
OwShot ow_stage_shoot(const OwStage *stage, const OwPainterCall *call);
