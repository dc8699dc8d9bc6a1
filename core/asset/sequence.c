// Numbered picture files as the frames of a flipbook.
#include "asset/flipbook.h"

#include <string.h>

#define DIGITS "0123456789"
enum { MOST_DIGITS = 18 };

// A path around the place of its number. It is user text, so it never serves as a format.
typedef struct {
    const char *path;
    int name_start, number_start, digits;
    const char *suffix;
} Pattern;

static bool parse_pattern(const char *path, Pattern *pattern) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    *pattern = (Pattern){0};
    for (const char *sign = strchr(name, '%'); sign; sign = strchr(sign + 1, '%')) {
        size_t length = strspn(sign + 1, DIGITS);
        guint64 digits = length ? g_ascii_strtoull(sign + 1, NULL, 10) : 1;
        if (sign[1 + length] == 'd' && digits <= MOST_DIGITS)
            *pattern = (Pattern){path, (int)(name - path), (int)(sign - path), (int)digits, sign + length + 2};
    }
    return pattern->path != NULL;
}

bool ow_is_sequence(const char *path) {
    Pattern pattern;
    return parse_pattern(path, &pattern) && !g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *path_of(const Pattern *pattern, gint64 number) {
    return g_strdup_printf("%.*s%0*" G_GINT64_FORMAT "%s", pattern->number_start, pattern->path, pattern->digits,
                           number, pattern->suffix);
}

// -1 when the file is not one of the sequence.
static gint64 number_of(const Pattern *pattern, const char *name) {
    size_t prefix = (size_t)(pattern->number_start - pattern->name_start), others = prefix + strlen(pattern->suffix);
    if (strlen(name) <= others || strlen(name) - others > MOST_DIGITS) return -1;
    g_autofree char *digits = g_strndup(name + prefix, strlen(name) - others);
    gint64 number = g_ascii_strtoll(digits, NULL, 10);
    g_autofree char *path = path_of(pattern, number);
    return g_str_equal(path + pattern->name_start, name) ? number : -1;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static GArray *list_numbers(const Pattern *pattern, const char *folder) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        gint64 number = number_of(pattern, name);
        if (number >= 0) g_array_append_val(numbers, number);
    }
    g_array_sort(numbers, compare_numbers);
    return numbers;
}

// Renders of every second frame are evenly spaced; any other gap is a lost file.
static bool list_paths(const Pattern *pattern, GPtrArray *paths, OwWatch *watch, GError **error) {
    g_autofree char *folder = g_path_get_dirname(pattern->path);
    g_autoptr(GArray) list = list_numbers(pattern, folder);
    if (!list->len) {
        ow_watch_add(watch, folder);
        g_autofree char *example = path_of(pattern, 1);
        return ow_fail(error, "%s: no file matches, as %s would", pattern->path, example);
    }
    const gint64 *numbers = &g_array_index(list, gint64, 0);
    gint64 step = list->len > 1 ? G_MAXINT64 : 1;
    for (guint i = 1; i < list->len; i++) step = MIN(step, numbers[i] - numbers[i - 1]);
    // The numbers just before and after are watched too, so that the sequence can grow.
    for (gint64 i = numbers[0] >= step ? -1 : 0; i <= list->len; i++) {
        g_autofree char *path = path_of(pattern, numbers[0] + i * step);
        ow_watch_add(watch, path);
        if (i < 0 || i == list->len) continue;
        if (numbers[i] != numbers[0] + i * step)
            return ow_fail(error, "%s: the sequence has a gap: %s is missing", pattern->path, path);
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return true;
}

// Shared by the threads that read the files. Each writes only its own frame and outcome.
typedef struct {
    const char *path;
    OwFrames *frames;
    int index;
    OwSampleType type;
    GError *error;
} Reading;

static void place_frame(const OwFrames *picture, OwFrames *frames, int index) {
    g_autofree float *row = g_new(float, 4 * (size_t)frames->width);
    for (int y = 0; y < frames->height; y++) {
        if (picture->type == frames->type) {
            ow_pixels_gather(frames->type, ow_frames_at(frames, index, 0, y), frames->width,
                             ow_frames_at(picture, 0, 0, y), 1);
            continue;
        }
        ow_pixels_load(picture->type, ow_frames_at(picture, 0, 0, y), (size_t)frames->width, row);
        ow_pixels_store(frames->type, ow_frames_at(frames, index, 0, y), (size_t)frames->width, row);
    }
}

static void read_frame(void *data, G_GNUC_UNUSED void *unused) {
    Reading *reading = data;
    OwFrames *frames = reading->frames;
    g_auto(OwFrames) picture = {0};
    if (!ow_frames_read(&picture, reading->path, false, NULL, &reading->error)) return;
    reading->type = picture.type;
    if (picture.width == frames->width && picture.height == frames->height)
        place_frame(&picture, frames, reading->index);
    else
        ow_fail(&reading->error, "%s: this frame is %dx%d, but the first is %dx%d", reading->path, picture.width,
                picture.height, frames->width, frames->height);
}

// Reads all but the first frame, and raises `widest` to the widest type among them.
static bool read_later_frames(OwFrames *frames, const GPtrArray *paths, OwSampleType *widest, GError **error) {
    g_autofree Reading *readings = g_new0(Reading, frames->count);
    GThreadPool *pool = g_thread_pool_new(read_frame, NULL, (int)g_get_num_processors(), TRUE, NULL);
    for (int i = 1; i < frames->count; i++) {
        readings[i] = (Reading){paths->pdata[i], frames, .index = i};
        g_thread_pool_push(pool, &readings[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    bool is_read = true;
    for (int i = 1; i < frames->count; i++) {
        *widest = MAX(*widest, readings[i].type);
        if (is_read && readings[i].error) is_read = ow_fail(error, "%s", readings[i].error->message);
        g_clear_error(&readings[i].error);
    }
    return is_read;
}

bool ow_sequence_read(OwFrames *frames, const char *pattern, OwWatch *watch, GError **error) {
    Pattern parsed;
    if (!parse_pattern(pattern, &parsed)) return ow_fail(error, "%s: the name has no place for a number", pattern);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(OwFrames) first = {0};
    if (!list_paths(&parsed, paths, watch, error) || !ow_frames_read(&first, paths->pdata[0], false, NULL, error))
        return false;
    // Some tools save a plain frame in fewer bits than the rest. Meeting a wider one means starting over.
    OwSampleType widest = first.type;
    do {
        ow_frames_clear(frames);
        if (!ow_frames_allocate(frames, first.width, first.height, paths->len, widest, error)) {
            g_prefix_error(error, "%s: ", pattern);
            return false;
        }
        place_frame(&first, frames, 0);
        if (!read_later_frames(frames, paths, &widest, error)) return false;
    } while (widest != frames->type);
    return true;
}
