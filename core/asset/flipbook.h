// Flipbooks that span several files. Each reader fills empty `frames`.
#pragma once

#include "asset/frames.h"

// Whether the file's name holds a number's place ("%d", "%04d"), and no file has that very name.
bool ow_is_sequence(const char *path);
// The files that match, from the lowest number up.
bool ow_sequence_read(OwFrames *frames, const char *pattern, OwWatch *watch, GError **error);

// Aseprite's or TexturePacker's JSON, with the picture and the further pages that it names.
bool ow_sheet_read(OwFrames *frames, const char *path, OwWatch *watch, GError **error);
// The same from JSON in memory. Unless it is NULL, `atlas` stands in for the picture, and no file is read.
bool ow_sheet_cut(OwFrames *frames, const OwText *json, const OwFrames *atlas, OwWatch *watch, GError **error);
