// Loads assimp and runs it, on files that we read for it so that they are checked and watched.
#include "model/assimp.h"

#include "base/limits.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <gmodule.h>
#include <string.h>

typedef struct {
    __typeof__(aiImportFileExWithProperties) *import;
    __typeof__(aiReleaseImport) *release;
    __typeof__(aiGetErrorString) *get_error;
    __typeof__(aiCreatePropertyStore) *new_options;
    __typeof__(aiSetImportPropertyInteger) *set_option;
    __typeof__(aiReleasePropertyStore) *free_options;
} Library;

typedef struct {
    OwBuilder *builder;
    const char *name; // the model's, as assimp is told it
    GBytes *model;
    GError *side_error; // why the first other file could not be read
    bool has_side_file;
} Files;

typedef struct {
    struct aiFile handle;
    GBytes *bytes;
    size_t at;
} File;

static size_t file_size(struct aiFile *handle) {
    return g_bytes_get_size(((File *)handle)->bytes);
}

static size_t file_tell(struct aiFile *handle) {
    return ((File *)handle)->at;
}

static size_t file_read(struct aiFile *handle, char *into, size_t item_size, size_t count) {
    File *file = (File *)handle;
    count = item_size ? MIN(count, (file_size(handle) - file->at) / item_size) : 0;
    if (count) memcpy(into, (const char *)g_bytes_get_data(file->bytes, NULL) + file->at, count * item_size);
    file->at += count * item_size;
    return count;
}

static enum aiReturn file_seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    size_t at = offset + (origin == aiOrigin_CUR ? file_tell(handle) : origin == aiOrigin_END ? file_size(handle) : 0);
    if (at > file_size(handle)) return aiReturn_FAILURE;
    ((File *)handle)->at = at;
    return aiReturn_SUCCESS;
}

static GBytes *read_side_file(Files *files, const char *name) {
    OwBuilder *builder = files->builder;
    GBytes *bytes = ow_file_read(ow_path_resolve(builder->scratch, builder->model->path, name), OW_MAX_TEXT_BYTES,
                                 builder->watch, files->side_error ? NULL : &files->side_error);
    files->has_side_file |= bytes != NULL;
    return bytes;
}

static struct aiFile *file_open(struct aiFileIO *io, const char *name, const char *mode G_GNUC_UNUSED) {
    Files *files = (Files *)io->UserData;
    g_autoptr(GBytes) bytes = g_str_equal(name, files->name) ? g_bytes_ref(files->model) : read_side_file(files, name);
    if (!bytes) return NULL;
    size_t size = g_bytes_get_size(bytes);
    size_t mark = size >= 3 && !memcmp(g_bytes_get_data(bytes, NULL), "\xef\xbb\xbf", 3) ? 3 : 0;
    File *file = g_new(File, 1);
    *file = (File){{.ReadProc = file_read, .TellProc = file_tell, .FileSizeProc = file_size, .SeekProc = file_seek},
                   g_bytes_new_from_bytes(bytes, mark, size - mark),
                   0};
    return &file->handle;
}

static void file_close(struct aiFileIO *io G_GNUC_UNUSED, struct aiFile *handle) {
    g_bytes_unref(((File *)handle)->bytes);
    g_free(handle);
}

static bool load_library(Library *library, OwAssimp *assimp) {
    GModule *module = g_module_open(ORBWEAVE_ASSIMP_LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (module) g_module_make_resident(module);
    bool is_loaded = module && g_module_symbol(module, "aiImportFileExWithProperties", (void **)&library->import) &&
                     g_module_symbol(module, "aiReleaseImport", (void **)&library->release) &&
                     g_module_symbol(module, "aiGetErrorString", (void **)&library->get_error) &&
                     g_module_symbol(module, "aiCreatePropertyStore", (void **)&library->new_options) &&
                     g_module_symbol(module, "aiSetImportPropertyInteger", (void **)&library->set_option) &&
                     g_module_symbol(module, "aiReleasePropertyStore", (void **)&library->free_options) &&
                     g_module_symbol(module, "aiGetMaterialFloatArray", (void **)&assimp->get_floats) &&
                     g_module_symbol(module, "aiGetMaterialTexture", (void **)&assimp->get_texture);
    if (!is_loaded) ow_builder_fail(assimp->builder, "FBX and OBJ need the assimp library: %s", g_module_error());
    return is_loaded;
}

void ow_assimp_read(OwBuilder *builder, const uint8_t *bytes, size_t size, const char *format) {
    OwAssimp assimp = {.builder = builder,
                       .is_fbx = g_str_equal(format, "FBX"),
                       .images = ow_arena_table(builder->scratch, g_str_hash, g_str_equal)};
    Library library;
    if (!load_library(&library, &assimp)) return;
    g_autofree char *name = g_path_get_basename(builder->model->path);
    g_autoptr(GBytes) model = g_bytes_new_static(bytes, size);
    Files files = {.builder = builder, .name = name, .model = model};
    struct aiFileIO io = {file_open, file_close, (char *)&files};
    struct aiPropertyStore *options = library.new_options();
    // Else each bone becomes a chain of helper nodes.
    library.set_option(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    assimp.scene = library.import(name, aiProcess_Triangulate | aiProcess_ValidateDataStructure, &io, options);
    library.free_options(options);

    if (!assimp.scene)
        ow_builder_fail(builder, "this is not a readable %s file: %.200s", format, library.get_error());
    else if (files.side_error && !files.has_side_file)
        ow_builder_fail(builder, "its materials are in %s", files.side_error->message);
    else
        ow_assimp_read_scene(&assimp);
    g_clear_error(&files.side_error);
    library.release(assimp.scene);
}
