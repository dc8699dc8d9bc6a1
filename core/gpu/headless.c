// A GL context with no window, through EGL's device platform, which needs no display.
#include "gpu/device.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

enum { MOST_DEVICES = 16 };

static bool try_device(OwDevice *device, EGLDeviceEXT candidate) {
    static const EGLint ATTRIBUTES[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    static const EGLint NEWER_ATTRIBUTES[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, candidate, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    // Some drivers give exactly the version that is asked for, and compute shaders need 4.3.
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NEWER_ATTRIBUTES);
    if (!context) context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, ATTRIBUTES);
    if (!context) return false;
    device->display = display;
    device->context = context;
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return true;
    ow_headless_close(device);
    return false;
}

GLADloadfunc ow_headless_open(OwDevice *device, GError **error) {
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT candidates[MOST_DEVICES];
    EGLint count = 0;
    if (query_devices) query_devices(MOST_DEVICES, candidates, &count);
    for (int i = 0; i < count; i++)
        if (try_device(device, candidates[i])) return eglGetProcAddress;
    ow_fail(error, "no EGL device offers OpenGL 3.3; install a graphics driver, or Mesa (libegl-mesa0 and "
                   "libgl1-mesa-dri) to draw on the CPU");
    return NULL;
}

void ow_headless_make_current(const OwDevice *device) {
    eglBindAPI(EGL_OPENGL_API);
    if (eglGetCurrentContext() != device->context)
        eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, device->context);
}

// The display stays initialised, since EGL shares it with every other user in the process.
void ow_headless_close(OwDevice *device) {
    if (!device->context) return;
    eglMakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(device->display, device->context);
    device->context = NULL;
}
