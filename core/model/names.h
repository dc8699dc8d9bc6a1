// Choosing a model's clips, meshes and bones by name or pattern.
#pragma once

#include "model/model.h"

typedef enum { OW_NAMES_CLIPS, OW_NAMES_MESHES, OW_NAMES_BONES } OwNameKind;

// Indices of clips, meshes or nodes.
typedef OW_LIST(int) OwChoice;

// What a list such as "Idle, Walk*" names, in the list's order, with no repeats. An entry that names nothing is an
// error, which says that it stands in the input `input`. NULL is an empty list.
bool ow_model_choose(const OwModel *model, OwNameKind kind, const char *input, const char *list, OwArena *arena,
                     OwChoice *choice, GError **error);
// The same where the list must name one thing at most. `index` is left alone if it is empty.
bool ow_model_choose_one(const OwModel *model, OwNameKind kind, const char *input, const char *list, int *index,
                         GError **error);
