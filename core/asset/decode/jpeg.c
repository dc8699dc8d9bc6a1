// JPEG through libjpeg-turbo.
#include "asset/decode/decode.h"

#include "base/limits.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct state; // first, so that the callbacks can find the rest
    struct jpeg_error_mgr handlers;
    struct jpeg_progress_mgr progress;
    jmp_buf on_failure;
    GError **error;
} Jpeg;

static void stop_on_error(j_common_ptr state) {
    Jpeg *jpeg = (Jpeg *)state;
    char reason[JMSG_LENGTH_MAX];
    state->err->format_message(state, reason);
    if (state->err->msg_code == JWRN_JPEG_EOF)
        ow_fail_cut_short(jpeg->error);
    else
        ow_fail(jpeg->error, "%s", reason);
    longjmp(jpeg->on_failure, 1);
}

// For these the library only warns, and makes up the pixels.
static void stop_on_lost_pixels(j_common_ptr state, int level) {
    int code = state->err->msg_code;
    if (level < 0 &&
        (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        stop_on_error(state);
}

// A scan takes a few bytes of the file, but a pass over all the pixels.
static void limit_scans(j_common_ptr state) {
    Jpeg *jpeg = (Jpeg *)state;
    if (jpeg->state.input_scan_number <= OW_MAX_JPEG_SCANS) return;
    ow_fail(jpeg->error, "its scans are over the limit of %d", OW_MAX_JPEG_SCANS);
    longjmp(jpeg->on_failure, 1);
}

// Adobe's programs store the inks inverted.
static void inks_to_rgba(uint8_t *pixel, int count, bool is_inverted) {
    int flip = is_inverted ? 0 : UINT8_MAX;
    for (; count--; pixel += 4) {
        for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)(((pixel[i] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = UINT8_MAX;
    }
}

static bool decompress(Jpeg *jpeg, OwDecoding *job) {
    struct jpeg_decompress_struct *state = &jpeg->state;
    if (setjmp(jpeg->on_failure)) return false;
    jpeg_create_decompress(state);
    state->progress = &jpeg->progress;
    jpeg_mem_src(state, job->bytes, job->size);
    jpeg_save_markers(state, JPEG_APP0 + 1, UINT16_MAX);
    jpeg_read_header(state, TRUE);
    jpeg_saved_marker_ptr exif = state->marker_list;
    while (exif && (exif->data_length < 4 || memcmp(exif->data, "Exif", 4) != 0)) exif = exif->next;
    if (exif) job->orientation = ow_exif_orientation(exif->data, exif->data_length);

    OwFrames *frames = job->frames;
    if (!ow_frames_allocate(frames, state->image_width, state->image_height, 1, OW_SAMPLE_U8, jpeg->error))
        return false;
    frames->is_opaque = true;
    if (state->out_color_space != JCS_CMYK) state->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(state);
    while (state->output_scanline < state->output_height) {
        uint8_t *row = ow_frames_at(frames, 0, 0, (int)state->output_scanline);
        jpeg_read_scanlines(state, &row, 1);
        if (state->out_color_space == JCS_CMYK) inks_to_rgba(row, frames->width, state->saw_Adobe_marker);
    }
    return true;
}

bool ow_decode_jpeg(OwDecoding *job, GError **error) {
    Jpeg jpeg = {.progress.progress_monitor = limit_scans, .error = error};
    jpeg.state.err = jpeg_std_error(&jpeg.handlers);
    jpeg.handlers.error_exit = stop_on_error;
    jpeg.handlers.emit_message = stop_on_lost_pixels;
    bool is_read = decompress(&jpeg, job);
    jpeg_destroy_decompress(&jpeg.state);
    return is_read;
}
