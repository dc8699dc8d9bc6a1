#include "output/sheet.h"
#include "output/sheet_layout.h"
#include "output/sheet_pixels.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const double MIDDLE[2] = {0.5, 0.5};

static uint8_t *pixel_at(const OwImage *picture, int x, int y) {
    return (uint8_t *)picture->pixels + ((size_t)y * (size_t)picture->width + (size_t)x) * 4;
}

static bool keep_page(void *pages, G_GNUC_UNUSED int page, G_GNUC_UNUSED int layer, const OwImage *picture,
                      GError **error) {
    OwImage *copy = ow_image_new(picture->width, picture->height, OW_SAMPLE_U8, error);
    memcpy(copy->pixels, picture->pixels, (size_t)picture->width * (size_t)picture->height * 4);
    g_ptr_array_add(pages, copy);
    return true;
}

static GPtrArray *new_pictures(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)ow_image_free);
}

// A frame's layers, one below another: a speckled patch on transparent noise. Few seeds, so that frames repeat.
static OwImage *random_cells(GRand *outer, const OwSheetOptions *options) {
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_rand_int_range(outer, 0, 12));
    OwImage *cells = ow_image_new(options->width, options->height * options->layers, OW_SAMPLE_U8, NULL);
    int width = g_rand_int_range(random, 0, options->width + 1),
        height = g_rand_int_range(random, 1, options->height + 1);
    int left = g_rand_int_range(outer, 0, options->width - width + 1);
    int top = g_rand_int_range(outer, 0, options->height - height + 1);
    for (int y = 0; y < cells->height; y++) {
        for (int x = 0; x < cells->width; x++) {
            int row = y % options->height;
            bool inside = x >= left && x < left + width && row >= top && row < top + height;
            uint8_t *pixel = pixel_at(cells, x, y);
            for (int c = 0; c < 3; c++) pixel[c] = (uint8_t)g_rand_int(inside ? random : outer);
            pixel[3] = inside ? (uint8_t)(g_rand_int_range(random, 0, 3) * 127) : 0;
        }
    }
    return cells;
}

static void assert_rebuilds(const OwSheet *sheet, const OwSheetFrame *frame, const OwImage *cells, GPtrArray *pages) {
    const OwSheetOptions *options = &sheet->options;
    int padding = options->padding;
    for (int layer = 0; layer < options->layers; layer++) {
        const OwImage *page = pages->pdata[frame->page * options->layers + layer];
        assert_in_range(page->width, frame->x + frame->source.width + padding, options->max_size);
        assert_in_range(page->height, frame->y + frame->source.height + padding, options->max_size);
        for (int y = -padding; y < options->height + padding; y++) {
            for (int x = -padding; x < options->width + padding; x++) {
                static const uint8_t clear[4];
                bool in_cell = x >= 0 && y >= 0 && x < options->width && y < options->height;
                int u = x - frame->source.x, v = y - frame->source.y;
                bool in_slot =
                    MIN(u, v) >= -padding && u < frame->source.width + padding && v < frame->source.height + padding;
                const uint8_t *wanted = in_cell ? pixel_at(cells, x, layer * options->height + y) : clear;
                const uint8_t *found = in_slot ? pixel_at(page, frame->x + u, frame->y + v) : clear;
                assert_int_equal(found[3], wanted[3]);
                if (wanted[3] || (!options->trim && !options->bleed)) assert_memory_equal(found, wanted, 3);
            }
        }
    }
}

static void every_frame_rebuilds_from_its_page(G_GNUC_UNUSED void **state) {
    int paged = 0;
    for (guint32 seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        OwSheetOptions options = {.trim = seed & 1, .bleed = seed & 2, .layers = seed & 4 ? 2 : 1};
        options.width = g_rand_int_range(random, 1, 14);
        options.height = g_rand_int_range(random, 1, 14);
        options.max_size = g_rand_int_range(random, 17, 70);
        options.padding = g_rand_int_range(random, 0, 3);
        g_autoptr(GPtrArray) pages = new_pictures(), frames = new_pictures();
        g_autoptr(OwSheet) sheet = ow_sheet_new(&options, keep_page, pages, NULL);
        for (int sequences = g_rand_int_range(random, 1, 8); sequences; sequences--) {
            ow_sheet_begin(sheet, "name", NULL, true);
            for (int count = g_rand_int_range(random, 1, 9); count; count--) {
                OwImage *cells = random_cells(random, &options);
                g_ptr_array_add(frames, cells);
                assert_true(ow_sheet_add(sheet, cells->pixels, 0.1, MIDDLE, NULL, NULL));
            }
        }
        assert_true(ow_sheet_finish(sheet, NULL));
        assert_int_equal(sheet->frames.count, frames->len);
        OW_EACH (i, sheet->frames) assert_rebuilds(sheet, &sheet->frames.items[i], frames->pdata[i], pages);

        int columns = options.max_size / (options.width + 2 * options.padding);
        int rows = options.max_size / (options.height + 2 * options.padding);
        OW_EACH (i, sheet->sequences) {
            const OwSheetSequence *sequence = &sheet->sequences.items[i];
            const OwSheetFrame *first = &sheet->frames.items[sequence->first];
            if (!options.trim && sequence->count <= columns * rows)
                assert_int_equal(first->page, first[sequence->count - 1].page);
        }
        paged += sheet->pages.count > 1;
    }
    assert_in_range(paged, 50, 250);
}

