// What a graph gives to an input: a constant, a wire, Lua, keyframes or a formula.
#pragma once

#include "base/json.h"
#include "value/formula.h"

typedef struct OwNode OwNode;
typedef struct OwHostPicture OwHostPicture;

typedef enum {
    OW_GIVEN_NOTHING,
    OW_GIVEN_NUMBERS, // a number, a boolean, a short list of numbers or a colour
    OW_GIVEN_TEXT,
    OW_GIVEN_LIST, // of anything else: stops, or a palette's colours
    OW_GIVEN_WIRE,
    OW_GIVEN_LUA,
    OW_GIVEN_KEYS,
    OW_GIVEN_FORMULA,
} OwGivenKind;

typedef struct OwGiven {
    OwGivenKind kind;
    OwPlace place; // nowhere for a value that was set from outside; a path is then relative to the working folder
    int count;     // of numbers or items
    double numbers[4];
    bool is_bool;
    const char *text; // a string (a colour too), a wire without its @, or Lua
    struct OwGiven *items;
    const OwCurve *curve;
    const OwFormula *formula;
    OwHostPicture *host; // stands in for the file that a text would name

    // A wire leads to a node or, when that is NULL, to a param.
    const OwNode *node;
    int param;
    const char *output, *channels; // NULL when not written
} OwGiven;

// `subject` (`node "a", input "gain"`) starts any error. Wires are left for the graph to connect.
bool ow_given_read(OwArena *arena, const OwJson *json, const char *subject, OwGiven *given, OwErrors *errors);
// A formula written as a JSON string, number or boolean. NULL on error.
const OwFormula *ow_formula_read(OwArena *arena, const OwJson *json, OwErrors *errors);
// "a number", "a wire", ... for messages.
const char *ow_given_name(const OwGiven *given);
