// A shader may overload one of GLSL's own functions, or define it under an #if for the versions that lack it. Renaming
// it would cut the name off from the built-in, so the forms that the shader does not define are passed on to that.
#include "graph/import.h"

// A form is the result, then the parameters: g stands for each type in turn, and f for float.
static const struct {
    const char *names, *types, *forms;
} BUILTINS[] = {
    {"abs sign floor ceil round roundEven trunc fract sqrt inversesqrt exp exp2 log log2 sin cos tan asin acos sinh "
     "cosh tanh asinh acosh atanh radians degrees normalize fwidth",
     "float vec2 vec3 vec4", "gg"},
    {"atan", "float vec2 vec3 vec4", "gg ggg"},
    {"pow reflect", "float vec2 vec3 vec4", "ggg"},
    {"mod min max", "float vec2 vec3 vec4", "ggg ggf"},
    {"step", "float vec2 vec3 vec4", "ggg gfg"},
    {"clamp", "float vec2 vec3 vec4", "gggg ggff"},
    {"mix", "float vec2 vec3 vec4", "gggg gggf"},
    {"smoothstep", "float vec2 vec3 vec4", "gggg gffg"},
    {"length", "float vec2 vec3 vec4", "fg"},
    {"distance dot", "float vec2 vec3 vec4", "fgg"},
    {"cross", "vec3", "ggg"},
    {"inverse transpose", "mat2 mat3 mat4", "gg"},
    {"determinant", "mat2 mat3 mat4", "fg"},
};

typedef struct {
    OwArena *arena;
    const char *marker;  // starts the macro that tells that the shader's own definition of a form was compiled
    GHashTable *settled; // the forms that need no passing on
    GString *prototypes, *definitions;
} Forwarder;

static int builtin_row(const OwItem *item) {
    for (int row = 0; item->kind == OW_ITEM_FUNCTION && row < (int)G_N_ELEMENTS(BUILTINS); row++)
        if (ow_token_is_any(item->name, BUILTINS[row].names)) return row;
    return -1;
}

// As in "distance_vec2_vec2".
static char *signature_of(OwArena *arena, const OwItem *function) {
    g_autoptr(GString) signature = g_string_new(function->name->text);
    OW_TOKEN_EACH(token, function->parameters)
    if (token->kind == OW_TOKEN_NAME && token[1].kind == OW_TOKEN_NAME && ow_token_is_any(token + 2, ", )"))
        g_string_append_printf(signature, "_%s", token->text);
    return ow_arena_string(arena, signature->str, signature->len);
}

static void forward(const Forwarder *forwarder, const char *name, const char *type, const char *form) {
    g_autoptr(GString) signature = g_string_new(name), head = g_string_new(""), arguments = g_string_new("");
    g_string_printf(head, "%s %s(", form[0] == 'g' ? type : "float", name);
    for (int i = 1; form[i]; i++) {
        const char *parameter = form[i] == 'g' ? type : "float", *comma = form[i + 1] ? ", " : ")";
        g_string_append_printf(signature, "_%s", parameter);
        g_string_append_printf(head, "%s host_%d%s", parameter, i, comma);
        g_string_append_printf(arguments, "host_%d%s", i, comma);
    }
    if (!g_hash_table_add(forwarder->settled, ow_arena_string(forwarder->arena, signature->str, signature->len)))
        return;
    g_string_append_printf(forwarder->prototypes, "%s;\n", head->str);
    g_string_append_printf(forwarder->definitions, "#ifndef %s%s\n%s { return " OW_IMPORT_BUILTIN "%s(%s; }\n#endif\n",
                           forwarder->marker, signature->str, head->str, name, arguments->str);
}

static void forward_all(const Forwarder *forwarder, const char *name, int row) {
    g_auto(GStrv) types = g_strsplit(BUILTINS[row].types, " ", 0), forms = g_strsplit(BUILTINS[row].forms, " ", 0);
    for (char **type = types; *type; type++)
        for (char **form = forms; *form; form++) forward(forwarder, name, *type, *form);
}

OwSpan ow_import_keep_builtins(OwArena *arena, OwSpan code, const char *stage, GHashTable *overloaded) {
    g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) prototypes = g_string_new(""), definitions = g_string_new("");
    Forwarder forwarder = {arena, ow_arena_printf(arena, "host_%s_has_", stage), settled, prototypes, definitions};
    OwOutline outline = {0};
    ow_outline_add(arena, &outline, code);
    OW_LIST(OwSpan) parts = {0};
    OW_PUSH(arena, parts, (OwSpan){0});
    int conditions = 0;
    OW_EACH (i, outline.items) {
        const OwItem *item = &outline.items.items[i];
        OW_PUSH(arena, parts, item->span);
        if (item->kind == OW_ITEM_DIRECTIVE)
            conditions +=
                ow_token_is_any(item->span.begin + 1, "if ifdef ifndef") - ow_token_is(item->span.begin + 1, "endif");
        if (builtin_row(item) < 0) continue;
        char *signature = signature_of(arena, item);
        if (conditions) {
            OW_PUSH(arena, parts,
                    ow_import_tokens(arena, ow_arena_printf(arena, "#define %s%s", forwarder.marker, signature)));
        } else {
            g_hash_table_add(settled, signature);
        }
    }
    OW_EACH (i, outline.items) {
        const OwItem *item = &outline.items.items[i];
        if (builtin_row(item) < 0) continue;
        g_hash_table_add(overloaded, (void *)item->name->text);
        forward_all(&forwarder, item->name->text, builtin_row(item));
    }
    parts.items[0] = ow_import_tokens(arena, prototypes->str);
    OW_PUSH(arena, parts, ow_import_tokens(arena, definitions->str));
    return ow_tokens_join(arena, parts.items, parts.count);
}
