// Making an export's files. Whatever users wrote goes through one of these, so that it stays text.
#pragma once

#include "export/bundle.h"

// Keeps a copy of the bytes.
void ow_bundle_add_file(OwBundle *bundle, const char *name, const void *bytes, size_t size);
void ow_bundle_add_text(OwBundle *bundle, const char *name, const char *text);
// templates/`name`, with each {{key}} replaced. `pairs` holds keys and texts in turn, and ends with NULL.
// {{name}}, {{width}} and {{height}} are the bundle's.
const char *ow_template(OwBundle *bundle, const char *name, const char *const *pairs);
#define OW_TEMPLATE(bundle, name, ...) ow_template(bundle, name, (const char *[]){__VA_ARGS__, NULL})

// A float literal, or a vector of them.
const char *ow_literal(OwBundle *bundle, const double *numbers, int count);
const char *ow_number(OwBundle *bundle, double number);
// A double in full, whatever the locale.
const char *ow_exact_number(OwBundle *bundle, double number);
// The same numbers between commas, with nothing around them.
const char *ow_number_list(OwBundle *bundle, const double *numbers, int count);
// The param's value as a GLSL constant of its type.
const char *ow_param_literal(OwBundle *bundle, const OwBundleParam *param);
// Its doc and range as a comment to end a line with, or "".
const char *ow_param_comment(OwBundle *bundle, const OwBundleParam *param);
bool ow_param_has_range(const OwParam *param);
// Whether some shading language or engine has a use for the name.
bool ow_name_is_reserved(const char *name);

OwSpan ow_tokens_of(OwArena *arena, const char *code);

// A texture's pixels: a PNG or an EXR by its type, or a float one's as little-endian half floats.
GBytes *ow_texture_encode(const OwBundleTexture *texture);
GBytes *ow_texture_halves(const OwBundleTexture *texture);
// textures/NAME.png or .exr. Adding the file returns the same.
const char *ow_picture_file(OwBundle *bundle, const OwBundleTexture *texture);
const char *ow_bundle_add_picture(OwBundle *bundle, const OwBundleTexture *texture);
