// Turns a pass's shader into one that stands alone: its values and its reads no longer come from the runtime.
#include "export/text.h"

#include <stdlib.h>

typedef struct {
    OwPassWriter *writer;
    const OwShader *shader;
    const char **values;  // for each uniform
    const char **readers; // for each sampler
    GString *out;
    bool uses_frag_coord;
} Rewriter;

const char *ow_pass_use(OwPassWriter *writer, const OwReader *reader) {
    if (g_hash_table_add(writer->written, (void *)reader)) {
        g_string_append(writer->readers, reader->code);
        if (reader->texture) OW_PUSH(writer->bundle->arena, writer->pass.textures, reader->texture);
    }
    return reader->name;
}

static const char *reader_for(const Rewriter *rewriter, const OwToken *name) {
    OW_EACH (i, rewriter->shader->samplers)
        if (ow_token_is(name, rewriter->shader->samplers.items[i].name)) return rewriter->readers[i];
    return NULL;
}

// For `ow_values[1].zw`.
static const char *value_for(const Rewriter *rewriter, const OwToken *token) {
    int offset = 4 * (int)strtol(token[2].text, NULL, 10) + (int)strcspn("xyzw", (char[]){token[5].text[0], 0});
    OW_EACH (i, rewriter->shader->uniforms)
        if (rewriter->shader->uniforms.items[i].offset == offset) return rewriter->values[i];
    return token->text;
}

// Writes the token and perhaps more, and returns the next to write.
static const OwToken *rewrite(Rewriter *rewriter, const OwToken *token) {
    const char *reader = ow_token_is_any(token, "textureLod texelFetch") ? reader_for(rewriter, token + 2) : NULL;
    if (reader) {
        // A reader takes texels as floats, so that it can filter between them.
        bool is_fetch = ow_token_is(token + 4, "ivec2");
        g_string_append_printf(rewriter->out, "%s(%s", reader, is_fetch ? "vec2" : "");
        return token + 4 + is_fetch;
    }
    if (ow_token_is(token, "ow_values") && ow_token_is(token + 1, "[") && ow_token_is(token + 3, "]") &&
        ow_token_is(token + 4, ".")) {
        g_string_append(rewriter->out, value_for(rewriter, token));
        return token + 6;
    }
    rewriter->uses_frag_coord |= ow_token_is(token, "gl_FragCoord");
    g_string_append(rewriter->out, ow_token_is(token, "gl_FragCoord") ? "ow_frag_coord" : token->text);
    return token + 1;
}

static void rewrite_shader(Rewriter *rewriter) {
    OwSpan tokens = ow_tokens_of(rewriter->writer->bundle->arena, rewriter->shader->code);
    const OwToken *token = tokens.begin;
    while (ow_token_is(token, "uniform")) token = ow_past_statement(token);
    while (token < tokens.end) {
        if (token->starts_line && !token->indent && ow_token_is(token - 1, "}")) g_string_append(rewriter->out, "\n\n");
        if (rewriter->out->len == 0 || rewriter->out->str[rewriter->out->len - 1] != '(' || token->starts_line)
            ow_emit_spacing(rewriter->out, token);
        token = rewrite(rewriter, token);
    }
}

static void write_uniforms(const OwPassWriter *writer, GString *code) {
    OwBundle *bundle = writer->bundle;
    OW_EACH (i, bundle->params) {
        const OwBundleParam *live = &bundle->params.items[i];
        g_string_append_printf(code, "uniform %s %s;%s\n", live->type, live->uniform, ow_param_comment(bundle, live));
    }
    OW_EACH (i, writer->pass.textures)
        g_string_append_printf(code, "uniform sampler2D %s;\n", writer->pass.textures.items[i]->name);
}

static void write_entry(const Rewriter *rewriter, const OwPass *pass, GString *code) {
    OwBundle *bundle = rewriter->writer->bundle;
    const OwLayout *layout = &bundle->regions->passes[pass->index].layout;
    double size[2], scale[2], offset[2];
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = layout->size[axis];
        scale[axis] = layout->size[axis] / layout->resolution[axis];
        offset[axis] = layout->origin[axis] / layout->resolution[axis];
    }
    const char *uv = pass->covers_unit_square
                         ? "ow_at"
                         : ow_arena_printf(bundle->arena, "ow_at * %s + %s", ow_literal(bundle, scale, 2),
                                           ow_literal(bundle, offset, 2));
    g_string_append_printf(code, "vec4 ow_effect(vec2 ow_at, float ow_now) {\n    ow_time = ow_now;\n%s",
                           rewriter->writer->statements->str);
    if (rewriter->uses_frag_coord)
        g_string_append_printf(code, "    ow_frag_coord = vec4(ow_at * %s, 0.5, 1.0);\n", ow_literal(bundle, size, 2));
    g_string_append_printf(code,
                           pass->kind == OW_PASS_OUTPUT ? "    return clamp(ow_shade(%s), 0.0, 1.0);\n}\n"
                                                        : "    return ow_shade(%s);\n}\n",
                           uv);
}

static const OwBundleTexture *target_of(OwBundle *bundle, const OwPass *drawn) {
    OW_EACH (i, bundle->plan->passes) {
        const OwShader *shader = &bundle->plan->passes.items[i]->shader;
        OW_EACH (k, shader->samplers)
            if (shader->samplers.items[k].pass == drawn)
                return ow_sampler_reader(bundle, &shader->samplers.items[k])->texture;
    }
    return NULL;
}

bool ow_bundle_add_pass(OwBundle *bundle, const OwPass *pass) {
    g_autoptr(GString) readers = g_string_new(""), globals = g_string_new(""), statements = g_string_new("");
    g_autoptr(GString) body = g_string_new(""), code = g_string_new("");
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    OwPassWriter writer = {bundle, {.target = target_of(bundle, pass)}, readers, globals, statements, written};
    if (!writer.pass.target && pass->kind != OW_PASS_OUTPUT) return true;
    Rewriter rewriter = {.writer = &writer,
                         .shader = &pass->shader,
                         .out = body,
                         .readers = OW_NEW_ARRAY(bundle->arena, const char *, pass->shader.samplers.count)};
    OW_EACH (i, pass->shader.samplers) {
        const OwReader *reader = ow_sampler_reader(bundle, &pass->shader.samplers.items[i]);
        if (!reader) return false;
        rewriter.readers[i] = ow_pass_use(&writer, reader);
    }
    rewriter.values = ow_values_write(&writer, &pass->shader);
    if (!rewriter.values) return false;
    if (writer.pass.textures.count > bundle->target->most_textures)
        return ow_bundle_refuse(bundle, pass->root,
                                ow_arena_printf(bundle->arena,
                                                "its shader reads %d textures and tables, and the limit is %d; render "
                                                "some pictures into one, or write some Lua as a \"formula\"",
                                                writer.pass.textures.count, bundle->target->most_textures));
    rewrite_shader(&rewriter);
    write_uniforms(&writer, code);
    g_string_append_printf(code, "\nfloat ow_time;\n%s%s\n%s%s\n\n",
                           rewriter.uses_frag_coord ? "vec4 ow_frag_coord;\n" : "", globals->str, readers->str,
                           body->str);
    write_entry(&rewriter, pass, code);
    writer.pass.name = writer.pass.target
                           ? ow_arena_printf(bundle->arena, "%s_pass%d", bundle->name, bundle->passes.count + 1)
                           : bundle->name;
    writer.pass.code = ow_arena_string(bundle->arena, code->str, code->len);
    OW_PUSH(bundle->arena, bundle->passes, writer.pass);
    return true;
}
