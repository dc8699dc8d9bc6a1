// The top level of a GLSL file: what it declares, and where each declaration lies.
#pragma once

#include "glsl/tokens.h"

typedef enum {
    OW_ITEM_FUNCTION,
    OW_ITEM_PROTOTYPE,
    OW_ITEM_CONSTANT, // or a struct
    OW_ITEM_VARIABLE,
    OW_ITEM_DIRECTIVE, // or a precision statement

} OwItemKind;

typedef struct OwItem {
    OwItemKind kind;
    OwSpan span;
    const OwToken *name;      // the first that it declares; NULL for a directive
    OwSpan parameters, block; // of a function, with their brackets
    int next_overload;        // the index of another function of this name, or -1
} OwItem;

typedef struct {
    OW_LIST(OwItem) items;
    GHashTable *names; // every declared name, macros too -> 1 + the index of an item that declares it
} OwOutline;

// Adds the declarations of `code` to an outline, which starts as all zeros.
void ow_outline_add(OwArena *arena, OwOutline *outline, OwSpan code);
// The index of the last item that declares `name`, or -1.
int ow_outline_find(const OwOutline *outline, const char *name);

// Whether `token` is the name in a declaration, as in `float x`.
bool ow_token_is_declared(const OwToken *token);
// Whether `token` is assigned to, whole or in part.
bool ow_token_is_assigned(const OwToken *token);
