// Runs one plan on one device.
#pragma once

#include "gpu/gpu.h"

typedef struct OwPlayer OwPlayer;

// All of these are called between ow_gpu_enter and ow_gpu_leave. NULL after an error.
OwPlayer *ow_player_new(OwDevice *device, const OwPlan *plan, OwAssets *assets, OwErrors *errors);
void ow_player_free(OwPlayer *player);
// `output` must keep what the last call drew in it.
bool ow_player_draw(OwPlayer *player, double time, OwGpuTexture *output, OwErrors *errors);
// What a pass that is not transient last drew. It has no name if no frame has needed it.
OwGpuTexture *ow_player_texture(OwPlayer *player, const OwPass *pass);
// Until it is given NULL, draws wait for each pass and add its time to `milliseconds`, by the pass's index.
void ow_player_time_passes(OwPlayer *player, double *milliseconds);
// Makes the next draw redraw everything.
void ow_player_forget(OwPlayer *player);
