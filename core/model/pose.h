// Where a model's nodes and vertices are at one moment of a clip.
#pragma once

#include "model/model.h"

typedef struct {
    const OwModel *model;
    OwPlacement mount;       // of an attached prop; set it before ow_pose_set
    OwPlacement *placements; // of each node in its parent
    OwAffine *nodes, *joints;
    float *weights;
} OwPose;

// At rest.
OwPose *ow_pose_new(const OwModel *model);
void ow_pose_free(OwPose *pose);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwPose, ow_pose_free)

// `time` is on the clock of the clip's keys, and is held outside them. A NULL clip is the rest pose.
void ow_pose_set(OwPose *pose, const OwClip *clip, float time);
// Morphs and skins a run of a part's vertices. `normals` may be NULL, and are not of unit length.
void ow_pose_vertices(const OwPose *pose, const OwPart *part, int first, int count, OwVec *positions, OwVec *normals);
// Whether the part is seen as in a mirror, so that its front faces run clockwise.
bool ow_pose_is_mirrored(const OwPose *pose, const OwPart *part);
