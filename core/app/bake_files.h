// The files of a bake. All lie beside the picture that the user named and start with its name, and none takes its place
// until all are written.
#pragma once

#include "app/products.h"
#include "output/picture.h"
#include "output/sheet.h"

typedef struct OwSheetFiles OwSheetFiles;

typedef struct {
    const char *path;          // ends in .png
    const char *const *layers; // a name for each layer; the only one may be NULL
    int layer_count;
    bool has_godot;
    OwCompression compression;
} OwSheetFileOptions;

// Claims the first page's files, so that a refusal comes before any work. It keeps the layers and `products`.
// NULL on error.
OwSheetFiles *ow_sheet_files_new(const OwSheetFileOptions *options, OwProducts *products, GError **error);
void ow_sheet_files_free(OwSheetFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSheetFiles, ow_sheet_files_free)

// An OwPageWriter.
bool ow_sheet_files_write_page(void *files, int page, int layer, const OwImage *picture, GError **error);
// Writes the descriptions of the finished sheet, and gives every file its name.
bool ow_sheet_files_commit(OwSheetFiles *files, const OwSheet *sheet, GError **error);
