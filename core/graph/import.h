// Shaders that were written for another host (Shadertoy, ISF), turned into a node's code. The work is done on tokens,
// so that errors still point into the user's file.
//
// What a host offers as NAME is declared as host_NAME in shaders/import/. An image is an int, so that it can be passed
// to a function; a call that names one outright goes to a copy of images.glsl that reads only that image.
#pragma once

#include "graph/graph.h"

typedef struct {
    const char *name;  // in the user's code
    const char *input; // of the node
    const char *size;  // GLSL for its size in texels
} OwImportImage;

typedef struct {
    const char *host;    // the embedded file that defines node(), which calls host_run()
    bool starts_at_main; // so an `out` variable is its result
    OW_LIST(OwImportImage) images;
    // In the user's names: `inputs` declares what both stages see, and `fragment` ends by defining host_run().
    OwSpan inputs, vertex, fragment;
} OwImport;

// NULL after an error.
const OwCode *ow_import_code(OwLibrary *library, const OwNodeType *type, const OwImport *import);
// GLSL that we generate, as tokens.
OwSpan ow_import_tokens(OwArena *arena, const char *glsl);
// `code`, then GLSL of ours whose errors are blamed on `blamed`.
OwSpan ow_import_append(OwArena *arena, OwSpan code, const char *glsl, OwPlace blamed);
// The first mention of a name, or NULL.
const OwToken *ow_import_find(OwSpan code, const char *name);

// Makes GLSL 1.20 or ES fit to be part of a node: globals lose their storage qualifiers, and variables start at zero.
// Uniforms and varyings that `provided` holds are left out.
OwSpan ow_import_tidy(OwArena *arena, OwSpan code, GHashTable *provided);

// Where code defines a function that GLSL has too, adds the forms that it lacks, and puts its name in `overloaded`.
// They call the built-in as OW_IMPORT_BUILTIN NAME.
OwSpan ow_import_keep_builtins(OwArena *arena, OwSpan code, const char *stage, GHashTable *overloaded);
#define OW_IMPORT_BUILTIN "host_builtin_"

const OwNodeType *ow_shadertoy_read(OwLibrary *library, OwSpan tokens, const char *name);
const OwNodeType *ow_isf_read(OwLibrary *library, const OwText *text, const char *name);
