// JSON as people type it, with comments and trailing commas, read into a tree that knows where each value stands.
#pragma once

#include "base/arena.h"
#include "base/errors.h"

typedef enum { OW_JSON_NULL, OW_JSON_BOOL, OW_JSON_NUMBER, OW_JSON_STRING, OW_JSON_ARRAY, OW_JSON_OBJECT } OwJsonKind;

typedef struct OwJson {
    OwJsonKind kind;
    OwPlace place;
    size_t end;      // the offset just past the value
    const char *key; // for a member of an object
    OwPlace key_place;
    double number; // 0 or 1 for a boolean
    const char *string;
    struct OwJson *items;
    int count;
} OwJson;

// Reads the bytes from `start` to `end`. Duplicate keys and numbers that are not finite are errors. NULL on error.
const OwJson *ow_json_parse(OwArena *arena, const OwText *text, size_t start, size_t end, OwErrors *errors);
// NULL when `object` is NULL, is no object or lacks the key.
const OwJson *ow_json_get(const OwJson *object, const char *key);
// "a number", "a list", ... for messages.
const char *ow_json_kind_name(OwJsonKind kind);
// True when `json` is of that kind. Reports it when it is of another, but not when it is NULL.
bool ow_json_expect(const OwJson *json, OwJsonKind kind, OwErrors *errors);
// An optional member. One of another kind is reported, and counts as missing.
const char *ow_json_string(const OwJson *object, const char *key, const char *fallback, OwErrors *errors);
double ow_json_number(const OwJson *object, const char *key, double fallback, OwErrors *errors);
bool ow_json_flag(const OwJson *object, const char *key, OwErrors *errors);
// Reports each key that is not in `known`, which ends with NULL. "doc" and "$schema" are always allowed.
bool ow_json_check_keys(const OwJson *object, const char *const *known, OwErrors *errors);

#define OW_JSON_EACH(item, json)                                                                                       \
    for (const OwJson *item = (json) ? (json)->items : NULL; (item) && (item) < (json)->items + (json)->count; (item)++)
