// Splits the colours into boxes, always the box whose cut removes the most error, and then refines by k-means.
#include "output/histogram.h"

#include "output/dither.h"

#include <math.h>

enum { CELL_BITS = 6, SIDE = 1 << CELL_BITS, CELLS = SIDE * SIDE * SIDE, REFINEMENTS = 4 };

// A weight, and the weighted sum of each channel.
typedef struct {
    double weight, sum[3];
} Mass;

struct OwHistogram {
    Mass cells[CELLS];
};

typedef struct {
    float color[3];
    float weight, pixels;
} Point;

// Points `first` up to `end`, and the best cut through them.
typedef struct {
    int first, end;
    Mass mass;
    int axis, last_low_cell;
    double gain;
} Box;

OwHistogram *ow_histogram_new(void) {
    return g_new0(OwHistogram, 1);
}

void ow_histogram_free(OwHistogram *histogram) {
    g_free(histogram);
}

static int cell_of(int value) {
    return value >> (8 - CELL_BITS);
}

void ow_histogram_add(OwHistogram *histogram, const OwImage *image) {
    const uint8_t *pixel = image->pixels;
    for (size_t count = ow_image_pixel_count(image); count--; pixel += 4) {
        if (!pixel[3]) continue;
        Mass *cell = &histogram->cells[(cell_of(pixel[0]) * SIDE + cell_of(pixel[1])) * SIDE + cell_of(pixel[2])];
        cell->weight++;
        for (int c = 0; c < 3; c++) cell->sum[c] += pixel[c];
    }
}

static int list_points(const OwHistogram *histogram, Point *points) {
    int count = 0;
    for (const Mass *cell = histogram->cells; cell < histogram->cells + CELLS; cell++) {
        if (cell->weight == 0) continue;
        // Less than in proportion, so that a wide dull background leaves colours for small bright details.
        Point point = {.weight = (float)pow(cell->weight, 0.75), .pixels = (float)cell->weight};
        for (int c = 0; c < 3; c++) point.color[c] = (float)(cell->sum[c] / cell->weight);
        points[count++] = point;
    }
    return count;
}

static void add_point(Mass *mass, const Point *point) {
    mass->weight += point->weight;
    for (int c = 0; c < 3; c++) mass->sum[c] += (double)point->weight * point->color[c];
}

// How much squared error goes when `part` of `whole` gets a colour of its own.
static double gain_of_cut(const Mass *whole, const Mass *part) {
    double rest = whole->weight - part->weight, gap = 0;
    if (part->weight < 0.5 || rest < 0.5) return 0;
    for (int c = 0; c < 3; c++) gap += pow(part->sum[c] / part->weight - (whole->sum[c] - part->sum[c]) / rest, 2);
    return gap * part->weight * rest / whole->weight;
}

static Box measure_box(const Point *points, int first, int end) {
    Box box = {.first = first, .end = end};
    Mass slices[3][SIDE] = {0};
    for (const Point *point = points + first; point < points + end; point++) {
        add_point(&box.mass, point);
        for (int axis = 0; axis < 3; axis++) add_point(&slices[axis][cell_of((int)point->color[axis])], point);
    }
    for (int axis = 0; axis < 3; axis++) {
        Mass low = {0};
        for (int cell = 0; cell < SIDE; cell++) {
            low.weight += slices[axis][cell].weight;
            for (int c = 0; c < 3; c++) low.sum[c] += slices[axis][cell].sum[c];
            double gain = gain_of_cut(&box.mass, &low);
            if (gain > box.gain) box = (Box){first, end, box.mass, axis, cell, gain};
        }
    }
    return box;
}

// Moves the low side's points to the front, and returns where the others start.
static int partition(Point *points, const Box *box) {
    int middle = box->first;
    for (int i = box->first; i < box->end; i++) {
        Point point = points[i];
        if (cell_of((int)point.color[box->axis]) > box->last_low_cell) continue;
        points[i] = points[middle];
        points[middle++] = point;
    }
    return middle;
}

static void set_color(OwColorTable *palette, int index, const Mass *mass) {
    for (int c = 0; c < 3 && mass->weight > 0; c++)
        palette->colors[index][c] = (uint8_t)lround(mass->sum[c] / mass->weight);
    palette->colors[index][3] = UINT8_MAX;
}

static void split_into_boxes(Point *points, int count, int most, OwColorTable *palette) {
    Box boxes[OW_TABLE_SIZE] = {measure_box(points, 0, count)};
    *palette = (OwColorTable){.count = 1};
    while (palette->count < most) {
        Box *best = boxes;
        for (int i = 1; i < palette->count; i++)
            if (boxes[i].gain > best->gain) best = &boxes[i];
        if (best->gain <= 0) break;
        int middle = partition(points, best);
        boxes[palette->count++] = measure_box(points, middle, best->end);
        *best = measure_box(points, best->first, middle);
    }
    for (int i = 0; i < palette->count; i++) set_color(palette, i, &boxes[i].mass);
}

// Moves each colour to the middle of the points nearest to it, and returns the mean squared miss before the move.
static double refine(const Point *points, int count, OwColorTable *palette) {
    OwColorSearch search = ow_color_search(palette);
    Mass masses[OW_TABLE_SIZE] = {0};
    double pixels = 0, misses = 0;
    for (const Point *point = points; point < points + count; point++) {
        int color[3], index;
        for (int c = 0; c < 3; c++) color[c] = (int)(point->color[c] + 0.5F);
        misses += (double)point->pixels * ow_color_search_nearest(&search, color, -1, &index);
        pixels += point->pixels;
        add_point(&masses[index], point);
    }
    for (int i = 0; i < palette->count; i++) set_color(palette, i, &masses[i]);
    return misses / MAX(pixels, 1);
}

double ow_histogram_reduce(const OwHistogram *histogram, int most, OwColorTable *palette) {
    g_autofree Point *points = g_new(Point, CELLS);
    int count = list_points(histogram, points);
    split_into_boxes(points, count, most, palette);
    double miss = 0;
    for (int i = 0; i < REFINEMENTS; i++) miss = refine(points, count, palette);
    return miss;
}
