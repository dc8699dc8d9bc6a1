// What a file format does for ow_clip_write.
#pragma once

#include "base/draft.h"
#include "output/clip.h"
#include "output/encoding.h"

typedef struct {
    const OwClip *clip;
    OwDraft *draft; // an animation's file
    void *state;    // the writer's own
} OwRecording;

// Only `append` is required. An index counts from the clip's first frame.
struct OwWriter {
    bool (*begin)(OwRecording *recording, GError **error);
    // Frames that it has no use for are not drawn.
    bool (*wants)(const OwClip *clip, int index);
    // Sees frames from all over a moving clip before any is encoded, and then NULL.
    void (*study)(OwRecording *recording, OwImage *frame);
    // Runs for many frames at once, and may change the frame. Without it, `append` gets the pixels.
    bool (*encode)(const OwRecording *recording, OwImage *frame, const OwEncoding *encoding, GString *out,
                   GError **error);
    // For an animation, runs for one frame at a time and in order.
    bool (*append)(OwRecording *recording, int index, const char *bytes, size_t size, GError **error);
    bool (*end)(OwRecording *recording, GError **error);
    // Runs last, after a failure too.
    void (*clear)(OwRecording *recording);
};

extern const OwWriter ow_gif_writer, ow_apng_writer, ow_webp_writer, ow_mp4_writer, ow_webm_writer, ow_mov_writer;

// A whole WebP file of one frame.
bool ow_webp_encode(const OwRecording *recording, OwImage *frame, const OwEncoding *encoding, GString *out,
                    GError **error);
