// Godot's shading language, which is GLSL ES with much left out.
#pragma once

#include "export/translate.h"

// The functions of the pass, which end with ow_effect. NULL after an error.
const char *ow_godot_code(OwBundle *bundle, const OwBundlePass *pass, int version);
