// Moves a scene's values to a time.
#pragma once

#include "compile/scene.h"

// Evaluates the values at `time`, after the scripts' updates up to there.
bool ow_scene_advance(OwScene *scene, double time, OwErrors *errors);
// The frame up to which state is replayed for `time`, when it has `reached` one already; -1 after an error.
long ow_scene_replayed_frame(const OwScene *scene, double time, long reached, OwErrors *errors);
