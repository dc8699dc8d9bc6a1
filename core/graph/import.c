// Joins a user's shader to its host's GLSL: settles whose each name is, and keeps only what is used of the host.
#include "graph/import.h"

#include "base/embedded.h"
#include "graph/code.h"

// Free in GLSL 1.20 or ES, but not in the versions that we compile as.
static const char TAKEN[] = "active buffer centroid coherent common filter flat input layout noperspective output "
                            "partition patch precise readonly resource restrict sample shared smooth subroutine "
                            "superp writeonly node uv_steps";
static const char PREFIX[] = "host_";

typedef struct {
    OwArena *arena;
    const OwNodeType *type;
    const OwImport *import;
    OwOutline host, any_image, inputs;
    GHashTable *host_calls;
    GHashTable *images;  // name -> 1 + index, while no parameter has that name too
    bool *is_passed;     // for each image: code hands it on, so that any call may be reading it
    GHashTable *outputs; // what the fragment shader calls gl_FragColor
} Linker;

OwSpan ow_import_tokens(OwArena *arena, const char *glsl) {
    size_t length = strlen(glsl);
    OwText text = {"(generated)", ow_arena_string(arena, glsl, length), length};
    return ow_tokenize(arena, ow_arena_copy(arena, &text, sizeof text), 0, length);
}

OwSpan ow_import_append(OwArena *arena, OwSpan code, const char *glsl, OwPlace blamed) {
    OwSpan all = ow_tokens_join(arena, (OwSpan[]){code, ow_import_tokens(arena, glsl)}, 2);
    for (OwToken *token = (OwToken *)all.begin + (code.end - code.begin); token < all.end; token++)
        token->place = blamed;
    return all;
}

const OwToken *ow_import_find(OwSpan code, const char *name) {
    OW_TOKEN_EACH(token, code)
    if (ow_token_is(token, name)) return token;
    return NULL;
}

static const char *hosted(const Linker *linker, const char *name, const char *suffix) {
    return ow_arena_printf(linker->arena, "%s%s%s", PREFIX, name, suffix);
}

static bool declares(const OwOutline *outline, const char *name) {
    return ow_outline_find(outline, name) >= 0;
}

// Up to the end of `#define iTime (iTime * 0.5)`, that name is still the host's.
static bool is_own(const OwOutline *own, const OwToken *token) {
    int index = ow_outline_find(own, token->text);
    const OwItem *item = index < 0 ? NULL : &own->items.items[index];
    return item && (item->kind != OW_ITEM_DIRECTIVE || token >= item->span.end ||
                    (token[-1].in_directive && ow_token_is_any(token - 1, "define ifdef ifndef undef")));
}

static int image_named(const Linker *linker, const OwToken *token) {
    return GPOINTER_TO_INT(g_hash_table_lookup(linker->images, token->text)) - 1;
}

// The image that the call at `token` names outright, or -1.
static int image_read_by(const Linker *linker, const OwOutline *own, const OwToken *token) {
    if (!ow_token_is_call(token) || token[2].kind != OW_TOKEN_NAME || !ow_token_is_any(token + 3, ", )")) return -1;
    bool reads = !is_own(own, token) && declares(&linker->any_image, hosted(linker, token->text, "_N"));
    return reads && !declares(own, token[2].text) ? image_named(linker, token + 2) : -1;
}

static const char *host_name_for(const Linker *linker, const OwOutline *own, const OwToken *token) {
    if (ow_token_is_any(token, "sampler2D sampler2DRect samplerCube")) return "int";
    const char *name = token->text;
    g_autofree char *respelled = g_str_has_prefix(name, "vv_") ? g_strconcat("isf_", name + 3, NULL) : NULL;
    g_autofree char *plain = g_strconcat(PREFIX, respelled ? respelled : name, NULL),
                    *reader = g_strconcat(plain, "_N", NULL);
    if (declares(&linker->host, plain) || ow_input_find(&linker->type->inputs, plain) >= 0)
        return ow_arena_printf(linker->arena, "%s", plain);
    if (!declares(&linker->any_image, reader)) return NULL;
    int image = image_read_by(linker, own, token);
    return hosted(linker, name, image < 0 ? "_N" : ow_arena_printf(linker->arena, "_%d", image));
}

static bool is_swizzle(const OwToken *token) {
    return ow_token_is(token - 1, ".") &&
           (ow_token_is(token + 1, "(") ||
            (strlen(token->text) <= 4 && !token->text[strspn(token->text, "xyzwrgbastpq")]));
}

