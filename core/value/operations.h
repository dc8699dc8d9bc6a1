// GLSL's operators and common functions, in doubles.
#pragma once

typedef enum {
    OW_SHAPE_EACH,     // component by component; a number fills a vector
    OW_SHAPE_INTEGRAL, // the same, and whole numbers give a whole number
    OW_SHAPE_TEST,     // true when it holds for every component
    OW_SHAPE_ANY,      // true when it holds for some component
    OW_SHAPE_SUM,      // the sum over the components
    OW_SHAPE_NORM,     // the square root of that sum
    OW_SHAPE_SELECT,
} OwShape;

typedef struct {
    const char *name;
    int arity;
    OwShape shape;
    double (*apply)(double a, double b, double c);
    int precedence; // of an operator between two operands; higher binds tighter
} OwOperation;

// NULL when there is none. The conditional operator is "?".
const OwOperation *ow_operation_find(const char *name, int arity);
