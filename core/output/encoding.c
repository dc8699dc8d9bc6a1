#include "output/encoding.h"

#include <libdeflate.h>

void *ow_scratch_reserve(OwScratch *scratch, size_t size) {
    if (size > scratch->size) {
        g_free(scratch->bytes);
        *scratch = (OwScratch){g_malloc(size), size};
    }
    return scratch->bytes;
}

void ow_scratch_clear(OwScratch *scratch) {
    g_free(scratch->bytes);
    *scratch = (OwScratch){0};
}

// A run of neighbouring parts, for one thread.
typedef struct {
    OwPartEncoder *encode;
    void *context;
    int first, end;
    GString *out;
    GThread *thread;
} Share;

static void *encode_share(void *data) {
    Share *share = data;
    g_auto(OwScratch) scratch = {0};
    for (int part = share->first; part < share->end; part++) share->encode(share->context, part, &scratch, share->out);
    return NULL;
}

void ow_encode_parts(int count, int threads, OwPartEncoder *encode, void *context, GString *out) {
    threads = MAX(1, MIN(threads, count));
    g_autofree Share *shares = g_new(Share, threads);
    for (int i = 0; i < threads; i++) {
        shares[i] = (Share){encode, context, count * i / threads, count * (i + 1) / threads, out, NULL};
        if (!i) continue;
        shares[i].out = g_string_new("");
        shares[i].thread = g_thread_new("encoder", encode_share, &shares[i]);
    }
    encode_share(&shares[0]);
    for (int i = 1; i < threads; i++) {
        g_thread_join(shares[i].thread);
        g_string_append_len(out, shares[i].out->str, (gssize)shares[i].out->len);
        g_string_free(shares[i].out, TRUE);
    }
}

void ow_put_zlib(GString *out, const void *bytes, size_t size, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    size_t start = out->len, room = libdeflate_zlib_compress_bound(compressor, size);
    g_string_set_size(out, start + room);
    g_string_truncate(out, start + libdeflate_zlib_compress(compressor, bytes, size, out->str + start, room));
    libdeflate_free_compressor(compressor);
}

void ow_put_big_endian(GString *out, uint64_t number, int size) {
    while (size--) g_string_append_c(out, (char)(number >> 8 * size));
}

void ow_put_little_endian(GString *out, uint64_t number, int size) {
    for (int i = 0; i < size; i++) g_string_append_c(out, (char)(number >> 8 * i));
}
