// The inside of a device, for the files of this folder.
#pragma once

#include "gpu/gpu.h"

#include <glad/gl.h>

enum { OW_GPU_MOST_UNITS = 32, OW_GPU_CAPABILITIES = 13, OW_GPU_PIXEL_SETTINGS = 12 };

// What we change of a host's GL state.
typedef struct {
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, pack_buffer, unpack_buffer, active_unit;
    GLint viewport[4], polygon_mode[2], pixel_settings[OW_GPU_PIXEL_SETTINGS], image[6];
    GLboolean color_mask[4], capabilities[OW_GPU_CAPABILITIES];
    struct {
        GLint texture, array, sampler;
    } units[OW_GPU_MOST_UNITS];
    int saved_units;
} OwHostState;

struct OwDevice {
    GladGLContext gl;
    void *display, *context; // of EGL; NULL in a host's context
    char *error, *renderer;
    bool caps_loops, prefers_compute, has_compute_derivatives;
    GLint most_units, longest_side, most_layers;
    GLuint vertex_array, vertex_shader, samplers[OW_WRAP_TRANSPARENT + 1][OW_FILTER_SMOOTH + 1];
    GHashTable *programs, *files;
    GQueue idle_programs; // the longest idle first
    OwHostState host;
};

typedef struct {
    GLenum internal, type;
    const char *qualifier;
    size_t pixel_size; // when read back
} OwGlFormat;

extern const OwGlFormat OW_GL_FORMATS[];

// headless.c: makes a context current, and returns its way to find functions. NULL on error.
GLADloadfunc ow_headless_open(OwDevice *device, GError **error);
void ow_headless_close(OwDevice *device);
void ow_headless_make_current(const OwDevice *device);

// state.c: binds a texture to a unit, which becomes the active one.
void ow_gpu_bind(OwDevice *device, int unit, const OwGpuTexture *texture);
// texture.c
GLuint ow_gpu_framebuffer(OwDevice *device, OwGpuTexture *texture);
// program.c
void ow_gpu_programs_free(OwDevice *device);
// driver_log.c: the driver compiled one line, the version, before the shader's code.
void ow_gpu_report_log(const OwShader *shader, const char *log, OwErrors *errors);