// `suffix` keeps the names that a stage declares apart from the other stage's.
static const char *name_for(const Linker *linker, const OwOutline *own, const char *suffix, const OwToken *token) {
    const char *name = token->text;
    if (g_str_has_prefix(name, OW_IMPORT_BUILTIN)) return name + strlen(OW_IMPORT_BUILTIN);
    if (is_swizzle(token) || g_str_has_prefix(name, PREFIX) || ow_token_is(token - 1, "#")) return name;
    if (suffix && declares(own, name)) return ow_arena_printf(linker->arena, "%s%s", name, suffix);
    if (!suffix && g_hash_table_contains(linker->outputs, name)) return "host_gl_FragColor";
    bool is_users = is_own(own, token) || declares(&linker->inputs, name);
    const char *host_name = is_users ? NULL : host_name_for(linker, own, token);
    if (host_name) return host_name;
    bool clashes = ow_token_is_any(token, TAKEN) || ow_builtin_find(name) >= 0 ||
                   ow_input_find(&linker->type->inputs, name) >= 0 ||
                   (is_users && g_hash_table_contains(linker->host_calls, name));
    return clashes ? ow_arena_printf(linker->arena, "%s_", name) : name;
}

static void note_passed_images(Linker *linker, const OwOutline *own, OwSpan code) {
    OW_EACH (i, linker->import->images) {
        OW_TOKEN_EACH(token, code) {
            if (!ow_token_is(token, linker->import->images.items[i].name)) continue;
            linker->is_passed[i] |= !ow_token_is(token - 1, "(") || image_read_by(linker, own, token - 2) != i;
        }
    }
}

// A parameter may have an image's name, and stand for another image.
static void forget_hidden_images(Linker *linker, OwSpan code) {
    const OwToken *parameters_end = code.begin;
    OW_TOKEN_EACH(token, code) {
        if (token->in_directive && ow_token_is(token, "define") && ow_token_is(token + 2, "(") && !token[2].indent)
            parameters_end = ow_past_brackets(token + 2);
        if (token < parameters_end || g_str_has_prefix(token[-1].text, "sampler"))
            g_hash_table_remove(linker->images, token->text);
    }
}

static OwSpan rename_stage(Linker *linker, OwSpan code, const char *suffix, bool reads_images) {
    code = ow_import_keep_builtins(linker->arena, code, suffix ? "vertex" : "fragment", linker->host_calls);
    OwOutline own = {0};
    ow_outline_add(linker->arena, &own, code);
    forget_hidden_images(linker, code);
    if (reads_images) note_passed_images(linker, &own, code);
    OwTokenList out = {0};
    OW_TOKEN_EACH(token, code) {
        OwToken copy = *token;
        if (token->kind == OW_TOKEN_NAME) copy.text = name_for(linker, &own, suffix, token);
        OW_PUSH(linker->arena, out, copy);
        for (int i = 0; ow_token_is(token, "discard") && i < 2; i++) // it becomes a call
            OW_PUSH(linker->arena, out,
                    (OwToken){OW_TOKEN_SYMBOL, i ? ")" : "(", token->place, 0, false, token->in_directive});
    }
    return ow_tokens_finish(linker->arena, out);
}

// One of the three functions that images.glsl rests on, for one image or (-1) for any that is passed around.
static void write_access(const Linker *linker, GString *out, int only, const char *head, const char *arguments) {
    g_string_append_printf(out, "%s {\n", head);
    OW_EACH (i, linker->import->images) {
        const OwImportImage *image = &linker->import->images.items[i];
        if (only >= 0 ? i != only : !linker->is_passed[i]) continue;
        if (only < 0) g_string_append_printf(out, "    if (image == %d)", i);
        g_string_append_printf(out, "    return %s%s;\n", arguments ? image->input : image->size,
                               arguments ? arguments : "");
    }
    g_string_append(out, only >= 0 ? "}\n" : arguments ? "    return vec4(0.0);\n}\n" : "    return vec2(1.0);\n}\n");
}

static OwSpan image_functions(const Linker *linker, const OwText *pattern) {
    g_autoptr(GString) all = g_string_new("");
    for (int i = -1; i < linker->import->images.count; i++) {
        g_autoptr(GString) copy = g_string_new("");
        write_access(linker, copy, i, "vec2 host_size_N(int image)", NULL);
        write_access(linker, copy, i, "vec4 host_read_N(int image, vec2 at)", "(vec2(at.x, 1.0 - at.y))");
        write_access(linker, copy, i, "vec4 host_read_with_N(int image, vec2 at, vec4 steps)",
                     "(vec2(at.x, 1.0 - at.y), steps)");
        g_string_append(copy, pattern->bytes);
        if (i >= 0) g_string_replace(copy, "_N(", ow_arena_printf(linker->arena, "_%d(", i), 0);
        g_string_append(all, copy->str);
    }
    return ow_import_tokens(linker->arena, all->str);
}

static void want_names(GHashTable *wanted, OwSpan code) {
    OW_TOKEN_EACH(token, code) g_hash_table_add(wanted, (void *)token->text);
}

