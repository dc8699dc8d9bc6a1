// Counts the objects of a context, to find leaks. GL has no list of them, so every likely name is tried.
#include "gpu/device.h"

// Drivers either count names up or reuse the lowest free one, so those in use lie below a fresh one or soon after it.
enum { LONGEST_GAP = 1024 };

static int count_names(GLuint fresh, PFNGLISTEXTUREPROC is_alive) {
    int count = 0;
    for (GLuint name = 1, last = fresh; name <= last + LONGEST_GAP; name++) {
        if (name == fresh || !is_alive(name)) continue;
        count++;
        last = MAX(last, name);
    }
    return count;
}

static int count_kind(PFNGLGENTEXTURESPROC make, PFNGLISTEXTUREPROC is_alive, PFNGLDELETETEXTURESPROC destroy) {
    GLuint fresh;
    make(1, &fresh);
    destroy(1, &fresh);
    return count_names(fresh, is_alive);
}

int ow_gpu_count_objects(OwDevice *device) {
    const GladGLContext *gl = &device->gl;
    GLuint fresh = gl->CreateProgram(); // shaders and programs share their names
    gl->DeleteProgram(fresh);
    return count_names(fresh, gl->IsProgram) + count_names(fresh, gl->IsShader) +
           count_kind(gl->GenTextures, gl->IsTexture, gl->DeleteTextures) +
           count_kind(gl->GenFramebuffers, gl->IsFramebuffer, gl->DeleteFramebuffers) +
           count_kind(gl->GenBuffers, gl->IsBuffer, gl->DeleteBuffers);
}
