// Still and animated WebP through libwebp.
#include "asset/decode/decode.h"

#include <webp/demux.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPDemuxer, WebPDemuxDelete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WebPAnimDecoder, WebPAnimDecoderDelete)

static bool read_animation(const WebPData *data, OwFrames *frames, GError **error) {
    g_autoptr(WebPAnimDecoder) decoder = WebPAnimDecoderNew(data, NULL);
    for (int index = 0, start = 0, end = 0; index < frames->count; index++, start = end) {
        uint8_t *pixels;
        if (!decoder || !WebPAnimDecoderGetNext(decoder, &pixels, &end))
            return ow_fail_damaged(error, "a frame does not decompress");
        memcpy(ow_frames_at(frames, index, 0, 0), pixels, 4 * ow_frames_area(frames));
        ow_frames_set_delay(frames, index, ((double)end - start) / 1000);
    }
    return true;
}

bool ow_decode_webp(OwDecoding *job, GError **error) {
    if (ow_little_endian(job->bytes + 4, 4) > job->size - 8) return ow_fail_cut_short(error);
    WebPData data = {job->bytes, job->size};
    g_autoptr(WebPDemuxer) file = WebPDemux(&data);
    if (!file) return ow_fail_damaged(error, "its chunks make no sense");
    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(file, "EXIF", 1, &exif))
        job->orientation = ow_exif_orientation(exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);

    OwFrames *frames = job->frames;
    if (!ow_frames_allocate(frames, WebPDemuxGetI(file, WEBP_FF_CANVAS_WIDTH),
                            WebPDemuxGetI(file, WEBP_FF_CANVAS_HEIGHT),
                            job->wants_all ? WebPDemuxGetI(file, WEBP_FF_FRAME_COUNT) : 1, OW_SAMPLE_U8, error))
        return false;
    if (WebPDemuxGetI(file, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) return read_animation(&data, frames, error);
    return WebPDecodeRGBAInto(job->bytes, job->size, frames->pixels, 4 * ow_frames_area(frames), 4 * frames->width) ||
           ow_fail_damaged(error, "its pixels do not decompress");
}
