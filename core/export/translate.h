// Other shading languages. Users' nodes are any GLSL, so glslang and spirv-cross, run as programs, spell out what the
// stricter languages will not guess.
#pragma once

#include "export/text.h"

typedef enum { OW_LANGUAGE_ES, OW_LANGUAGE_HLSL } OwLanguage;

// The pass as a GLSL 3.30 fragment shader with `ow_uv`, `ow_seconds` and `ow_color`.
const char *ow_fragment_shader(OwBundle *bundle, const OwBundlePass *pass);
// The declarations of that shader in another language, without those three and without main(). ES has no precisions,
// and no two functions have one name. False after an error.
bool ow_translate(OwBundle *bundle, const OwBundlePass *pass, OwLanguage language, OwOutline *outline);
// Appends tokens with the spacing that they had.
void ow_write_tokens(GString *out, OwSpan span);
// Starts a new line for the item, after an empty one if it is a function.
void ow_begin_item(GString *out, const OwItem *item);
bool ow_item_is_uniform(const OwItem *item);
