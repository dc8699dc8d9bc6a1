#include "export/text.h"

#include "base/embedded.h"
#include "output/exr.h"

static const char RESERVED[] =
    // GLSL
    "active asm attribute bool break buffer case cast centroid class common const continue default discard do double "
    "else enum extern external false filter fixed flat float for goto half highp if in inline inout input int "
    "interface invariant layout long lowp main mediump namespace noinline noperspective out output partition patch "
    "precise precision public resource return sample shared short sizeof smooth static struct superp switch template "
    "this true typedef uint uniform union unsigned using varying void volatile while coherent restrict readonly "
    "writeonly subroutine sampler2D "
    "abs acos all any asin atan ceil clamp cos cosh cross degrees determinant distance dot equal exp exp2 floor fract "
    "fwidth inverse inversesqrt length log log2 max min mix mod not normalize pow radians reflect refract round sign "
    "sin sinh smoothstep sqrt step tan tanh texture transpose trunc "
    // HLSL and Unity
    "atan2 clip compile ddx ddy dword export frac lerp line linear matrix mul pass point register rsqrt sampler "
    "saturate string technique triangle vector CGPROGRAM ENDCG "
    // Godot
    "fragment light vertex global instance render_mode shader_type source_color group_uniforms "
    "COLOR E FRAGCOORD NORMAL PI TAU TEXTURE TIME UV VERTEX "
    // Shadertoy
    "fragColor fragCoord iDate iFrame iMouse iResolution iTime mainImage";

bool ow_name_is_reserved(const char *name) {
    return ow_token_is_any(&(OwToken){.text = name}, RESERVED) ||
           g_regex_match_simple("^((hint|filter|repeat)_(color|range|normal|white|black|nearest|linear|enable|disable)|"
                                "([biud]?vec|mat|float|int|uint|half|fixed|bool)[1-4](x[1-4])?)$",
                                name, 0, 0);
}

void ow_bundle_add_file(OwBundle *bundle, const char *name, const void *bytes, size_t size) {
    OW_PUSH(bundle->arena, bundle->result.files, (OwExportFile){name, ow_arena_copy(bundle->arena, bytes, size), size});
}

void ow_bundle_add_text(OwBundle *bundle, const char *name, const char *text) {
    ow_bundle_add_file(bundle, name, text, strlen(text));
}

static const char *filling(OwBundle *bundle, const char *key, const char *const *pairs) {
    for (; *pairs; pairs += 2)
        if (g_str_equal(*pairs, key)) return pairs[1];
    if (g_str_equal(key, "name")) return bundle->name;
    return ow_arena_printf(bundle->arena, "%d", g_str_equal(key, "width") ? bundle->info.width : bundle->info.height);
}

const char *ow_template(OwBundle *bundle, const char *name, const char *const *pairs) {
    const char *rest = ow_embedded_file(ow_arena_printf(bundle->arena, "templates/%s", name))->bytes;
    g_autoptr(GString) out = g_string_new("");
    for (const char *open; (open = strstr(rest, "{{"));) {
        const char *close = strstr(open, "}}");
        g_string_append_len(out, rest, open - rest);
        g_string_append(out,
                        filling(bundle, ow_arena_string(bundle->arena, open + 2, (size_t)(close - open - 2)), pairs));
        rest = close + 2;
    }
    return ow_arena_printf(bundle->arena, "%s%s", out->str, rest);
}

const char *ow_literal(OwBundle *bundle, const double *numbers, int count) {
    double finite[4];
    for (int i = 0; i < count; i++) finite[i] = isnan(numbers[i]) ? 0 : CLAMP(numbers[i], -1e38, 1e38);
    return ow_emit_numbers(&bundle->names, finite, count);
}

const char *ow_number(OwBundle *bundle, double number) {
    return ow_literal(bundle, &number, 1);
}

const char *ow_exact_number(OwBundle *bundle, double number) {
    return g_ascii_dtostr(ow_arena_alloc(bundle->arena, G_ASCII_DTOSTR_BUF_SIZE), G_ASCII_DTOSTR_BUF_SIZE, number);
}

