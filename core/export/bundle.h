// An effect in a form that needs no runtime: GLSL of the time and the params, and plain textures.
// export.c lists the steps that make it, and a target writes it in one engine's words.
#pragma once

#include "compile/emit.h"
#include "export/export.h"
#include "runtime/effect.h"
#include "runtime/regions.h"

typedef struct OwBundle OwBundle;

typedef struct {
    bool (*write)(OwBundle *bundle);
    int most_textures;     // in one shader; with none, tables and palettes are arrays
    bool has_passes;       // before the output's
    bool has_memories;     // passes that last into the next frame
    bool has_float_params; // ints and bools are set as floats
    bool flips_textures;   // v = 0 is a picture's last row
} OwTarget;

typedef struct {
    const OwParam *param;
    OwValue *variable;
    const char *uniform; // its own name, unless a shading language has a use for that
    const char *type;    // in GLSL
} OwBundleParam;

// Whatever a shader samples. Its wrap is clamp or repeat, and a smooth one needs mips.
typedef struct {
    const char *name;
    const OwImage *image; // 8-bit or float; NULL when `pass` draws it
    const OwPass *pass;
    int width, height;
    OwWrap wrap;
    OwFilter filter;
} OwBundleTexture;

// GLSL 3.30 with no version line. It declares the params and its textures as uniforms, and defines
// `vec4 ow_effect(vec2 uv, float seconds)`. uv (0, 0) is the output's top left corner, or a texture's first texel.
typedef struct {
    const char *name, *code;
    const OwBundleTexture *target; // NULL for the output
    OW_LIST(const OwBundleTexture *) textures;
} OwBundlePass;

// GLSL that several passes may need: the function `name`, and the texture that it reads, if any.
typedef struct {
    const char *name, *code;
    const OwBundleTexture *texture;
} OwReader;

struct OwBundle {
    OwArena *arena;
    OwEffect *effect;
    OwDevice *device;
    OwErrors *errors;
    const OwTarget *target;
    const char *target_name;
    const char *name; // the graph's, made safe for files and for code
    OwEffectInfo info;
    OwPlan *plan;
    OwRegions *regions;
    OwPlayer *player;  // which has drawn the constant passes
    OwEmitter names;   // only for its names and numbers
    GHashTable *known; // a key for anything that is read -> its OwReader
    OW_LIST(OwBundleParam) params;
    OW_LIST(const OwBundleTexture *) textures;
    OW_LIST(OwBundlePass) passes; // in drawing order, the output last
    OwExport result;
};

static inline bool ow_pass_is_baked(const OwPass *pass) {
    return pass->kind < OW_PASS_MEMORY && pass->picture->rate == OW_RATE_CONSTANT;
}

// prepare.c: chooses the live params, makes the plan, refuses what the target lacks and gives each pass a fixed place.
bool ow_bundle_plan(OwBundle *bundle, const char *const *fixed);
bool ow_bundle_check(OwBundle *bundle);
bool ow_bundle_lay_out(OwBundle *bundle);
// Reports `reason` at the picture's node, and returns false.
bool ow_bundle_refuse(OwBundle *bundle, const OwPicture *picture, const char *reason);

// textures.c: a function that takes what follows the sampler in the shader's textureLod or texelFetch. NULL on error.
const OwReader *ow_sampler_reader(OwBundle *bundle, const OwSampler *sampler);
OwBundleTexture *ow_bundle_add_texture(OwBundle *bundle, const char *name, OwBundleTexture texture);
// Zeroed, and freed with the bundle. NULL after an error.
OwImage *ow_bundle_image(OwBundle *bundle, int width, int height, OwSampleType type);

// atlas.c: the layers of `texture` and their mips in one picture. Appends `vec2 NAME_place(vec3 at, float level)`.
OwImage *ow_atlas_build(OwBundle *bundle, const OwPicture *picture, const OwMips *mips, const char *name,
                        GString *code);

// tables.c
// `float name(float along)`.
const OwReader *ow_ease_reader(OwBundle *bundle, OwEase ease);
// A function of no arguments that gives a Lua value. NULL on error.
const OwReader *ow_lua_reader(OwBundle *bundle, const OwValue *value, const char *wanted);

// One pass's GLSL, as it grows.
typedef struct {
    OwBundle *bundle;
    OwBundlePass pass;
    GString *readers, *globals, *statements;
    GHashTable *written; // a value -> its text; a reader -> itself
} OwPassWriter;

// source.c
bool ow_bundle_add_pass(OwBundle *bundle, const OwPass *pass);
// Writes the reader, once, and returns its name.
const char *ow_pass_use(OwPassWriter *writer, const OwReader *reader);
// values.c: the GLSL for each of the shader's uniforms, after the statements that work them out. NULL on error.
const char **ow_values_write(OwPassWriter *writer, const OwShader *shader);

// The targets, and what they share.
bool ow_write_glsl(OwBundle *bundle);
bool ow_write_web(OwBundle *bundle);
bool ow_write_godot3(OwBundle *bundle);
bool ow_write_godot4(OwBundle *bundle);
bool ow_write_unity(OwBundle *bundle);
bool ow_write_shadertoy(OwBundle *bundle);
