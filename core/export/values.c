// Writes the values that the runtime works out once a frame as GLSL of the time and the params.
#include "export/text.h"

enum { LONGEST_EXPRESSION = 40 };
// Code nudges a time up by at most this before it takes the floor. Floats need far more than doubles.
static const double LARGEST_NUDGE = 1e-6, FLOAT_NUDGE_FACTOR = 1000;

typedef struct {
    OwPassWriter *writer;
    OwBundle *bundle;
    OwArena *arena;
    GHashTable *names; // of the values that the shader reads
    const char *topic; // the name of the value that is being worked out
    bool has_failed;
} Printer;

static const char *print(Printer *printer, const OwValue *value);

static const char *type_of(const OwValue *value) {
    return ow_formula_type_name(value->scalar, value->size);
}

static const char *constant(Printer *printer, const OwValue *value) {
    if (value->scalar == OW_SCALAR_BOOL && value->size == 1) return value->numbers[0] != 0 ? "true" : "false";
    if (value->scalar == OW_SCALAR_INT && value->size == 1)
        return ow_arena_printf(printer->arena, "%d", (int)fmin(fmax(value->numbers[0], -G_MAXINT32), G_MAXINT32));
    const char *floats = ow_literal(printer->bundle, value->numbers, value->size);
    return value->scalar == OW_SCALAR_FLOAT ? floats
                                            : ow_arena_printf(printer->arena, "%s(%s)", type_of(value), floats);
}

static const char *variable(Printer *printer, const OwValue *value) {
    OwBundle *bundle = printer->bundle;
    if (value == bundle->plan->scene->time) return "ow_time";
    OW_EACH (i, bundle->params) {
        const OwBundleParam *live = &bundle->params.items[i];
        if (live->variable != value) continue;
        if (g_str_equal(live->type, type_of(value))) return live->uniform;
        return ow_arena_printf(printer->arena, "%s(floor(%s + 0.5))", type_of(value), live->uniform);
    }
    return constant(printer, value); // where a pass lies
}

static const char *converted(Printer *printer, const OwValue *value, OwScalar scalar, int size) {
    const char *text = print(printer, value);
    return value->scalar == scalar && value->size == size
               ? text
               : ow_arena_printf(printer->arena, "%s(%s)", ow_formula_type_name(scalar, size), text);
}

static const char *nudged_floor(Printer *printer, const OwValue *sum) {
    const OwValue *nudge =
        sum->kind == OW_VALUE_OPERATION && g_str_equal(sum->operation->name, "+") ? sum->operands[1] : NULL;
    if (!nudge || nudge->rate || nudge->size != 1 || nudge->numbers[0] <= 0 || nudge->numbers[0] > LARGEST_NUDGE)
        return NULL;
    return ow_arena_printf(printer->arena, "floor(%s + %s)",
                           converted(printer, sum->operands[0], OW_SCALAR_FLOAT, sum->size),
                           ow_number(printer->bundle, nudge->numbers[0] * FLOAT_NUDGE_FACTOR));
}

static const char *vector_test(Printer *printer, const char *name, const char *const *texts) {
    static const char *const TESTS[][2] = {
        {"<", "lessThan"}, {">", "greaterThan"}, {"<=", "lessThanEqual"}, {">=", "greaterThanEqual"}};
    for (size_t i = 0; i < G_N_ELEMENTS(TESTS); i++)
        if (g_str_equal(name, TESTS[i][0]))
            return ow_arena_printf(printer->arena, "all(%s(%s, %s))", TESTS[i][1], texts[0], texts[1]);
    return ow_arena_printf(printer->arena, "(%s %s %s)", texts[0], name, texts[1]);
}

static const char *operation(Printer *printer, const OwValue *value) {
    const OwOperation *operation = value->operation;
    const char *name = operation->name, *texts[3] = {"", "", ""};
    const char *nudged = g_str_equal(name, "floor") ? nudged_floor(printer, value->operands[0]) : NULL;
    if (nudged) return nudged;
    bool is_test = operation->shape == OW_SHAPE_TEST || operation->shape == OW_SHAPE_ANY;
    bool is_logic = strchr("&|", *name) || g_str_equal(name, "!");
    int width = 1;
    for (int i = 0; i < operation->arity; i++) width = MAX(width, value->operands[i]->size);
    for (int i = 0; i < operation->arity; i++) {
        bool is_truth = is_logic || (operation->shape == OW_SHAPE_SELECT && i == 0);
        int size = is_truth ? 1 : operation->precedence && !is_test ? value->operands[i]->size : width;
        texts[i] = converted(printer, value->operands[i],
                             is_truth  ? OW_SCALAR_BOOL
                             : is_test ? OW_SCALAR_FLOAT
                                       : value->scalar,
                             size);
    }
    if (operation->shape == OW_SHAPE_SELECT)
        return ow_arena_printf(printer->arena, "(%s ? %s : %s)", texts[0], texts[1], texts[2]);
    if (is_test && !is_logic && width > 1) return vector_test(printer, name, texts);
    if (operation->precedence) return ow_arena_printf(printer->arena, "(%s %s %s)", texts[0], name, texts[1]);
    return ow_arena_printf(printer->arena, "%s%s(%s%s%s%s%s)%s", g_ascii_isalpha(*name) ? "" : "(", name, texts[0],
                           *texts[1] ? ", " : "", texts[1], *texts[2] ? ", " : "", texts[2],
                           g_ascii_isalpha(*name) ? "" : ")");
}

static const char *constructor(Printer *printer, const OwValue *value) {
    const char *parts = print(printer, value->operands[0]);
    for (int i = 1; i < 4 && value->operands[i]; i++)
        parts = ow_arena_printf(printer->arena, "%s, %s", parts, print(printer, value->operands[i]));
    return ow_arena_printf(printer->arena, "%s(%s)", type_of(value), parts);
}

