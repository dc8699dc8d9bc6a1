// A stand-in for a game: a GL context, a framebuffer and textures of its own.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glad/gl.h>
#include <glib.h>

enum { SCREEN = 32 }; // the framebuffer's side

typedef struct {
    GladGLContext gl;
    void *display, *context;
    GLuint framebuffer, screen;
} Host;

// Its framebuffer is bound, cleared to transparent, and fills the viewport.
Host *host_open(GLint profile_bit);
void host_close(Host *host);
void *host_find_function(const char *name);
gboolean host_is_current(const Host *host);
// Leaves it bound to the active unit. `pixels` are RGBA bytes.
GLuint host_texture(Host *host, GLenum format, int width, int height, const void *pixels);
// The framebuffer, indexed [y][x] from the top left. Resets the settings for reading.
void host_read(Host *host, uint8_t pixels[SCREEN][SCREEN][4]);

// Within 1.5/255, which covers two roundings.
#define assert_color(pixel, ...) check_color(pixel, (double[]){__VA_ARGS__}, __LINE__)
void check_color(const uint8_t *pixel, const double *expected, int line);

#define assert_works(effect, call)                                                                                     \
    do {                                                                                                               \
        if (!(call)) fail_msg("%s", ow_effect_errors(effect));                                                         \
    } while (0)
#define assert_refused(effect, call, words)                                                                            \
    do {                                                                                                               \
        assert_false(call);                                                                                            \
        if (!strstr(ow_effect_errors(effect), words)) fail_msg("%s", ow_effect_errors(effect));                        \
    } while (0)

// JSON with ' in place of ". The caller frees it.
char *json(const char *text);
// A new folder, which is removed with its files at the end of the scope.
typedef char Folder;
Folder *folder_new(void);
void folder_free(Folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_free)
// Writes json(text), and returns the path, which the caller frees.
char *folder_write(const Folder *folder, const char *name, const char *text);
