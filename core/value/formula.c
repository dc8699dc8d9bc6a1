#include "value/formula.h"

enum { MOST_TOKENS = 512 }; // which also bounds the recursion

typedef struct {
    OwArena *arena;
    const OwToken *at, *end;
} Parser;

static const struct {
    const char *name;
    OwScalar scalar;
    int size;
} TYPES[] = {{"float", OW_SCALAR_FLOAT, 1}, {"vec2", OW_SCALAR_FLOAT, 2}, {"vec3", OW_SCALAR_FLOAT, 3},
             {"vec4", OW_SCALAR_FLOAT, 4},  {"int", OW_SCALAR_INT, 1},    {"bool", OW_SCALAR_BOOL, 1}};

bool ow_formula_type(const OwToken *name, OwScalar *scalar, int *size) {
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        if (!ow_token_is(name, TYPES[i].name)) continue;
        *scalar = TYPES[i].scalar;
        *size = TYPES[i].size;
        return true;
    }
    return false;
}

const char *ow_formula_type_name(OwScalar scalar, int size) {
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++)
        if (TYPES[i].scalar == scalar && TYPES[i].size == size) return TYPES[i].name;
    return "vec4";
}

static bool accept(Parser *parser, const char *symbol) {
    bool found = parser->at < parser->end && ow_token_is(parser->at, symbol);
    parser->at += found;
    return found;
}

static const OwFormula *make(Parser *parser, OwFormula formula) {
    for (int i = 0; i < formula.count; i++)
        if (!formula.operands[i]) return NULL;
    return ow_arena_copy(parser->arena, &formula, sizeof formula);
}

static const OwFormula *make_operation(Parser *parser, const OwOperation *operation, const OwFormula *a,
                                       const OwFormula *b, const OwFormula *c) {
    return make(parser, (OwFormula){.kind = OW_FORMULA_OPERATION,
                                    .operation = operation,
                                    .operands = {a, b, c},
                                    .count = operation->arity});
}

static const OwFormula *parse_expression(Parser *parser);

static const OwFormula *parse_number(Parser *parser, const OwToken *token) {
    bool is_whole = !token->text[strspn(token->text, "0123456789")];
    char *end;
    double number = g_ascii_strtod(token->text, &end);
    bool is_octal_or_hexadecimal = token->text[0] == '0' && g_ascii_isalnum(token->text[1]);
    if (is_octal_or_hexadecimal || (*end && !g_str_equal(end, "f"))) return NULL;
    return make(
        parser,
        (OwFormula){.kind = OW_FORMULA_NUMBER, .number = number, .scalar = is_whole ? OW_SCALAR_INT : OW_SCALAR_FLOAT});
}

static const OwFormula *parse_call(Parser *parser, const OwToken *name) {
    OwFormula call = {.kind = OW_FORMULA_CONSTRUCTOR, .token = name};
    do call.operands[call.count++] = parse_expression(parser);
    while (call.count < 4 && accept(parser, ","));
    if (!accept(parser, ")")) return NULL;
    if (ow_formula_type(name, &call.scalar, &call.size)) return make(parser, call);
    call.operation = ow_operation_find(name->text, call.count);
    call.kind = call.operation ? OW_FORMULA_OPERATION : OW_FORMULA_READ;
    return call.operation || call.count == 1 ? make(parser, call) : NULL;
}

static const OwFormula *parse_primary(Parser *parser) {
    if (accept(parser, "(")) {
        const OwFormula *inner = parse_expression(parser);
        return accept(parser, ")") ? inner : NULL;
    }
    if (parser->at == parser->end || parser->at->kind == OW_TOKEN_SYMBOL) return NULL;
    const OwToken *token = parser->at++;
    if (token->kind == OW_TOKEN_NUMBER) return parse_number(parser, token);
    if (ow_token_is_any(token, "true false"))
        return make(
            parser,
            (OwFormula){.kind = OW_FORMULA_NUMBER, .number = ow_token_is(token, "true"), .scalar = OW_SCALAR_BOOL});
    return accept(parser, "(") ? parse_call(parser, token)
                               : make(parser, (OwFormula){.kind = OW_FORMULA_NAME, .token = token});
}

static const OwFormula *parse_unary(Parser *parser) {
    if (accept(parser, "+")) return parse_unary(parser);
    if (accept(parser, "-") || accept(parser, "!")) {
        const OwOperation *operation = ow_operation_find(parser->at[-1].text, 1);
        return make_operation(parser, operation, parse_unary(parser), NULL, NULL);
    }
    const OwFormula *formula = parse_primary(parser);
    while (accept(parser, ".")) {
        if (parser->at == parser->end) return NULL;
        formula = make(
            parser, (OwFormula){.kind = OW_FORMULA_SWIZZLE, .token = parser->at++, .operands = {formula}, .count = 1});
    }
    return formula;
}

