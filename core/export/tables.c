// Samples Lua and eases, which no engine has, into tables that a shader interpolates.
#include "export/text.h"

enum { TABLE_WIDTH = 256, FIRST_PARAM_STEPS = 4, MOST_PARAM_STEPS = 1024, MOST_STEPS_A_FRAME = 16 };
// How many numbers a table may hold, and an ease's steps: as a texture, and as an array in code.
enum { LARGEST_TEXTURE = 1 << 17, LARGEST_ARRAY = 1 << 11, TEXTURE_EASE_STEPS = 1024, ARRAY_EASE_STEPS = 256 };
// As parts of a value's range: an error that refining aims at, and one that shows.
static const double WANTED_ERROR = 1e-4, VISIBLE_ERROR = 0.01;
// Jumps give visible errors too, but only here and there.
static const double MOST_VISIBLE_SHARE = 0.25;

enum { TIME, PARAM, AXES };

typedef struct {
    int size;
    int steps[AXES]; // one less than the samples; 0 when it does not depend on that
    double *numbers; // by param, then time, then component
} Table;

static size_t table_length(const Table *table) {
    return (size_t)(table->steps[TIME] + 1) * (size_t)(table->steps[PARAM] + 1) * (size_t)table->size;
}

static void find_range(const Table *table, double *low, double *high) {
    *low = *high = table->numbers[0];
    for (size_t i = 0; i < table_length(table); i++) {
        *low = fmin(*low, table->numbers[i]);
        *high = fmax(*high, table->numbers[i]);
    }
}

