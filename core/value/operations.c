#include "value/operations.h"

#include <glib.h>
#include <math.h>

#define DEFINE(name, result)                                                                                           \
    static double op_##name(G_GNUC_UNUSED double a, G_GNUC_UNUSED double b, G_GNUC_UNUSED double c) {                  \
        return result;                                                                                                 \
    }

// clang-format off
DEFINE(add, a + b) DEFINE(subtract, a - b) DEFINE(multiply, (a * b)) DEFINE(divide, a / b) DEFINE(negate, -a)
DEFINE(less, a < b) DEFINE(greater, a > b) DEFINE(at_most, a <= b) DEFINE(at_least, a >= b)
DEFINE(equal, a == b) DEFINE(unequal, a != b)
DEFINE(and, a != 0 && b != 0) DEFINE(or, a != 0 || b != 0) DEFINE(not, a == 0) DEFINE(select, a != 0 ? b : c)
DEFINE(abs, fabs(a)) DEFINE(sign, (a > 0) - (a < 0)) DEFINE(min, fmin(a, b)) DEFINE(max, fmax(a, b))
DEFINE(clamp, fmin(fmax(a, b), c)) DEFINE(mix, a + (b - a) * c) DEFINE(step, b >= a)
DEFINE(floor, floor(a)) DEFINE(ceil, ceil(a)) DEFINE(round, rint(a)) DEFINE(trunc, trunc(a))
DEFINE(fract, a - floor(a)) DEFINE(mod, a - b * floor(a / b))
DEFINE(sqrt, sqrt(a)) DEFINE(pow, pow(a, b))
DEFINE(exp, exp(a)) DEFINE(exp2, exp2(a)) DEFINE(log, log(a)) DEFINE(log2, log2(a))
DEFINE(sin, sin(a)) DEFINE(cos, cos(a)) DEFINE(tan, tan(a))
DEFINE(asin, asin(a)) DEFINE(acos, acos(a)) DEFINE(atan, atan(a)) DEFINE(atan2, atan2(a, b))
DEFINE(radians, a * (G_PI / 180)) DEFINE(degrees, a * (180 / G_PI))
DEFINE(square, (a * a)) DEFINE(gap, (a - b) * (a - b))

static double op_smoothstep(double a, double b, double c) {
    double along = op_clamp((c - a) / (b - a), 0, 1);
    return along * along * (3 - 2 * along);
}

static const OwOperation OPERATIONS[] = {
    {"*", 2, OW_SHAPE_INTEGRAL, op_multiply, 6},  {"/", 2, OW_SHAPE_INTEGRAL, op_divide, 6},
    {"+", 2, OW_SHAPE_INTEGRAL, op_add, 5},       {"-", 2, OW_SHAPE_INTEGRAL, op_subtract, 5},
    {"<", 2, OW_SHAPE_TEST, op_less, 4},          {">", 2, OW_SHAPE_TEST, op_greater, 4},
    {"<=", 2, OW_SHAPE_TEST, op_at_most, 4},      {">=", 2, OW_SHAPE_TEST, op_at_least, 4},
    {"==", 2, OW_SHAPE_TEST, op_equal, 3},        {"!=", 2, OW_SHAPE_ANY, op_unequal, 3},
    {"&&", 2, OW_SHAPE_TEST, op_and, 2},          {"||", 2, OW_SHAPE_TEST, op_or, 1},
    {"-", 1, OW_SHAPE_INTEGRAL, op_negate, 0},    {"!", 1, OW_SHAPE_TEST, op_not, 0},
    {"?", 3, OW_SHAPE_SELECT, op_select, 0},      {"clamp", 3, OW_SHAPE_INTEGRAL, op_clamp, 0},
    {"abs", 1, OW_SHAPE_INTEGRAL, op_abs, 0},     {"sign", 1, OW_SHAPE_INTEGRAL, op_sign, 0},
    {"min", 2, OW_SHAPE_INTEGRAL, op_min, 0},     {"max", 2, OW_SHAPE_INTEGRAL, op_max, 0},
    {"mix", 3, OW_SHAPE_EACH, op_mix, 0},         {"smoothstep", 3, OW_SHAPE_EACH, op_smoothstep, 0},
    {"step", 2, OW_SHAPE_EACH, op_step, 0},       {"floor", 1, OW_SHAPE_EACH, op_floor, 0},
    {"ceil", 1, OW_SHAPE_EACH, op_ceil, 0},       {"round", 1, OW_SHAPE_EACH, op_round, 0},
    {"trunc", 1, OW_SHAPE_EACH, op_trunc, 0},     {"fract", 1, OW_SHAPE_EACH, op_fract, 0},
    {"mod", 2, OW_SHAPE_EACH, op_mod, 0},         {"sqrt", 1, OW_SHAPE_EACH, op_sqrt, 0},
    {"pow", 2, OW_SHAPE_EACH, op_pow, 0},         {"exp", 1, OW_SHAPE_EACH, op_exp, 0},
    {"exp2", 1, OW_SHAPE_EACH, op_exp2, 0},       {"log", 1, OW_SHAPE_EACH, op_log, 0},
    {"log2", 1, OW_SHAPE_EACH, op_log2, 0},       {"sin", 1, OW_SHAPE_EACH, op_sin, 0},
    {"cos", 1, OW_SHAPE_EACH, op_cos, 0},         {"tan", 1, OW_SHAPE_EACH, op_tan, 0},
    {"asin", 1, OW_SHAPE_EACH, op_asin, 0},       {"acos", 1, OW_SHAPE_EACH, op_acos, 0},
    {"atan", 1, OW_SHAPE_EACH, op_atan, 0},       {"atan", 2, OW_SHAPE_EACH, op_atan2, 0},
    {"radians", 1, OW_SHAPE_EACH, op_radians, 0}, {"degrees", 1, OW_SHAPE_EACH, op_degrees, 0},
    {"dot", 2, OW_SHAPE_SUM, op_multiply, 0},     {"length", 1, OW_SHAPE_NORM, op_square, 0},
    {"distance", 2, OW_SHAPE_NORM, op_gap, 0},
};
// clang-format on

const OwOperation *ow_operation_find(const char *name, int arity) {
    for (const OwOperation *operation = OPERATIONS; operation < OPERATIONS + G_N_ELEMENTS(OPERATIONS); operation++)
        if (operation->arity == arity && operation->name[0] == name[0] && g_str_equal(operation->name, name))
            return operation;
    return NULL;
}
