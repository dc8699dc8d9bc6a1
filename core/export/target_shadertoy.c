// One mainImage. The site has no uniforms of ours, so params are constants at the top.
#include "export/translate.h"

bool ow_write_shadertoy(OwBundle *bundle) {
    OwOutline outline;
    if (!ow_translate(bundle, &bundle->passes.items[0], OW_LANGUAGE_ES, &outline)) return false;
    g_autoptr(GString) params = g_string_new(""), code = g_string_new("");
    OW_EACH (i, bundle->params) {
        const OwBundleParam *live = &bundle->params.items[i];
        g_string_append_printf(params, "const %s %s = %s;%s\n", live->type, live->uniform,
                               ow_param_literal(bundle, live), ow_param_comment(bundle, live));
    }
    OW_EACH (i, outline.items) {
        if (ow_item_is_uniform(&outline.items.items[i])) continue;
        ow_begin_item(code, &outline.items.items[i]);
        ow_write_tokens(code, outline.items.items[i].span);
    }
    ow_bundle_add_text(bundle, ow_arena_printf(bundle->arena, "%s.glsl", bundle->name),
                       OW_TEMPLATE(bundle, "shadertoy/image.glsl", "params", params->str, "code", code->str));
    return true;
}
