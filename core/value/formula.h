// Formulas: the GLSL expressions that are simple enough to work out on the CPU. One that does not depend on the pixel
// becomes a value; one that is affine in uv tells where a node reads its input.
#pragma once

#include "glsl/tokens.h"
#include "value/value.h"

typedef enum {
    OW_FORMULA_NUMBER,
    OW_FORMULA_NAME,
    OW_FORMULA_READ, // a name called with one operand, such as an image input
    OW_FORMULA_OPERATION,
    OW_FORMULA_CONSTRUCTOR,
    OW_FORMULA_SWIZZLE,
} OwFormulaKind;

typedef struct OwFormula {
    OwFormulaKind kind;
    const OwToken *token; // the name, or a swizzle's letters
    double number;
    OwScalar scalar; // of a number or a constructor
    int size;
    const OwOperation *operation;
    const struct OwFormula *operands[4];
    int count;
} OwFormula;

// NULL when the tokens are anything more than a formula.
const OwFormula *ow_formula_parse(OwArena *arena, OwSpan span);
// The GLSL types that formulas know: float, int, bool and vec2 to vec4.
bool ow_formula_type(const OwToken *name, OwScalar *scalar, int *size);
const char *ow_formula_type_name(OwScalar scalar, int size);

// value + du·u + dv·v. `du` and `dv` are NULL when it is the same at every pixel, and all three when it is unknown.
typedef struct {
    const OwValue *value, *du, *dv;
} OwTerm;

// Says what a name or a read stands for.
typedef OwTerm (*OwLookup)(void *context, const OwFormula *name);

// `formula` may be NULL, which is unknown.
OwTerm ow_formula_evaluate(OwValues *values, const OwFormula *formula, OwLookup lookup, void *context);
OwTerm ow_term_uv(OwValues *values);

// NULL unless the term is the same at every pixel.
static inline const OwValue *ow_term_value(OwTerm term) {
    return term.du ? NULL : term.value;
}
