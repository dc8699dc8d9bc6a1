// Root motion: how far a clip has carried the model over the ground.
#pragma once

#include "model/pose.h"

// All zeros is a clip that stays where it is.
typedef struct {
    enum { OW_TRAVEL_NONE, OW_TRAVEL_FOLLOW, OW_TRAVEL_STEADY } kind;
    int node;     // whose every move is travel, for OW_TRAVEL_FOLLOW
    OwVec origin; // where that node starts
    OwVec speed;  // for OW_TRAVEL_STEADY, which leaves the sway of the hips in the picture
    OwVec whole;  // by the clip's end
    float start;
} OwTravel;

// `root` is the node to follow, or -1 to look for one.
OwTravel ow_travel_find(const OwModel *model, const OwClip *clip, int root);
// `pose` is the clip's at `time`.
OwVec ow_travel_at(const OwTravel *travel, const OwPose *pose, float time);
