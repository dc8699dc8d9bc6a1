#include "host.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <math.h>

void *host_find_function(const char *name) {
    return (void *)eglGetProcAddress(name);
}

gboolean host_is_current(const Host *host) {
    return eglGetCurrentContext() == host->context;
}

Host *host_open(GLint profile_bit) {
    Host *host = g_new0(Host, 1);
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                 3,
                                 EGL_CONTEXT_MINOR_VERSION,
                                 3,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                 profile_bit,
                                 EGL_NONE};
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(G_N_ELEMENTS(devices), devices, &count);
    for (int i = 0; i < count && !host->context; i++) {
        host->display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(host->display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
            host->context = eglCreateContext(host->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    assert_true(eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, host->context));
    assert_true(gladLoadGLContext(&host->gl, eglGetProcAddress));

    const GladGLContext *gl = &host->gl;
    host->screen = host_texture(host, GL_RGBA8, SCREEN, SCREEN, NULL);
    gl->GenFramebuffers(1, &host->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, host->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, host->screen, 0);
    gl->Viewport(0, 0, SCREEN, SCREEN);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    return host;
}

void host_close(Host *host) {
    assert_int_equal(host->gl.GetError(), GL_NO_ERROR);
    eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(host->display, host->context);
    g_free(host);
}

GLuint host_texture(Host *host, GLenum format, int width, int height, const void *pixels) {
    GLuint name;
    host->gl.GenTextures(1, &name);
    host->gl.BindTexture(GL_TEXTURE_2D, name);
    host->gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return name;
}

void host_read(Host *host, uint8_t pixels[SCREEN][SCREEN][4]) {
    const GladGLContext *gl = &host->gl;
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->PixelStorei(GL_PACK_SKIP_PIXELS, 0);
    gl->PixelStorei(GL_PACK_SKIP_ROWS, 0);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, host->framebuffer);
    for (int y = 0; y < SCREEN; y++) gl->ReadPixels(0, SCREEN - 1 - y, SCREEN, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels[y]);
}

void check_color(const uint8_t *pixel, const double *expected, int line) {
    for (int i = 0; i < 4; i++)
        if (fabs(pixel[i] - 255 * expected[i]) > 1.5)
            fail_msg("line %d: channel %d is %d, not %.1f", line, i, pixel[i], 255 * expected[i]);
}

char *json(const char *text) {
    return g_strdelimit(g_strdup(text), "'", '"');
}

Folder *folder_new(void) {
    return g_dir_make_tmp("orbweave-XXXXXX", NULL);
}

void folder_free(Folder *folder) {
    assert_true(g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                             NULL, NULL, NULL));
    g_free(folder);
}

char *folder_write(const Folder *folder, const char *name, const char *text) {
    char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = json(text);
    assert_true(g_file_set_contents(path, contents, -1, NULL));
    return path;
}
