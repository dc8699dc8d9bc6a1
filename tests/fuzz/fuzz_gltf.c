#include "fuzz.h"

#include "model/colors.h"
#include "painter/model_stage.h"

enum { SIDE = 24, MOST_DRAWN = 1000 };

// Everything that is done with a model trusts its indices.
static void use(const OwModel *model) {
    int last_clip = model->clips.count - 1;
    OwStage stage = {.model = model, .fit = {model, {&last_clip, 1}, .is_in_place = true, .root = -1}};
    g_autofree OwPalette *palette = ow_model_palette(model, 4);
    g_assert_true(palette->count >= 1 && palette->count <= 4);
    if (!ow_extent_measure(&stage.fit, &stage.extent, NULL)) return;

    const OwClip *clip = &model->clips.items[last_clip];
    g_autoptr(OwPose) pose = stage.pose = ow_pose_new(model);
    ow_pose_set(pose, clip, clip->start / 2 + clip->end / 2);
    OwPainterInput inputs[] = {{"yaw", {30}, NULL}, {"pitch", {20}, NULL}, {"bands", {3}, NULL}};
    OwShot shot = ow_stage_shoot(&stage, &(OwPainterCall){inputs, G_N_ELEMENTS(inputs), SIDE, SIDE, SIDE, SIDE});
    g_autofree OwMeshRole *roles = g_new0(OwMeshRole, model->meshes.count);
    g_autoptr(OwRenderer) renderer = ow_renderer_new(model, roles);
    ow_renderer_pose(renderer, pose);
    for (OwModelChannel channel = OW_CHANNEL_COLOR; channel <= OW_CHANNEL_DEPTH; channel++) {
        uint8_t pixels[SIDE * SIDE * 4] = {0};
        shot.look.channel = channel;
        ow_renderer_draw(renderer, &shot.look, pixels, SIDE, SIDE);
        for (int i = 0; i < SIDE * SIDE * 4; i++) g_assert_true(pixels[i] <= pixels[i | 3]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(OwModel) model = ow_model_decode("nowhere/fuzz.glb", bytes, size, NULL, &error);
    check_outcome(model != NULL, error, "nowhere/fuzz.glb");
    if (model && model->triangle_count < MOST_DRAWN && model->vertex_count < MOST_DRAWN) use(model);
    return 0;
}
