// Reads a Shadertoy shader. Its inputs are those in the header of shaders/import/shadertoy.glsl.
#include "graph/import.h"

#include "base/embedded.h"

const OwNodeType *ow_shadertoy_read(OwLibrary *library, OwSpan tokens, const char *name) {
    OwArena *arena = library->arena;
    int known_errors = ow_errors_count(library->errors);
    const char *run = "void host_run() {\n    mainImage(host_gl_FragColor, host_gl_FragCoord.xy);\n}";
    OwImport import = {.host = "shaders/import/shadertoy.glsl"};
    import.fragment = ow_import_append(arena, tokens, run, ow_import_find(tokens, "mainImage")->place);
    OwNodeType *type = ow_header_read(library, ow_embedded_file(import.host), name);
    OW_EACH (i, type->inputs) {
        const char *input = type->inputs.items[i].name;
        if (type->inputs.items[i].type == OW_INPUT_IMAGE)
            OW_PUSH(arena, import.images, (OwImportImage){input, input, ow_arena_printf(arena, "%s_size", input)});
    }
    type->code = ow_import_code(library, type, &import);
    return ow_errors_count(library->errors) == known_errors ? type : NULL;
}
