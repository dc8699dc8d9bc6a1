#include "output/sheet_pixels.h"

#include <string.h>

// Enough for bilinear reads and the first mips. One flat colour beyond it serves the rest, and compresses to nothing.
enum { BLEED_REACH = 4 };

typedef uint8_t Pixel[4];

OwSheetBox ow_visible_box(const uint8_t *pixels, int width, int height, int count) {
    int left = width, top = height, right = 0, bottom = 0;
    for (int line = 0; line < height * count; line++) {
        const Pixel *row = (const Pixel *)pixels + (size_t)line * (size_t)width;
        int first = 0, end = width;
        while (first < width && !row[first][3]) first++;
        if (first == width) continue;
        while (end > right && !row[end - 1][3]) end--;
        left = MIN(left, first);
        right = MAX(right, end);
        top = MIN(top, line % height);
        bottom = MAX(bottom, line % height + 1);
    }
    return right ? (OwSheetBox){left, top, right - left, bottom - top} : (OwSheetBox){0, 0, 1, 1};
}

typedef struct {
    uint16_t x, y;
} Point;

typedef struct {
    Pixel *origin;
    int width, height;
    size_t stride;
    bool *is_bare; // for each pixel of the box: transparent, and not yet coloured
    Point *queue;  // the edge, then each ring around it
    size_t queued;
} Flood;

static uint8_t *pixel_at(const Flood *flood, int x, int y) {
    return flood->origin[(size_t)y * flood->stride + (size_t)x];
}

static bool is_bare(const Flood *flood, int x, int y) {
    return x >= 0 && y >= 0 && x < flood->width && y < flood->height && flood->is_bare[y * flood->width + x];
}

static void find_edge(Flood *flood) {
    for (int y = 0; y < flood->height; y++)
        for (int x = 0; x < flood->width; x++) flood->is_bare[y * flood->width + x] = !pixel_at(flood, x, y)[3];
    for (int y = 0; y < flood->height; y++) {
        for (int x = 0; x < flood->width; x++) {
            if (flood->is_bare[y * flood->width + x]) continue;
            if (is_bare(flood, x - 1, y) || is_bare(flood, x + 1, y) || is_bare(flood, x, y - 1) ||
                is_bare(flood, x, y + 1))
                flood->queue[flood->queued++] = (Point){(uint16_t)x, (uint16_t)y};
        }
    }
}

// The edge pixel whose colour is nearest to the edge's mean.
static const uint8_t *typical_edge(const Flood *flood) {
    double mean[3] = {0}, least = G_MAXDOUBLE;
    for (size_t i = 0; i < flood->queued; i++)
        for (int c = 0; c < 3; c++) mean[c] += pixel_at(flood, flood->queue[i].x, flood->queue[i].y)[c];
    for (int c = 0; c < 3; c++) mean[c] /= (double)flood->queued;
    const uint8_t *typical = pixel_at(flood, 0, 0);
    for (size_t i = 0; i < flood->queued; i++) {
        const uint8_t *pixel = pixel_at(flood, flood->queue[i].x, flood->queue[i].y);
        double distance = 0;
        for (int c = 0; c < 3; c++) distance += (pixel[c] - mean[c]) * (pixel[c] - mean[c]);
        if (distance >= least) continue;
        least = distance;
        typical = pixel;
    }
    return typical;
}

static void spread(Flood *flood, const uint8_t *color, int x, int y) {
    if (!is_bare(flood, x, y)) return;
    flood->is_bare[y * flood->width + x] = false;
    memcpy(pixel_at(flood, x, y), color, 3);
    flood->queue[flood->queued++] = (Point){(uint16_t)x, (uint16_t)y};
}

void ow_bleed(const OwImage *picture, OwSheetBox box) {
    size_t area = (size_t)box.width * (size_t)box.height, stride = (size_t)picture->width;
    g_autofree bool *bare = g_new(bool, area);
    g_autofree Point *queue = g_new(Point, area);
    Pixel *origin = (Pixel *)picture->pixels + (size_t)box.y * stride + (size_t)box.x;
    Flood flood = {origin, box.width, box.height, stride, bare, queue, 0};
    find_edge(&flood);
    if (!flood.queued) return;

    Pixel far = {0};
    memcpy(far, typical_edge(&flood), 3);
    size_t next = 0;
    for (int ring = 0; ring < BLEED_REACH; ring++) {
        for (size_t end = flood.queued; next < end; next++) {
            int x = queue[next].x, y = queue[next].y;
            const uint8_t *color = pixel_at(&flood, x, y);
            spread(&flood, color, x - 1, y);
            spread(&flood, color, x + 1, y);
            spread(&flood, color, x, y - 1);
            spread(&flood, color, x, y + 1);
        }
    }
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            if (bare[y * box.width + x]) memcpy(pixel_at(&flood, x, y), far, sizeof far);
}