// Each number is 24 bits of red, green and blue. The unit is a power of two, so that whole numbers stay whole.
static const OwBundleTexture *write_texture(OwBundle *bundle, const Table *table, const char *name, GString *code) {
    int length = (int)table_length(table), rows = (length + TABLE_WIDTH - 1) / TABLE_WIDTH;
    OwImage *image = ow_bundle_image(bundle, MIN(length, TABLE_WIDTH), rows, OW_SAMPLE_U8);
    if (!image) return NULL;
    double low, high;
    find_range(table, &low, &high);
    double exponent = ceil(log2(fmax(fmax(high, -low), 1e-20))) - 22, unit = exp2(exponent);
    uint8_t(*texels)[4] = image->pixels;
    for (int i = 0; i < image->width * rows; i++) {
        long bits = lround(table->numbers[MIN(i, length - 1)] / unit) + (1 << 23);
        memcpy(texels[i], (uint8_t[]){(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits, 255}, 4);
    }
    const char *row = ow_arena_printf(bundle->arena, "index / %d", TABLE_WIDTH);
    if (bundle->target->flips_textures) row = ow_arena_printf(bundle->arena, "%d - %s", rows - 1, row);
    // Not texelFetch, which in Godot 3 takes the bytes for sRGB.
    g_string_append_printf(
        code,
        "float %s_number(int index) {\n"
        "    vec2 at = (vec2(float(index %% %d), float(%s)) + 0.5) / vec2(%d.0, %d.0);\n"
        "    vec3 bytes = floor(textureLod(%s, at, 0.0).rgb * 255.0 + 0.5);\n"
        "    return dot(bytes - vec3(128.0, 0.0, 0.0), vec3(65536.0, 256.0, 1.0)) * exp2(%s);\n}\n\n",
        name, TABLE_WIDTH, row, image->width, rows, name, ow_number(bundle, exponent));
    return ow_bundle_add_texture(bundle, name, (OwBundleTexture){.image = image});
}

static void write_array(OwBundle *bundle, const Table *table, const char *name, GString *code) {
    g_string_append_printf(code, "const float %s[%zu] = float[](", name, table_length(table));
    for (size_t i = 0; i < table_length(table); i++)
        g_string_append_printf(code, "%s%s", i ? ", " : "", ow_number(bundle, table->numbers[i]));
    g_string_append_printf(code, ");\n\nfloat %s_number(int index) {\n    return %s[index];\n}\n\n", name, name);
}

// A position that rounding left just short of a sample is that sample, so that a value jumps on the right frame.
static void write_axis(GString *code, const char *along, int steps) {
    g_string_append_printf(code,
                           "    float at = clamp(%s, 0.0, 1.0) * %d.0;\n"
                           "    int first = int(at + 0.004);\n"
                           "    float rest = max(at - float(first), 0.0);\n"
                           "    int second = min(first + 1, %d);\n",
                           along, steps, steps);
}

// `head` declares the function, and `along` gives its place on each axis, from 0 to 1.
static const OwReader *table_reader(OwBundle *bundle, const Table *table, const char *name, const char *head,
                                    const char *const *along) {
    g_autoptr(GString) code = g_string_new("");
    OwReader *reader = OW_NEW(bundle->arena, OwReader);
    if (!bundle->target->most_textures) write_array(bundle, table, name, code);
    if (bundle->target->most_textures && !(reader->texture = write_texture(bundle, table, name, code))) return NULL;
    const char *type = ow_formula_type_name(OW_SCALAR_FLOAT, table->size), *entry = "number";
    if (table->size > 1) {
        entry = "vector";
        g_string_append_printf(code, "%s %s_vector(int index) {\n    return %s(", type, name, type);
        for (int i = 0; i < table->size; i++)
            g_string_append_printf(code, "%s%s_number(index * %d + %d)", i ? ", " : "", name, table->size, i);
        g_string_append(code, ");\n}\n\n");
    }
    if (table->steps[TIME] && table->steps[PARAM]) {
        g_string_append_printf(code, "%s %s_row(int row) {\n", type, name);
        write_axis(code, along[TIME], table->steps[TIME]);
        g_string_append_printf(code,
                               "    %s from = %s_%s(row * %d + first);\n    return from + (%s_%s(row * %d + second) - "
                               "from) * rest;\n}\n\n",
                               type, name, entry, table->steps[TIME] + 1, name, entry, table->steps[TIME] + 1);
        entry = "row";
    }
    int axis = table->steps[PARAM] ? PARAM : TIME;
    g_string_append_printf(code, "%s %s_read(%s) {\n", type, name, head);
    write_axis(code, along[axis], table->steps[axis]);
    g_string_append_printf(code, "    %s from = %s_%s(first);\n    return from + (%s_%s(second) - from) * rest;\n}\n\n",
                           type, name, entry, name, entry);
    reader->name = ow_arena_printf(bundle->arena, "%s_read", name);
    reader->code = ow_arena_string(bundle->arena, code->str, code->len);
    return reader;
}

const OwReader *ow_ease_reader(OwBundle *bundle, OwEase ease) {
    int index = 0;
    while (ow_ease_find(ow_ease_name(index)) != ease) index++;
    char *name = ow_arena_printf(bundle->arena, "ow_%s", ow_ease_name(index));
    const OwReader *reader = g_hash_table_lookup(bundle->known, name);
    if (reader) return reader;
    double numbers[TEXTURE_EASE_STEPS + 1];
    Table table = {1, {bundle->target->most_textures ? TEXTURE_EASE_STEPS : ARRAY_EASE_STEPS, 0}, numbers};
    for (int i = 0; i <= table.steps[TIME]; i++) numbers[i] = ease((double)i / table.steps[TIME]);
    reader = table_reader(bundle, &table, name, "float along", (const char *[]){"along", NULL});
    g_hash_table_insert(bundle->known, name, (void *)reader);
    return reader;
}

// One Lua value, as a function of the graph's time and of one param.
typedef struct {
    OwBundle *bundle;
    const OwValue *value;
    OwValues needed; // the scene's values that lead to it
    // What it was seen to read, which may be more than at time 0 with the defaults.
    bool reads_time;
    uint64_t reads_params;
    const OwBundleParam *param;
    Table table;
} Curve;

static bool refuse(const Curve *curve, const char *reason) {
    OwBundle *bundle = curve->bundle;
    return ow_expression_refuse(curve->value->expression,
                                ow_arena_printf(bundle->arena, "this Lua cannot be exported, as %s", reason),
                                bundle->errors);
}

static void find_needed(Curve *curve) {
    const OwValues *all = curve->bundle->plan->scene->values;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_hash_table_add(wanted, (void *)curve->value);
    for (int i = all->varying.count - 1; i >= 0; i--) {
        const OwValue *value = all->varying.items[i];
        if (!g_hash_table_contains(wanted, value)) continue;
        for (int k = 0; k < 4; k++) g_hash_table_add(wanted, (void *)value->operands[k]);
        for (int k = 0; value->view && k < value->view->count; k++)
            g_hash_table_add(wanted, (void *)value->view->values[k]);
    }
    OW_EACH (i, all->varying)
        if (all->varying.items[i] != curve->value && g_hash_table_contains(wanted, all->varying.items[i]))
            OW_PUSH(curve->bundle->arena, curve->needed.varying, all->varying.items[i]);
}

static void note_read(Curve *curve, const OwValue *value) {
    curve->reads_time |= value->rate == OW_RATE_ANIMATED;
    curve->reads_params |= value->params;
}

static bool evaluate(Curve *curve, double time, double *numbers) {
    const OwValue *value = curve->value;
    OwErrors *errors = curve->bundle->errors;
    ow_value_assign(&curve->needed, curve->bundle->plan->scene->time, &time);
    if (!ow_values_evaluate(&curve->needed, errors)) return false;
    g_autofree bool *params = g_new0(bool, value->view->count + 1);
    OwLuaReads reads = {.params = params};
    OwLuaFrame frame = ow_lua_view_frame(value->view, value->operands[0]->numbers[0]);
    OwLuaValue result;
    if (!ow_expression_evaluate(value->expression, &frame, &result, &reads, errors)) return false;
    ow_numbers_convert(result.numbers, result.count, numbers, value->size);
    if (reads.time) note_read(curve, value->operands[0]);
    for (int i = 0; i < value->view->count; i++)
        if (params[i] && value->view->values[i]) note_read(curve, value->view->values[i]);
    return true;
}

static void param_range(const OwBundleParam *live, double *low, double *high) {
    bool is_bool = live->variable->scalar == OW_SCALAR_BOOL, is_int = live->variable->scalar == OW_SCALAR_INT;
    *low = is_bool ? 0 : is_int ? ceil(live->param->min) : live->param->min;
    *high = is_bool ? 1 : is_int ? floor(live->param->max) : live->param->max;
}

// Allocates the table's numbers, even on failure.
static bool sample(Curve *curve, Table *table) {
    const OwEffectInfo *info = &curve->bundle->info;
    // A loop's last sample lies just before it starts again.
    double *out = table->numbers = g_new0(double, table_length(table)),
           end = info->duration - (info->loop ? 1e-4 / info->fps : 0);
    double low = 0, high = 0;
    if (curve->param) param_range(curve->param, &low, &high);
    bool ok = true;
    for (int row = 0; ok && row <= table->steps[PARAM]; row++) {
        if (curve->param) curve->param->variable->numbers[0] = low + (high - low) * row / MAX(table->steps[PARAM], 1);
        for (int i = 0; ok && i <= table->steps[TIME]; i++, out += table->size)
            ok = evaluate(curve, fmin(info->duration * i / MAX(table->steps[TIME], 1), end), out);
    }
    if (curve->param) curve->param->variable->numbers[0] = curve->param->param->value[0];
    return ok;
}

typedef struct {
    double largest, mean, visible_share;
} Errors;

// How far the table would be off without every other sample along `axis`.
static Errors errors_of_half(const Table *table, int axis) {
    double low, high, count = 0;
    find_range(table, &low, &high);
    Errors errors = {0};
    size_t stride = (size_t)table->size * (size_t)(axis == PARAM ? table->steps[TIME] + 1 : 1);
    for (size_t i = 0; i < table_length(table); i += (size_t)table->size) {
        if (i / stride % (size_t)(table->steps[axis] + 1) % 2 == 0) continue;
        double error = 0;
        for (const double *at = table->numbers + i; at < table->numbers + i + table->size; at++)
            error = fmax(error, fabs(*at - (*(at - stride) + *(at + stride)) / 2) / fmax(high - low, 1e-30));
        errors =
            (Errors){fmax(errors.largest, error), errors.mean + error, errors.visible_share + (error > VISIBLE_ERROR)};
        count++;
    }
    return (Errors){errors.largest, errors.mean / fmax(count, 1), errors.visible_share / fmax(count, 1)};
}

static bool is_continuous(const Curve *curve, int axis) {
    return curve->table.steps[axis] && (axis == TIME || curve->param->variable->scalar == OW_SCALAR_FLOAT);
}

static size_t most_numbers(const Curve *curve) {
    return curve->bundle->target->most_textures ? LARGEST_TEXTURE : LARGEST_ARRAY;
}

// The axis that gains most from twice the samples, or AXES.
static int axis_to_refine(const Curve *curve) {
    const int most_steps[] = {curve->bundle->info.frames * MOST_STEPS_A_FRAME, MOST_PARAM_STEPS};
    int chosen = AXES;
    double worst = 0;
    for (int axis = 0; axis < AXES && 2 * table_length(&curve->table) <= most_numbers(curve); axis++) {
        if (!is_continuous(curve, axis) || curve->table.steps[axis] >= most_steps[axis]) continue;
        // Halving the step quarters a smooth curve's error.
        Errors errors = errors_of_half(&curve->table, axis);
        if (errors.largest > 4 * WANTED_ERROR && errors.mean > worst) {
            chosen = axis;
            worst = errors.mean;
        }
    }
    return chosen;
}

static bool choose_param(Curve *curve) {
    OwBundle *bundle = curve->bundle;
    curve->param = NULL;
    OW_EACH (i, bundle->params) {
        const OwBundleParam *live = &bundle->params.items[i];
        if (!(live->variable->params & curve->reads_params)) continue;
        if (curve->param)
            return refuse(curve, ow_arena_printf(bundle->arena,
                                                 "it reads the live params \"%s\" and \"%s\", and a table has room for "
                                                 "one; --fix one of them, or write it as a \"formula\"",
                                                 curve->param->param->name, live->param->name));
        curve->param = live;
    }
    return true;
}

static bool choose_axes(Curve *curve) {
    OwBundle *bundle = curve->bundle;
    if (curve->value->view->is_stateful)
        return refuse(curve,
                      "its script keeps state in update(); write it as a function of t, or bake the graph to a sheet");
    if (curve->reads_time && bundle->effect->source.graph->duration <= 0)
        return refuse(curve, "it reads the time and the graph has no end; give the graph a \"duration\" and \"loop\", "
                             "or write it as a \"formula\"");
    if (!choose_param(curve)) return false;
    double low = 0, high = 0;
    if (curve->param) param_range(curve->param, &low, &high);
    bool is_whole = curve->param && curve->param->variable->scalar != OW_SCALAR_FLOAT;
    if (curve->param &&
        (curve->param->variable->size > 1 || !(high - low <= (is_whole ? MOST_PARAM_STEPS : G_MAXFLOAT))))
        return refuse(curve,
                      ow_arena_printf(bundle->arena,
                                      "it reads the live param \"%s\", which is not one number in a known range; give "
                                      "it a \"min\" and a \"max\", --fix it, or write this as a \"formula\"",
                                      curve->param->param->name));
    curve->table.steps[TIME] = curve->reads_time ? (int)MIN(2.0 * bundle->info.frames, LARGEST_TEXTURE) : 0;
    curve->table.steps[PARAM] = high <= low ? 0
                                : is_whole  ? (int)(high - low)
                                            : FIRST_PARAM_STEPS * (curve->reads_time ? 1 : 16);
    // A long graph starts with fewer samples than frames.
    while (curve->table.steps[TIME] > 2 && table_length(&curve->table) > most_numbers(curve))
        curve->table.steps[TIME] = (curve->table.steps[TIME] + 2) / 4 * 2;
    return true;
}

static bool fill_table(Curve *curve) {
    if (!choose_axes(curve)) return false;
    for (;;) {
        bool read_time = curve->reads_time;
        uint64_t read_params = curve->reads_params;
        g_free(curve->table.numbers);
        if (!sample(curve, &curve->table)) return false;
        if (read_time != curve->reads_time || read_params != curve->reads_params) {
            if (!choose_axes(curve)) return false;
            continue;
        }
        int axis = axis_to_refine(curve);
        if (axis == AXES) break;
        curve->table.steps[axis] *= 2;
    }
    for (int axis = 0; axis < AXES; axis++)
        if (is_continuous(curve, axis) && errors_of_half(&curve->table, axis).visible_share > MOST_VISIBLE_SHARE)
            return refuse(
                curve,
                "it changes too quickly for a table; shorten the graph, --fix its param, or write it as a \"formula\"");
    return true;
}

// A table holds its last value, which is wrong only if the Lua goes on changing.
static bool note_early_end(Curve *curve) {
    OwBundle *bundle = curve->bundle;
    double last[4] = {0}, later[4] = {0};
    if (bundle->info.loop || !curve->reads_time || g_hash_table_contains(bundle->known, "early end")) return true;
    if (!evaluate(curve, bundle->info.duration, last) || !evaluate(curve, bundle->info.duration * G_PI, later))
        return false;
    for (int i = 0; i < 4; i++) {
        if (last[i] == later[i] || !g_hash_table_add(bundle->known, "early end")) continue;
        OW_PUSH(bundle->arena, bundle->result.notes,
                ow_arena_printf(bundle->arena,
                                "the graph does not loop, so its Lua stands still after %s s; give it \"loop\" or a "
                                "longer \"duration\"",
                                ow_number(bundle, bundle->info.duration)));
    }
    return true;
}

static const OwReader *curve_reader(const Curve *curve, const char *name) {
    OwBundle *bundle = curve->bundle;
    const char *turns = ow_arena_printf(bundle->arena, "ow_time / %s", ow_number(bundle, bundle->info.duration));
    const char *along[AXES] = {bundle->info.loop ? ow_arena_printf(bundle->arena, "%s - floor(%s + 1e-6)", turns, turns)
                                                 : turns};
    double low = 0, high = 0;
    if (curve->param) {
        param_range(curve->param, &low, &high);
        along[PARAM] = ow_arena_printf(bundle->arena, "(float(%s) - (%s)) / %s", curve->param->uniform,
                                       ow_number(bundle, low), ow_number(bundle, high - low));
    }
    return table_reader(bundle, &curve->table, name, "", along);
}

const OwReader *ow_lua_reader(OwBundle *bundle, const OwValue *value, const char *wanted) {
    char *key = ow_arena_printf(bundle->arena, "%p", (const void *)value);
    const OwReader *reader = g_hash_table_lookup(bundle->known, key);
    if (reader) return reader;
    Curve curve = {.bundle = bundle, .value = value, .table = {.size = value->size}};
    note_read(&curve, value);
    find_needed(&curve);
    if (fill_table(&curve) && note_early_end(&curve))
        reader = curve_reader(&curve, ow_emit_name(&bundle->names, wanted));
    g_free(curve.table.numbers);
    g_hash_table_insert(bundle->known, key, (void *)reader);
    return reader;
}
