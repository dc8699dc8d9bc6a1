// Engines differ in their texture arrays, and in their mips of odd sizes, so those go along in one plain picture:
// a grid of the layers for each level, the first on the left and the rest in a column beside it.
#include "export/text.h"
#include "output/encoding.h"

typedef struct {
    int left, top;     // of its grid
    int width, height; // of a cell, which has a border of one texel besides
} Level;

typedef struct {
    const OwPicture *picture;
    int columns;
    OwImage *image;
} Atlas;

static int wrapped(int index, int size, OwWrap wrap) {
    return wrap == OW_WRAP_REPEAT ? (index + size) % size : CLAMP(index, 0, size - 1);
}

static void copy_level(const Atlas *atlas, Level level, const char *pixels) {
    const OwTexture *texture = atlas->picture->texture;
    size_t size = ow_pixel_size(texture->type), row_size = size * (size_t)level.width;
    for (int layer = 0; layer < texture->layers; layer++) {
        int left = level.left + layer % atlas->columns * (level.width + 2);
        int top = level.top + layer / atlas->columns * (level.height + 2);
        for (int y = -1; y <= level.height; y++) {
            const char *row = pixels + row_size * ((size_t)layer * (size_t)level.height +
                                                   (size_t)wrapped(y, level.height, atlas->picture->wrap));
            char *out =
                ow_image_pixel(atlas->image, (size_t)(top + 1 + y) * (size_t)atlas->image->width + (size_t)left);
            memcpy(out, row + size * (size_t)wrapped(-1, level.width, atlas->picture->wrap), size);
            memcpy(out + size, row, row_size);
            memcpy(out + size + row_size, row + size * (size_t)wrapped(level.width, level.width, atlas->picture->wrap),
                   size);
        }
    }
}

static void write_lookup(OwBundle *bundle, const Atlas *atlas, const Level *levels, int count, const char *name,
                         GString *code) {
    g_string_append_printf(code, "vec2 %s_place(vec3 at, float level) {\n", name);
    for (int i = 0; i < count; i++) {
        const char *grid =
            ow_literal(bundle, (double[]){levels[i].left + 1, levels[i].top + 1, levels[i].width, levels[i].height}, 4);
        if (i == 0) g_string_append_printf(code, "    vec4 grid = %s;\n", grid);
        if (i > 0) g_string_append_printf(code, "    if (level > %d.5) grid = %s;\n", i - 1, grid);
    }
    g_string_append_printf(code,
                           "    float cell = clamp(floor(at.z + 0.5), 0.0, %d.0);\n"
                           "    float row = floor((cell + 0.5) / %d.0);\n"
                           "    return (grid.xy + vec2(cell - row * %d.0, row) * (grid.zw + 2.0) + %s * grid.zw) / "
                           "vec2(%d.0, %d.0);\n}\n\n",
                           atlas->picture->texture->layers - 1, atlas->columns, atlas->columns,
                           atlas->picture->wrap == OW_WRAP_REPEAT ? "fract(at.xy)" : "clamp(at.xy, 0.0, 1.0)",
                           atlas->image->width, atlas->image->height);
}

OwImage *ow_atlas_build(OwBundle *bundle, const OwPicture *picture, const OwMips *mips, const char *name,
                        GString *code) {
    const OwTexture *texture = picture->texture;
    double square = sqrt((double)texture->layers * texture->height / texture->width / (mips ? 1.5 : 1));
    Atlas atlas = {picture, (int)CLAMP(round(square), 1, texture->layers), NULL};
    int rows = (texture->layers + atlas.columns - 1) / atlas.columns, count = mips ? mips->count : 1;
    int width = 0, height = 0, top = 0;
    Level levels[OW_MAX_MIP_LEVELS];
    for (int i = 0; i < count; i++) {
        Level level = levels[i] = (Level){i ? atlas.columns * (texture->width + 2) : 0, top,
                                          MAX(texture->width >> i, 1), MAX(texture->height >> i, 1)};
        width = MAX(width, level.left + atlas.columns * (level.width + 2));
        height = MAX(height, top + rows * (level.height + 2));
        top += i ? rows * (level.height + 2) : 0;
    }
    g_autoptr(GError) error = NULL;
    atlas.image = ow_image_new(width, height, texture->type, &error);
    if (!atlas.image) {
        ow_bundle_refuse(bundle, picture,
                         ow_arena_printf(bundle->arena,
                                         "its cells and mips do not fit in one texture (%s); make the file smaller",
                                         error->message));
        return NULL;
    }
    for (int i = 0; i < count; i++) copy_level(&atlas, levels[i], mips ? mips->levels[i] : texture->pixels);
    write_lookup(bundle, &atlas, levels, count, name, code);
    return ow_arena_defer(bundle->arena, atlas.image, (GDestroyNotify)ow_image_free);
}
