// The inside of an effect: effect.c loads and compiles it, params.c sets its params, binding.c gives
// them a host's textures, and drawing.c draws it.
#pragma once

#include "runtime/inspect.h"
#include "runtime/player.h"

// The graph's files, as read.
typedef struct {
    OwArena *arena;
    OwLibrary *library;
    const OwGraph *graph;
    OwParam *params;
} OwSource;

// The graph compiled for the params that shape it.
typedef struct {
    OwArena *arena;
    OwAssets *assets;
    const OwParamSetting *params;
    OwPlan *plan;
    OwPlayer *player; // NULL until it is attached
} OwBuild;

// A param that was set. It outlives reloads.
typedef struct {
    char *text; // NULL when it is numbers
    double numbers[4];
    int count;
    bool is_live;
    OwHostTexture bound; // in place of the rest, if it has a name
} OwSetting;

struct OwEffect {
    OwEffectOptions options; // with strings of its own
    OwErrors *errors;
    OwAssets *family;     // holds nothing, and never changes, so that other threads can join it
    GHashTable *settings; // name -> OwSetting
    OwWatch *watch;       // the files of the last attempt, whether or not it worked
    OwSource source;
    OwBuild build;
    bool is_stale; // a param changed that the build took as fixed

    OwDevice *device;
    OwGpuTexture output;
    bool is_frame_opaque;
    OwGpuReadback readbacks[OW_MAX_QUEUED_READS];
    GArray *loans; // an OwGpuReadback for each borrower
    int first_readback, queued_readbacks;
};

// Clears the errors, and compiles again if a param asks for it. False when there is no good build.
bool ow_effect_refresh(OwEffect *effect);
// Gives the build a player, if the effect has a device.
bool ow_effect_attach_build(OwEffect *effect, OwBuild *build);

OwParam *ow_params_describe(OwArena *arena, const OwGraph *graph);
// Reads the options' "name=value" list into the settings.
bool ow_params_take_options(OwEffect *effect, const char *const *settings);
// The settings for each param of `source`, whose descriptions it brings up to date. NULL on error.
OwParamSetting *ow_params_apply(OwEffect *effect, const OwSource *source, OwArena *arena);
// -1, with an error, when the graph has none of that name.
int ow_params_find(const OwEffect *effect, const OwGraph *graph, const char *name);
// Made empty if the param was not set before.
OwSetting *ow_params_setting(OwEffect *effect, const char *name);

// What a bound texture gives to its param.
bool ow_binding_give(const OwEffect *effect, OwArena *arena, const OwInput *input, const OwHostTexture *texture,
                     OwGiven *given);
// Notes that each texture that is not still has new content.
void ow_bindings_advance(OwEffect *effect);