// A variable that is set from `time` would make the node animated even when nothing reads it.
static OwSpan used_items(OwArena *arena, OwSpan code, GHashTable *wanted) {
    OwOutline outline = {0};
    ow_outline_add(arena, &outline, code);
    OwSpan *kept = OW_NEW_ARRAY(arena, OwSpan, outline.items.count);
    for (int i = outline.items.count - 1; i >= 0; i--) {
        const OwItem *item = &outline.items.items[i];
        if (item->name && (!g_hash_table_contains(wanted, item->name->text) || ow_token_is(item->name, "node")))
            continue;
        kept[i] = item->span;
        want_names(wanted, item->span);
    }
    return ow_tokens_join(arena, kept, outline.items.count);
}

static void study_host(Linker *linker, OwOutline *outline, const OwText *text) {
    OwSpan tokens = ow_tokenize(linker->arena, text, 0, text->length);
    ow_outline_add(linker->arena, outline, tokens);
    OW_TOKEN_EACH(token, tokens)
    if (ow_token_is_call(token)) g_hash_table_add(linker->host_calls, (void *)token->text);
}

// The names that a shader may declare as uniforms, as it would for a host that declares nothing.
static GHashTable *provided_names(Linker *linker) {
    GHashTable *provided = ow_arena_table(linker->arena, g_str_hash, g_str_equal);
    OW_EACH (i, linker->host.items) {
        const OwToken *name = linker->host.items.items[i].name;
        if (name && g_str_has_prefix(name->text, PREFIX))
            g_hash_table_add(provided, (void *)(name->text + strlen(PREFIX)));
    }
    g_hash_table_add(provided, "PASSINDEX");
    OW_EACH (i, linker->inputs.items)
        if (linker->inputs.items.items[i].name)
            g_hash_table_add(provided, (void *)linker->inputs.items.items[i].name->text);
    return provided;
}

static void find_outputs(Linker *linker, GHashTable *provided) {
    OW_TOKEN_EACH(token, linker->import->fragment) {
        if (!ow_token_is(token, "out") || !ow_token_is(token + 1, "vec4") || !ow_token_is(token + 3, ";")) continue;
        g_hash_table_add(linker->outputs, (void *)token[2].text);
        g_hash_table_add(provided, (void *)token[2].text);
    }
}

static OwSpan declare_inputs(Linker *linker) {
    g_autoptr(GString) images = g_string_new("");
    OW_EACH (i, linker->import->images) {
        const char *name = linker->import->images.items[i].name;
        g_string_append_printf(images, "const int %s = %d;\n", name, i);
        g_hash_table_insert(linker->images, (void *)name, GINT_TO_POINTER(i + 1));
    }
    OwSpan inputs = ow_tokens_join(linker->arena,
                                   (OwSpan[]){ow_import_tokens(linker->arena, images->str), linker->import->inputs}, 2);
    ow_outline_add(linker->arena, &linker->inputs, inputs);
    return inputs;
}

const OwCode *ow_import_code(OwLibrary *library, const OwNodeType *type, const OwImport *import) {
    OwArena *arena = library->arena;
    Linker linker = {.arena = arena,
                     .type = type,
                     .import = import,
                     .host_calls = ow_arena_table(arena, g_str_hash, g_str_equal),
                     .images = ow_arena_table(arena, g_str_hash, g_str_equal),
                     .is_passed = OW_NEW_ARRAY(arena, bool, import->images.count),
                     .outputs = ow_arena_table(arena, g_str_hash, g_str_equal)};
    const OwText *pattern = ow_embedded_file("shaders/import/images.glsl");
    study_host(&linker, &linker.host, ow_embedded_file("shaders/import/common.glsl"));
    study_host(&linker, &linker.host, ow_embedded_file(import->host));
    study_host(&linker, &linker.any_image, pattern);
    OwSpan inputs = declare_inputs(&linker);
    GHashTable *provided = provided_names(&linker);
    OwSpan vertex = ow_import_tidy(arena, import->vertex, provided);
    if (import->starts_at_main) find_outputs(&linker, provided);

    enum { HOST, INPUTS, VERTEX, FRAGMENT, ENTRY, PARTS };
    OwSpan parts[PARTS] = {[ENTRY] = linker.host.items.items[ow_outline_find(&linker.host, "node")].span};
    parts[INPUTS] = rename_stage(&linker, inputs, NULL, false);
    parts[VERTEX] = rename_stage(&linker, vertex, "_vertex", true);
    parts[FRAGMENT] = rename_stage(&linker, ow_import_tidy(arena, import->fragment, provided), NULL, true);
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (int part = VERTEX; part < PARTS; part++) want_names(wanted, parts[part]);
    parts[INPUTS] = used_items(arena, parts[INPUTS], wanted);

    int count = linker.host.items.count;
    OwSpan *host = OW_NEW_ARRAY(arena, OwSpan, count + 1);
    OW_EACH (i, linker.host.items) host[i] = linker.host.items.items[i].span;
    host[count] = image_functions(&linker, pattern);
    parts[HOST] = used_items(arena, ow_tokens_join(arena, host, count + 1), wanted);
    return ow_code_read(library, type, ow_tokens_join(arena, parts, PARTS));
}
