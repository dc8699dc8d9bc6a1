// Orbweave: loads an effect written as a JSON graph, and draws it with OpenGL 3.3.
//
//     OwDevice *device = ow_device_open(&(OwDeviceOptions){.get_proc_address = SDL_GL_GetProcAddress});
//     OwEffect *effect = ow_effect_load(&(OwEffectOptions){.path = "effect.json"});
//     if (!ow_effect_attach(effect, device)) fputs(ow_effect_errors(effect), stderr);
//     ow_effect_set(effect, "fill", (double[]){0.5}, 1);
//     if (ow_effect_draw(effect, seconds)) ow_effect_present(effect, NULL);
//
// The library has no global state, never prints and leaves the host's GL state as it found it. A device and its
// effects are used by one thread at a time, with the device's context current; an effect that is not attached needs
// no context. Zero is the default for every option. Returned strings belong to the object that gave them.
#ifndef ORBWEAVE_H
#define ORBWEAVE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif

const char *ow_version(void);

// Devices

typedef struct OwDevice OwDevice;

typedef enum { OW_STAGE_AUTOMATIC, OW_STAGE_FRAGMENT, OW_STAGE_COMPUTE } OwStage;

typedef struct {
    // Finds GL functions in the host's current context. NULL makes a headless context for this thread.
    void *(*get_proc_address)(const char *name);
    OwStage stage; // a pass that cannot run as a compute shader runs as a fragment shader anyway
} OwDeviceOptions;

// Never NULL: ask ow_device_error.
OwDevice *ow_device_open(const OwDeviceOptions *options);
// Free its effects first.
void ow_device_close(OwDevice *device);
// NULL when the device works.
const char *ow_device_error(const OwDevice *device);
const char *ow_device_renderer(const OwDevice *device);
// Waits until everything drawn so far is finished.
void ow_device_finish(OwDevice *device);

// Effects

typedef struct OwEffect OwEffect;

// Each is straight-alpha RGBA, top row first. Only floats keep colour outside 0..1.
typedef enum { OW_FORMAT_RGBA8, OW_FORMAT_RGBA16, OW_FORMAT_RGBA32F } OwFormat;

typedef struct {
    const char *path;            // the graph file; paths in it are relative to this
    const char *text;            // the graph itself, when it comes from memory; `path` is then optional
    const char *node;            // a named output or a node to show in place of the default output
    const char *const *settings; // "name=value" for params, as on the command line; ends with NULL
    int width, height;           // 0 takes the graph's size
    OwFormat format;
    bool no_optimize;      // the plainest correct plan, for comparison
    bool fold_params;      // faster for params that never change; the first change of each then recompiles
    bool editable;         // keeps the graph's numbers out of its shaders, so that editing one compiles none
    bool loose_settings;   // leaves out a setting that suits no param, as after an edit, in place of failing
    const OwEffect *share; // reuses the files that this effect has decoded; any thread may be using it
} OwEffectOptions;

typedef struct {
    int width, height;
    double fps, duration;
    int frames; // at least 1
    bool loop;
    bool is_animated; // false when every frame is the same
    int passes;
} OwEffectInfo;

// Reads, checks and compiles a graph, without GL. Never NULL: ask ow_effect_errors.
OwEffect *ow_effect_load(const OwEffectOptions *options);
void ow_effect_free(OwEffect *effect);
// Why the last call that can fail did, as "file:line:column: message" lines; NULL when it did not.
const char *ow_effect_errors(const OwEffect *effect);
// All zeros until a load has succeeded.
OwEffectInfo ow_effect_info(const OwEffect *effect);
// The named outputs in order, the default first. NULL past the last, and for a graph with one plain output.
const char *ow_effect_output(const OwEffect *effect, int index);
// The files that the effect was made from. NULL past the last.
const char *ow_effect_file(const OwEffect *effect, int index);
// Whether any of them has changed since.
bool ow_effect_changed(const OwEffect *effect);
// Loads the files again, keeping the params that were set. On failure the last good version stays.
bool ow_effect_reload(OwEffect *effect);
// Recompiles for another size; 0 takes the graph's. On failure the size stays.
bool ow_effect_resize(OwEffect *effect, int width, int height);

// Params

typedef enum {
    OW_PARAM_FLOAT,
    OW_PARAM_INT,
    OW_PARAM_BOOL,
    OW_PARAM_VEC2,
    OW_PARAM_VEC3,
    OW_PARAM_COLOR,
    OW_PARAM_CHOICE,
    OW_PARAM_FILE,
    OW_PARAM_TEXT,
    OW_PARAM_OTHER, // a list of colours or of stops, or an animated value
} OwParamType;

typedef struct {
    const char *name, *doc;
    OwParamType type;
    int count; // of numbers in `value`; 0 when the value is `text`
    double value[4], default_value[4];
    const char *text, *default_text;
    double min, max;            // infinite when not given
    const char *const *choices; // ends with NULL
} OwParam;

// NULL past the last. Valid until the next reload.
const OwParam *ow_effect_param(const OwEffect *effect, int index);
// Takes effect at the next draw. One number fills a vector.
bool ow_effect_set(OwEffect *effect, const char *name, const double *numbers, int count);
// The same from text: "0.5", "1,2", "#ff8000", a choice, or a path relative to the working folder.
bool ow_effect_set_text(OwEffect *effect, const char *name, const char *text);

typedef enum { OW_ALPHA_STRAIGHT, OW_ALPHA_PREMULTIPLIED, OW_ALPHA_IGNORED } OwAlpha;

// A texture of the host's, which is only read. Its own filter and wrap settings are not used.
typedef struct {
    unsigned name; // a GL_TEXTURE_2D in the device's context
    int width, height;
    OwAlpha alpha;      // straight alpha costs a copy whenever the content changes
    bool top_row_first; // as picture files are uploaded; false as GL draws into a framebuffer
    bool has_mips;      // the host keeps them up to date; not used with straight alpha
    bool is_still;      // the content changes only when it is bound again, so what depends on it is cached
} OwHostTexture;

// Gives a file or image param a texture until the param is set again; NULL brings its default back. Changing anything
// but `name` recompiles. An effect that could not load for want of this param loads now.
bool ow_effect_bind(OwEffect *effect, const char *name, const OwHostTexture *texture);

// Drawing

// Compiles the effect's shaders on a device, and uploads its pictures.
bool ow_effect_attach(OwEffect *effect, OwDevice *device);
// Draws the frame at `seconds` into the effect's own texture. Allocates nothing once the effect is running.
bool ow_effect_draw(OwEffect *effect, double seconds);

typedef struct {
    bool nearest;       // scales without smoothing, for pixel art
    bool top_row_first; // for a framebuffer whose row 0 is its top
} OwPresentOptions;

// Lays the last frame over the host's current framebuffer, filling its viewport, within its scissor box. The
// framebuffer's alpha is taken as premultiplied. `options` may be NULL.
bool ow_effect_present(OwEffect *effect, const OwPresentOptions *options);
// The effect's own GL_TEXTURE_2D, whose first row is the top of the picture. It may change at any draw.
unsigned ow_effect_texture(const OwEffect *effect);
// Copies the last frame to width × height pixels of the effect's format.
bool ow_effect_read(OwEffect *effect, void *pixels);

// The same without waiting, so that the next frames draw meanwhile: up to OW_MAX_QUEUED_READS frames are queued,
// and each ow_effect_read_next gives the oldest. One that was queued at another size fails, and is dropped.
enum { OW_MAX_QUEUED_READS = 3 };
bool ow_effect_queue_read(OwEffect *effect);
bool ow_effect_read_next(OwEffect *effect, void *pixels);

#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
