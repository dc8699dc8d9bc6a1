// The inside of an effect: effect.c loads and compiles it, params.c sets its params, and drawing.c draws it.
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
    OwPlan *plan;
    OwPlayer *player; // NULL until it is attached
} OwBuild;

// A param that was set. It outlives reloads.
typedef struct {
    char *text; // NULL when it is numbers
    double numbers[4];
    int count;
    bool is_live;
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
    OwGpuReadback readbacks[OW_MAX_QUEUED_READS];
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
