// The `model` node. Its inputs and facts are described in nodes/source/model.glsl.
#include "painter/model_stage.h"

static void *open_model(const OwPainterCall *call, OwAssets *assets, GError **error) {
    return ow_stage_open(call, assets, error);
}

static void close_model(void *state) {
    ow_arena_free(((OwStage *)state)->arena);
}

static bool paint_model(void *state, const OwPainterCall *call, OwCanvas *canvas, GError **error) {
    OwStage *stage = state;
    if (!ow_stage_update(stage, call, error)) return false;
    if (!stage->renderer)
        stage->renderer =
            ow_arena_defer(stage->arena, ow_renderer_new(stage->model, stage->roles), (GDestroyNotify)ow_renderer_free);
    if (!stage->is_skinned) ow_renderer_pose(stage->renderer, stage->pose);
    stage->is_skinned = true;

    OwLook look = ow_stage_shoot(stage, call).look;
    double zoom[2] = {call->width / call->graph_width, call->height / call->graph_height};
    for (int i = 0; i < 2; i++) {
        look.anchor[i] = (float)(look.anchor[i] * zoom[i]);
        look.scale[i] = (float)(look.scale[i] * zoom[i]);
    }
    OwPixelBox box = ow_renderer_draw(stage->renderer, &look, canvas->pixels, call->width, call->height);
    *canvas = (OwCanvas){canvas->pixels, box.left, box.top, box.right, box.bottom};
    return true;
}

static const OwPalette *model_palette(void *state) {
    return ((OwStage *)state)->palette;
}

// Without the noise in a float's last digits.
static cJSON *rounded_list(OwVec values, int count, double steps_per_unit) {
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber(round(values[i] * steps_per_unit) / steps_per_unit + 0.0));
    return list;
}

static OwVec on_screen(const OwLook *look, OwVec offset) {
    return (OwVec){ow_vec_dot(offset, look->right), -ow_vec_dot(offset, look->up), 0, 0} * look->scale[0];
}

static cJSON *list_clips(const OwStage *stage) {
    cJSON *list = cJSON_CreateArray();
    OW_EACH (i, stage->fit.clips) {
        const OwClip *clip = &stage->model->clips.items[stage->fit.clips.items[i]];
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToObjectCS(entry, "name", cJSON_CreateString(clip->name));
        cJSON_AddItemToObjectCS(entry, "duration", cJSON_CreateNumber(ow_clip_duration(clip)));
        cJSON_AddItemToArray(list, entry);
    }
    return list;
}

static void describe_model(void *state, const OwPainterCall *call, cJSON *facts) {
    OwStage *stage = state;
    cJSON_AddItemToObject(facts, "clips", list_clips(stage));
    cJSON_AddStringToObject(facts, "clip", stage->clip->name);
    // Painting reports the failure.
    if (!ow_stage_update(stage, call, NULL)) return;
    OwShot shot = ow_stage_shoot(stage, call);
    const OwLook *look = &shot.look;
    double anchor[2] = {look->anchor[0] / call->graph_width, look->anchor[1] / call->graph_height};
    cJSON_AddNumberToObject(facts, "facing", shot.facing);
    cJSON_AddItemToObject(facts, "anchor", cJSON_CreateDoubleArray(anchor, 2));
    cJSON_AddNumberToObject(facts, "pixels_per_unit", look->scale[0]);
    cJSON_AddBoolToObject(facts, "clipped", shot.is_clipped);
    cJSON_AddNumberToObject(facts, "depth_range", look->depth_range);

    cJSON *travel = cJSON_AddObjectToObject(facts, "travel"), *bones = cJSON_AddObjectToObject(facts, "bones");
    cJSON_AddItemToObject(travel, "px", rounded_list(on_screen(look, shot.travel), 2, 1e3));
    cJSON_AddItemToObject(travel, "units", rounded_list(shot.travel, 3, 1e5));
    OW_EACH (i, stage->bones) {
        int node = stage->bones.items[i];
        OwVec place = on_screen(look, stage->pose->nodes[node].origin - look->pivot) +
                      (OwVec){look->anchor[0], look->anchor[1], 0, 0};
        cJSON_AddItemToObject(bones, stage->model->nodes.items[node].name, rounded_list(place, 2, 1e3));
    }
}

const OwPainter ow_model_painter = {
    .name = "model",
    .is_pixelated = true,
    .open = open_model,
    .close = close_model,
    .paint = paint_model,
    .palette = model_palette,
    .describe = describe_model,
};