static const char *swizzle(Printer *printer, const OwValue *value) {
    if (value->operands[0]->size == 1) return converted(printer, value->operands[0], value->scalar, value->size);
    char letters[5] = {0};
    for (int i = 0; i < value->size; i++) letters[i] = "xyzw"[value->swizzle[i]];
    return ow_arena_printf(printer->arena, "%s.%s", print(printer, value->operands[0]), letters);
}

static const char *declare(Printer *printer, const char *type, const char *text) {
    const char *name = ow_emit_name(&printer->bundle->names, "ow_part");
    g_string_append_printf(printer->writer->statements, "    %s %s = %s;\n", type, name, text);
    return name;
}

static const char *declare_global(Printer *printer, const char *wanted, const OwValue *value, const char *text) {
    const char *name = ow_emit_name(&printer->bundle->names, wanted);
    g_string_append_printf(printer->writer->globals, "%s %s;\n", type_of(value), name);
    g_string_append_printf(printer->writer->statements, "    %s = %s;\n", name, text);
    return name;
}

static const char *call(Printer *printer, const OwReader *reader, const char *argument) {
    printer->has_failed |= !reader;
    return reader ? ow_arena_printf(printer->arena, "%s(%s)", ow_pass_use(printer->writer, reader), argument) : "";
}

static const char *keys(Printer *printer, const OwValue *value) {
    OwBundle *bundle = printer->bundle;
    const OwKey *key = value->curve->keys.items;
    const char *time = declare(printer, "float", converted(printer, value->operands[0], OW_SCALAR_FLOAT, 1));
    const char *name = declare(printer, type_of(value), ow_literal(bundle, key->numbers, value->size));
    for (; key + 1 < value->curve->keys.items + value->curve->keys.count; key++) {
        const char *result = ow_literal(bundle, key[1].numbers, value->size);
        if (key[1].time > key->time) {
            const char *along =
                ow_arena_printf(printer->arena, "clamp((%s - (%s)) / %s, 0.0, 1.0)", time, ow_number(bundle, key->time),
                                ow_number(bundle, key[1].time - key->time));
            if (key[1].ease != ow_ease_find("linear"))
                along = call(printer, ow_ease_reader(bundle, key[1].ease), along);
            result = ow_arena_printf(printer->arena, "mix(%s, %s, %s)", ow_literal(bundle, key->numbers, value->size),
                                     result, along);
        }
        g_string_append_printf(printer->writer->statements, "    if (%s >= %s) %s = %s;\n", time,
                               ow_number(bundle, key->time), name, result);
    }
    return name;
}

static const char *expression(Printer *printer, const OwValue *value) {
    switch (value->kind) {
    case OW_VALUE_OPERATION: return operation(printer, value);
    case OW_VALUE_CONSTRUCTOR: return constructor(printer, value);
    case OW_VALUE_SWIZZLE: return swizzle(printer, value);
    case OW_VALUE_KEYS: return keys(printer, value);
    default: return printer->has_failed ? "" : call(printer, ow_lua_reader(printer->bundle, value, printer->topic), "");
    }
}

static const char *print(Printer *printer, const OwValue *value) {
    if (value->kind == OW_VALUE_CONSTANT) return constant(printer, value);
    if (value->kind == OW_VALUE_VARIABLE) return variable(printer, value);
    OwPassWriter *writer = printer->writer;
    const char *text = g_hash_table_lookup(writer->written, value),
               *wanted = g_hash_table_lookup(printer->names, value);
    if (text) return text;
    if (wanted) printer->topic = wanted;
    text = expression(printer, value);
    if (wanted) {
        text = declare_global(printer, wanted, value, text);
    } else if (value->kind == OW_VALUE_LUA || strlen(text) > LONGEST_EXPRESSION) {
        text = declare(printer, type_of(value), text);
    }
    g_hash_table_insert(writer->written, (void *)value, (void *)text);
    return text;
}

static void name_values(Printer *printer, const OwShader *shader) {
    OW_EACH (i, shader->uniforms)
        g_hash_table_insert(printer->names, (void *)shader->uniforms.items[i].value, "ow_value");
    OW_EACH (i, shader->pictures) {
        const OwPicture *picture = shader->pictures.items[i];
        OW_EACH (k, picture->arguments) {
            const OwArgument *argument = &picture->arguments.items[k];
            if (g_hash_table_contains(printer->names, argument->value))
                g_hash_table_insert(
                    printer->names, (void *)argument->value,
                    ow_arena_printf(printer->arena, "ow_%s_%s", ow_picture_name(picture), argument->symbol->name));
        }
    }
}

// Whether a local of the shader could have the same name as this param.
static bool may_be_hidden(const OwBundle *bundle, const OwShader *shader, const OwValue *value) {
    OW_EACH (i, bundle->params)
        if (bundle->params.items[i].variable == value) return strstr(shader->code, bundle->params.items[i].uniform);
    return false;
}

const char **ow_values_write(OwPassWriter *writer, const OwShader *shader) {
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    Printer printer = {.writer = writer, .bundle = writer->bundle, .arena = writer->bundle->arena, .names = names};
    name_values(&printer, shader);
    const char **texts = OW_NEW_ARRAY(printer.arena, const char *, shader->uniforms.count + 1);
    OW_EACH (i, shader->uniforms) {
        const OwValue *value = shader->uniforms.items[i].value;
        texts[i] = print(&printer, value);
        if (may_be_hidden(writer->bundle, shader, value))
            texts[i] = declare_global(&printer, ow_arena_printf(printer.arena, "ow_%s", value->name), value, texts[i]);
    }
    return printer.has_failed ? NULL : texts;
}