const char *ow_number_list(OwBundle *bundle, const double *numbers, int count) {
    const char *list = ow_number(bundle, numbers[0]);
    for (int i = 1; i < count; i++)
        list = ow_arena_printf(bundle->arena, "%s, %s", list, ow_number(bundle, numbers[i]));
    return list;
}

const char *ow_param_literal(OwBundle *bundle, const OwBundleParam *param) {
    const double *value = param->param->value;
    if (g_str_equal(param->type, "bool")) return value[0] != 0 ? "true" : "false";
    if (g_str_equal(param->type, "int"))
        return ow_arena_printf(bundle->arena, "%d", (int)CLAMP(value[0], -G_MAXINT32, G_MAXINT32));
    return ow_literal(bundle, value, param->variable->size);
}

bool ow_param_has_range(const OwParam *param) {
    return isfinite(param->min) && isfinite(param->max);
}

// A line break would end the comment, and a backslash or its trigraph carry it into the next line.
const char *ow_param_comment(OwBundle *bundle, const OwBundleParam *param) {
    g_autoptr(GString) text = g_string_new("");
    for (const char *at = param->param->doc; at && *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_plain =
            g_unichar_isgraph(letter) && !g_unichar_isspace(letter) && letter != '\\' && !g_str_has_prefix(at, "?\?/");
        g_string_append_unichar(text, is_plain ? letter : ' ');
    }
    if (ow_param_has_range(param->param))
        g_string_append_printf(text, "%s(%s to %s)", text->len ? " " : "", ow_number(bundle, param->param->min),
                               ow_number(bundle, param->param->max));
    return text->len ? ow_arena_printf(bundle->arena, " // %s", text->str) : "";
}

OwSpan ow_tokens_of(OwArena *arena, const char *code) {
    OwText *text = OW_NEW(arena, OwText);
    *text = (OwText){"export", code, strlen(code)};
    return ow_tokenize(arena, text, 0, text->length);
}

GBytes *ow_texture_encode(const OwBundleTexture *texture) {
    if (texture->image->type == OW_SAMPLE_U8) return ow_image_to_png(texture->image, OW_COMPRESS_FAST);
    GString *file = g_string_new("");
    ow_exr_encode(texture->image, &(OwEncoding){.threads = 1, .is_data = true}, file);
    return g_string_free_to_bytes(file);
}

static uint16_t half_of(float number) {
    enum { LEAST_EXPONENT = -13, SIGN = 0x8000, MANTISSA_BITS = 10 };
    float size = isnan(number) ? 0 : fminf(fabsf(number), 65504);
    int exponent = LEAST_EXPONENT;
    if (size >= 0x1p-14F) (void)frexpf(size, &exponent);
    // The mantissa's leading bit carries into the exponent.
    long bits =
        ((long)(exponent - LEAST_EXPONENT) << MANTISSA_BITS) + lrintf(ldexpf(size, MANTISSA_BITS + 1 - exponent));
    return (uint16_t)(bits | (number < 0 ? SIGN : 0));
}

GBytes *ow_texture_halves(const OwBundleTexture *texture) {
    size_t count = 4 * ow_image_pixel_count(texture->image);
    uint16_t *halves = g_new(uint16_t, count);
    for (size_t i = 0; i < count; i++) halves[i] = GUINT16_TO_LE(half_of(((const float *)texture->image->pixels)[i]));
    return g_bytes_new_take(halves, count * sizeof *halves);
}

const char *ow_picture_file(OwBundle *bundle, const OwBundleTexture *texture) {
    return ow_arena_printf(bundle->arena, "textures/%s.%s", texture->name,
                           texture->image->type == OW_SAMPLE_U8 ? "png" : "exr");
}

const char *ow_bundle_add_picture(OwBundle *bundle, const OwBundleTexture *texture) {
    g_autoptr(GBytes) bytes = ow_texture_encode(texture);
    const char *name = ow_picture_file(bundle, texture);
    ow_bundle_add_file(bundle, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return name;
}
