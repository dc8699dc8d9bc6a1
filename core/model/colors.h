// A model's own palette.
#pragma once

#include "asset/palette.h"
#include "model/model.h"

// At most `count` colours that the model's triangles show in full light, commonest first: all of them, if there are
// no more than that. Free it with g_free.
OwPalette *ow_model_palette(const OwModel *model, int count);