static void equal_pictures_are_stored_once_wherever_they_stand(G_GNUC_UNUSED void **state) {
    g_autoptr(GPtrArray) pages = new_pictures();
    OwSheetOptions options = {.width = 30, .height = 1, .layers = 1, .max_size = 64, .trim = true};
    g_autoptr(OwSheet) sheet = ow_sheet_new(&options, keep_page, pages, NULL);
    ow_sheet_begin(sheet, "slide", NULL, true);
    for (int x = 0; x < 30; x++) {
        uint8_t cell[30][4] = {{0}};
        memset(cell[x], 255, 4);
        ow_sheet_add(sheet, cell[0], 1.0 / 30, MIDDLE, NULL, NULL);
    }
    ow_sheet_finish(sheet, NULL);
    assert_int_equal(sheet->pages.items[0].width * sheet->pages.items[0].height, 1);
    int milliseconds = 0;
    OW_EACH (i, sheet->frames) {
        assert_int_equal(sheet->frames.items[i].source.x, i);
        assert_in_range(sheet->frames.items[i].milliseconds, 33, 34);
        milliseconds += sheet->frames.items[i].milliseconds;
    }
    assert_int_equal(milliseconds, 1000);
}

static int grid_columns(int side, int count, int run, int max_size) {
    g_autofree OwSheetBox *boxes = g_new(OwSheetBox, (size_t)count);
    for (int i = 0; i < count; i++) boxes[i] = (OwSheetBox){0, 0, side, side};
    OwSheetBox page;
    return ow_layout_grid(boxes, count, run, 0, max_size, &page) ? page.width / side : 0;
}

static void a_grid_keeps_sequences_in_rows(G_GNUC_UNUSED void **state) {
    assert_int_equal(grid_columns(128, 288, 12, 8192), 12);
    assert_int_equal(grid_columns(64, 76 * 64, 8, 8192), 64);
    assert_int_equal(grid_columns(64, 16, 16, 8192), 4);
    assert_int_equal(grid_columns(64, 10, 1, 8192), 5);
    assert_int_equal(grid_columns(64, 17, 1, 256), 0);
}

static void packing_wastes_little(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    OwSheetBox boxes[400], page;
    int area = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++) {
        boxes[i].width = g_rand_int_range(random, 10, 60);
        boxes[i].height = g_rand_int_range(random, 10, 60);
        area += boxes[i].width * boxes[i].height;
    }
    assert_true(ow_layout_packed(boxes, G_N_ELEMENTS(boxes), 4096, &page));
    assert_in_range(page.width * page.height, area, area * 11 / 10);
}

static void bleed_takes_the_nearest_colour_and_stays_in_its_box(G_GNUC_UNUSED void **state) {
    g_autoptr(OwImage) picture = ow_image_new(21, 1, OW_SAMPLE_U8, NULL);
    memcpy(pixel_at(picture, 0, 0), (uint8_t[]){200, 0, 0, 255}, 4);
    memcpy(pixel_at(picture, 5, 0), (uint8_t[]){100, 0, 0, 255}, 4);
    memcpy(pixel_at(picture, 8, 0), (uint8_t[]){10, 0, 0, 1}, 4);
    ow_bleed(picture, (OwSheetBox){0, 0, 20, 1});
    const int reds[] = {200, 200, 200, 100, 100, 100, 100, 10,  10,  10, 10,
                        10,  10,  100, 100, 100, 100, 100, 100, 100, 0};
    for (int x = 0; x < 21; x++) {
        assert_int_equal(pixel_at(picture, x, 0)[0], reds[x]);
        assert_int_equal(pixel_at(picture, x, 0)[3], x == 8 ? 1 : x == 0 || x == 5 ? 255 : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_rebuilds_from_its_page),
        cmocka_unit_test(equal_pictures_are_stored_once_wherever_they_stand),
        cmocka_unit_test(a_grid_keeps_sequences_in_rows),
        cmocka_unit_test(packing_wastes_little),
        cmocka_unit_test(bleed_takes_the_nearest_colour_and_stays_in_its_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
