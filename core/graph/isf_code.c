// Makes the node type for the passes of an ISF shader, from its .fs and any .vs beside it.
#include "graph/isf.h"

#include "graph/code.h"

typedef struct {
    OwLibrary *library;
    OwNodeType *type;
    OwImport import;
    GString *inputs, *run;
} Builder;

static OwInput *add_input(Builder *builder, const char *name, OwInputType type, OwPlace place) {
    OwInput input = ow_input_new(name, type);
    input.place = place;
    input.fallback = (OwGiven){.kind = OW_GIVEN_NUMBERS, .place = place, .count = ow_input_size(type)};
    OW_PUSH(builder->library->arena, builder->type->inputs, input);
    return &builder->type->inputs.items[builder->type->inputs.count - 1];
}

static void add_name(Builder *builder, const OwIsfName *name, int index) {
    OwArena *arena = builder->library->arena;
    OwInput *input =
        add_input(builder, ow_arena_printf(arena, "host_input%d", index), name->input.type, name->input.place);
    OwImportImage image = {name->name, input->name, ow_arena_printf(arena, "host_texels%d", index)};
    if (name->kind == OW_ISF_IMPORTED) {
        input->type = OW_INPUT_TEXTURE;
        input->fallback = name->input.fallback;
        input->wrap = "clamp";
        input->filter = "linear";
        input->alpha = "data";
    }
    add_input(builder, image.size, OW_INPUT_VEC2, name->input.place);
    if (name->kind == OW_ISF_IMPORTED) image.size = ow_arena_printf(arena, "%s_size", image.input);
    if (name->kind == OW_ISF_EVENT) {
        g_string_append_printf(builder->inputs, "bool %s = %s > 0.5;\n", name->name, image.input);
    } else if (name->kind == OW_ISF_NUMBER) {
        const char *type = ow_formula_type_name(ow_input_scalar(name->input.type), ow_input_size(name->input.type));
        g_string_append_printf(builder->inputs, "%s %s = %s;\n", type, name->name, image.input);
    } else {
        OW_PUSH(arena, builder->import.images, image);
        // The first hosts declared these, and files from then use them.
        g_string_append_printf(builder->inputs, "vec4 _%s_imgRect = vec4(0.0, 0.0, %s);\n", name->name, image.size);
        g_string_append_printf(builder->inputs, "vec2 _%s_imgSize = %s;\n", name->name, image.size);
        g_string_append_printf(builder->inputs, "bool _%s_flip = false;\n", name->name);
    }
}

typedef struct {
    const char *type, *name;
    bool is_array;
} Varying;

typedef OW_LIST(Varying) Varyings;

// Files often declare each twice, under #if, for old and new GLSL.
static Varyings find_varyings(OwArena *arena, OwSpan code, const char *qualifiers) {
    OwOutline outline = {0};
    ow_outline_add(arena, &outline, code);
    Varyings varyings = {0};
    OW_EACH (i, outline.items) {
        const OwItem *item = &outline.items.items[i];
        if (item->kind != OW_ITEM_VARIABLE || !item->name) continue;
        bool is_varying = false;
        OW_TOKEN_EACH(token, ((OwSpan){item->span.begin, item->name})) is_varying |= ow_token_is_any(token, qualifiers);
        for (const OwToken *name = item->name; is_varying && name < item->span.end; name = ow_expression_end(name) + 1)
            if (ow_outline_find(&outline, name->text) == i &&
                !ow_token_is_any(name, "isf_FragNormCoord vv_FragNormCoord"))
                OW_PUSH(arena, varyings, (Varying){item->name[-1].text, name->text, ow_token_is(name + 1, "[")});
    }
    return varyings;
}

// Adds to the vertex stage's globals and its loop over the corners, and to what the fragment stage does first.
static void carry_varying(const Varying *varying, GString *globals, GString *loop, GString *run) {
    const char *name = varying->name, *item = varying->is_array ? "[host_item]" : "";
    g_autofree char *sum = g_strconcat("host_mixed_", name, NULL),
                    *each = varying->is_array
                                ? g_strdup_printf("for (int host_item = 0; host_item < %s.length(); host_item++) ", sum)
                                : g_strdup("");
    g_string_append_printf(globals, varying->is_array ? "%s %s[%s.length()];\n" : "%s %s; // %s\n", varying->type, sum,
                           name);
    g_string_append_printf(loop,
                           "        %s%s%s = (host_corner > 0 ? %s%s : %s(0)) + %s(host_shares[host_corner] * %s%s);\n",
                           each, sum, item, sum, item, varying->type, varying->type, name, item);
    g_string_append_printf(run, "    %s%s%s = %s%s;\n", each, name, item, sum, item);
}

// The corners are shaded once to see where they land, and again to mix their varyings.
#define EACH_CORNER                                                                                                    \
    "    for (int host_corner = 0; host_corner < 4; host_corner++) {\n"                                                \
    "        host_start_corner(host_corner);\n"                                                                        \
    "        main();\n"
static const char VERTEX_STAGE[] =
    "%svoid host_run_vertex() {\n"
    "    mat4 host_places;\n" EACH_CORNER "        host_places[host_corner] = host_gl_Position;\n"
    "    }\n"
    "    vec4 host_shares = host_corner_shares(host_places, %s);\n"
    "    vec2 host_position = vec2(0.0);\n" EACH_CORNER
    "        host_position += host_shares[host_corner] * host_isf_FragNormCoord;\n"
    "%s    }\n"
    "    host_isf_FragNormCoord = host_position;\n"
    "}";

