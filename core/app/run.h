// What the commands that run a graph share: their options, and an effect on a headless device.
#pragma once

#include "app/command.h"
#include "asset/image.h"
#include "orbweave.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwEffect, ow_effect_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwDevice, ow_device_close)

// --set, --size, --node and --no-optimize.
extern const OwOption ow_graph_options[];
// Reads those, and takes the first operand as the graph. Params are folded. The strings are the arguments' own.
bool ow_graph_options_read(const OwArguments *arguments, OwEffectOptions *options, GError **error);
// The stage that the environment variable ORBWEAVE_STAGE asks for.
bool ow_stage_read(OwStage *stage, GError **error);
// --time, in seconds.
bool ow_time_read(const OwArguments *arguments, double *seconds, GError **error);

// The format that gives pixels of this type.
OwFormat ow_format_of(OwSampleType type);

// Passes on the errors of the effect's last call, and returns false.
bool ow_fail_effect(const OwEffect *effect, GError **error);
// These two give NULL on error.
OwEffect *ow_load_effect(const OwEffectOptions *options, GError **error);
OwDevice *ow_open_headless_device(GError **error);

typedef struct {
    OwDevice *device;
    OwEffect *effect;
    OwEffectInfo info;
    OwSampleType type; // of the pixels that the effect gives
} OwRun;

// Loads the effect while the device starts, and attaches it. `run` starts as zeros, and is cleared even on failure.
// Starting it again replaces the effect and keeps the device.
bool ow_run_start(OwRun *run, const OwEffectOptions *options, GError **error);
// Draws one frame and reads it back. NULL on error.
OwImage *ow_run_capture(OwRun *run, double seconds, GError **error);
void ow_run_clear(OwRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwRun, ow_run_clear)