static const OwFormula *parse_binary(Parser *parser, int loosest) {
    const OwFormula *left = parse_unary(parser);
    while (left && parser->at < parser->end) {
        const OwOperation *operation = ow_operation_find(parser->at->text, 2);
        if (!operation || operation->precedence < loosest) break;
        parser->at++;
        left = make_operation(parser, operation, left, parse_binary(parser, operation->precedence + 1), NULL);
    }
    return left;
}

static const OwFormula *parse_expression(Parser *parser) {
    const OwFormula *condition = parse_binary(parser, 1);
    if (!condition || !accept(parser, "?")) return condition;
    const OwFormula *chosen = parse_expression(parser);
    return accept(parser, ":")
               ? make_operation(parser, ow_operation_find("?", 3), condition, chosen, parse_expression(parser))
               : NULL;
}

const OwFormula *ow_formula_parse(OwArena *arena, OwSpan span) {
    if (span.end <= span.begin || span.end - span.begin > MOST_TOKENS) return NULL;
    Parser parser = {arena, span.begin, span.end};
    const OwFormula *formula = parse_expression(&parser);
    return parser.at == parser.end ? formula : NULL;
}

OwTerm ow_term_uv(OwValues *values) {
    return (OwTerm){ow_value_vec2(values, 0, 0), ow_value_vec2(values, 1, 0), ow_value_vec2(values, 0, 1)};
}

static const OwValue *combine(OwValues *values, const OwFormula *formula, const OwValue *const *operands) {
    if (formula->kind == OW_FORMULA_OPERATION) return ow_value_apply(values, formula->operation, operands);
    if (formula->kind == OW_FORMULA_SWIZZLE) return ow_value_swizzle(values, operands[0], formula->token->text);
    return ow_value_construct(values, formula->scalar, formula->size, operands, formula->count);
}

// Whether the formula is linear in the operands that vary. Those in `factors`, one bit each, only scale the others.
static bool is_linear(const OwFormula *formula, const OwTerm *terms, unsigned *factors) {
    *factors = 0;
    if (formula->kind != OW_FORMULA_OPERATION) return formula->scalar == OW_SCALAR_FLOAT;
    const char *name = formula->operation->name;
    if (*name == '+' || *name == '-') return true;
    if (*name == '?') *factors = 1;
    if (*name == '/') *factors = 2;
    if (*name == '*' || g_str_equal(name, "dot")) *factors = terms[0].du ? 2 : 1;
    return *factors && !terms[*factors - 1].du;
}

static const OwValue *slope(OwValues *values, const OwFormula *formula, const OwTerm *terms, unsigned factors,
                            bool along_v) {
    const OwValue *operands[4] = {0};
    for (int i = 0; i < formula->count; i++) {
        operands[i] = factors >> i & 1 ? terms[i].value : along_v ? terms[i].dv : terms[i].du;
        if (!operands[i])
            operands[i] = ow_value_constant(values, OW_SCALAR_FLOAT, terms[i].value->size, (double[4]){0});
    }
    return combine(values, formula, operands);
}

// A result that stands though an operand is unknown, as in `false && x`.
static OwTerm short_circuit(const OwFormula *formula, const OwTerm *terms) {
    int symbol = formula->kind == OW_FORMULA_OPERATION ? formula->operation->name[0] : 0;
    const OwValue *first = ow_term_value(terms[0]);
    if (symbol == '?' && first && first->kind == OW_VALUE_CONSTANT) return terms[ow_value_is(first, 0) ? 2 : 1];
    for (int i = 0; i < 2 && (symbol == '&' || symbol == '|'); i++)
        if (ow_value_is(ow_term_value(terms[i]), symbol == '|')) return terms[i];
    return (OwTerm){0};
}

OwTerm ow_formula_evaluate(OwValues *values, const OwFormula *formula, OwLookup lookup, void *context) {
    if (!formula) return (OwTerm){0};
    if (formula->kind == OW_FORMULA_NUMBER)
        return (OwTerm){.value = ow_value_constant(values, formula->scalar, 1, &formula->number)};
    if (formula->kind == OW_FORMULA_NAME || formula->kind == OW_FORMULA_READ) return lookup(context, formula);

    OwTerm terms[4] = {0};
    const OwValue *operands[4] = {0};
    bool varies = false;
    for (int i = 0; i < formula->count; i++) {
        terms[i] = ow_formula_evaluate(values, formula->operands[i], lookup, context);
        operands[i] = terms[i].value;
        varies |= terms[i].du != NULL;
    }
    unsigned factors = 0;
    OwTerm term = {.value = !varies || is_linear(formula, terms, &factors) ? combine(values, formula, operands) : NULL};
    if (!term.value) return short_circuit(formula, terms);
    if (!varies) return term;
    term.du = slope(values, formula, terms, factors, false);
    term.dv = slope(values, formula, terms, factors, true);
    return ow_value_is(term.du, 0) && ow_value_is(term.dv, 0) ? (OwTerm){.value = term.value} : term;
}