static const OwToken *find_main(OwLibrary *library, const OwText *text, OwSpan code) {
    const OwToken *main = ow_import_find(code, "main");
    if (!main && code.begin) ow_error(library->errors, (OwPlace){text, 0}, "an ISF shader must define `void main()`");
    return main;
}

// NULL when there is none.
static const char *find_vertex_file(OwLibrary *library, const char *path) {
    static const char *const ENDINGS[] = {"vs", "VS", "vert"};
    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        const char *beside = ow_arena_printf(library->arena, "%.*s%s", (int)(strlen(path) - 2), path, ENDINGS[i]);
        if (g_file_test(beside, G_FILE_TEST_EXISTS)) return beside;
    }
    return NULL;
}

static bool needs_no_varyings(OwLibrary *library, OwSpan fragment) {
    Varyings varyings = find_varyings(library->arena, fragment, "varying in");
    g_autoptr(GHashTable) unset = g_hash_table_new(g_str_hash, g_str_equal);
    OW_EACH (i, varyings) g_hash_table_add(unset, (void *)varyings.items[i].name);
    int depth = 0;
    OW_TOKEN_EACH(token, fragment) {
        depth += ow_token_is(token, "{") - ow_token_is(token, "}");
        if (depth <= 0 || !ow_token_is_free_name(token) || !g_hash_table_remove(unset, token->text)) continue;
        if (!ow_token_is_declared(token))
            return ow_error(library->errors, token->place,
                            "\"%s\" comes from a vertex shader, but there is no .vs of the same name beside this file",
                            token->text);
    }
    return true;
}

static bool add_vertex_stage(Builder *builder, const OwText *fragment_text, OwSpan fragment) {
    OwLibrary *library = builder->library;
    const char *path = find_vertex_file(library, fragment_text->path);
    if (!path) return needs_no_varyings(library, fragment);
    g_autoptr(GError) error = NULL;
    const OwText *text = ow_text_read(library->arena, path, library->watch, &error);
    if (!text) return ow_error(library->errors, (OwPlace){fragment_text, 0}, "%s", error->message);
    OwSpan code = ow_code_tokenize(library, text);
    const OwToken *main = find_main(library, text, code);
    if (!main) return false;

    g_autoptr(GString) globals = g_string_new(""), loop = g_string_new("");
    g_autoptr(GHashTable) is_read = g_hash_table_new(g_str_hash, g_str_equal);
    Varyings written = find_varyings(library->arena, code, "varying out"),
             read = find_varyings(library->arena, fragment, "varying in");
    OW_EACH (i, read) g_hash_table_add(is_read, (void *)read.items[i].name);
    g_string_append(builder->run, "    host_run_vertex();\n");
    OW_EACH (i, written)
        if (g_hash_table_contains(is_read, written.items[i].name))
            carry_varying(&written.items[i], globals, loop, builder->run);
    const char *clips = ow_import_find(code, "gl_Position") ? "true" : "false";
    builder->import.vertex =
        ow_import_append(library->arena, code,
                         ow_arena_printf(library->arena, VERTEX_STAGE, globals->str, clips, loop->str), main->place);
    return true;
}

// A colour filter can share a pass with whatever feeds it.
static bool reads_in_place(OwSpan code, const char *image) {
    OW_TOKEN_EACH(token, code) {
        if (ow_token_is(token, image) &&
            !(ow_token_is(token - 1, "(") && ow_token_is_any(token - 2, "IMG_THIS_PIXEL IMG_THIS_NORM_PIXEL IMG_SIZE")))
            return false;
    }
    return true;
}

const OwNodeType *ow_isf_pass_type(OwLibrary *library, OwIsf *isf, const OwText *text, const char *name) {
    OwArena *arena = library->arena;
    g_autoptr(GString) inputs = g_string_new(""), run = g_string_new("void host_run() {\n");
    Builder builder = {
        library, OW_NEW(arena, OwNodeType), {.host = "shaders/import/isf.glsl", .starts_at_main = true}, inputs, run};
    *builder.type = (OwNodeType){.name = name, .doc = isf->doc};
    add_input(&builder, "host_PASSINDEX", OW_INPUT_INT, isf->place);
    add_input(&builder, "host_is_float", OW_INPUT_BOOL, isf->place);
    OW_EACH (i, isf->names) add_name(&builder, &isf->names.items[i], i);

    OwSpan code = ow_code_tokenize(library, text);
    const OwToken *main = find_main(library, text, code);
    if (!main || !add_vertex_stage(&builder, text, code)) return NULL;
    bool is_plain = isf->passes.count == 1 && isf->passes.items[0] < 0 && !builder.import.vertex.begin;
    OW_EACH (i, isf->names) {
        OwIsfName *image = &isf->names.items[i];
        image->is_read_in_place = is_plain && image->kind == OW_ISF_IMAGE && reads_in_place(code, image->name);
    }
    builder.import.inputs = ow_import_append(arena, (OwSpan){0}, inputs->str, isf->place);
    builder.import.fragment = ow_import_append(arena, code, g_string_append(run, "    main();\n}")->str, main->place);
    builder.type->code = ow_import_code(library, builder.type, &builder.import);
    return builder.type->code ? builder.type : NULL;
}
