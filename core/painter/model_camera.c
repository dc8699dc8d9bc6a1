#include "painter/model_stage.h"

// In the order of the `camera` input's choices, after "custom".
static const struct { double pitch, yaw; } PRESETS[] = {{30, 45}, {0, 90}, {90, 0}};

// How far the model reaches from its pivot on screen, in its own units.
typedef struct {
    double sideways, up, down;
} Reach;

// `room` is in px, and may be none.
static double scale_within(double room, double reach) {
    return reach > 0 ? fmax(room, 0) / reach : room >= 0 ? INFINITY : 0;
}

// The largest scale that keeps the model `margin` px inside the frame, with its pivot at `anchor`.
static double fitting_scale(const OwPainterCall *call, Reach reach, const double anchor[2], double margin) {
    return fmin(scale_within(fmin(anchor[0], call->graph_width - anchor[0]) - margin, reach.sideways),
                fmin(scale_within(anchor[1] - margin, reach.up),
                     scale_within(call->graph_height - anchor[1] - margin, reach.down)));
}

// The best whole px for the pivot when the model, at `scale`, stands midway up the frame.
static void place_pivot(const OwPainterCall *call, Reach reach, double scale, double margin, double anchor[2]) {
    double ideal = CLAMP((call->graph_height + (reach.up - reach.down) * scale) / 2, 0, call->graph_height);
    double x = floor(call->graph_width / 2), above[2] = {x, floor(ideal)}, below[2] = {x, ceil(ideal)};
    double above_scale = fitting_scale(call, reach, above, margin),
           below_scale = fitting_scale(call, reach, below, margin);
    anchor[0] = x;
    anchor[1] = above_scale == below_scale ? round(ideal) : above_scale > below_scale ? above[1] : below[1];
}

static void frame(OwShot *shot, const OwExtent *extent, const OwPainterCall *call, double pitch) {
    double tilt = fabs(pitch), width = call->graph_width, height = call->graph_height;
    Reach reach = {ow_extent_reach(extent, 0), ow_extent_reach(extent, 90 - tilt), ow_extent_reach(extent, tilt - 90)};
    double margin = CLAMP(ow_stage_number(call, "margin", 0), 0, fmax(ceil(fmin(width, height) / 2) - 2, 0));
    double given = ow_stage_number(call, "pixels_per_unit", 0), anchor[2];
    double scale = given > 0 ? given
                             : fmin(scale_within(floor(width / 2) - margin, reach.sideways),
                                    scale_within(height - 2 * margin, reach.up + reach.down));
    // A model that is one point has no scale of its own.
    if (!isfinite(scale)) scale = 1;
    place_pivot(call, reach, scale, margin, anchor);
    if (given <= 0) scale = fmin(scale, fitting_scale(call, reach, anchor, margin));
    shot->is_clipped = given > fitting_scale(call, reach, anchor, 0);
    for (int i = 0; i < 2; i++) {
        shot->look.anchor[i] = (float)anchor[i];
        shot->look.scale[i] = (float)scale;
    }
}

static void aim(OwLook *look, double yaw, double pitch) {
    float yaw_sine = (float)sin(yaw * G_PI / 180), yaw_cosine = (float)cos(yaw * G_PI / 180);
    float pitch_sine = (float)sin(pitch * G_PI / 180), pitch_cosine = (float)cos(pitch * G_PI / 180);
    OwVec level = {-yaw_sine, 0, yaw_cosine, 0}, sky = {0, 1, 0, 0};
    look->right = (OwVec){yaw_cosine, 0, yaw_sine, 0};
    look->up = sky * pitch_cosine - level * pitch_sine;
    look->toward = sky * pitch_sine + level * pitch_cosine;
}

static void light(OwLook *look, const OwPainterCall *call) {
    OwVec direction = look->right * (float)ow_stage_number(call, "light", 0) +
                      look->up * (float)ow_stage_number(call, "light", 1) +
                      look->toward * (float)ow_stage_number(call, "light", 2);
    float length = ow_vec_length(direction);
    look->light = length > 0 ? direction / length : look->toward;
    look->bands = (int)CLAMP(ow_stage_number(call, "bands", 0), 0, 256);
    look->ambient = (float)CLAMP(ow_stage_number(call, "ambient", 0), 0, 1);
    look->channel = (OwModelChannel)ow_stage_number(call, "channel", 0);
}

OwShot ow_stage_shoot(const OwStage *stage, const OwPainterCall *call) {
    int preset = (int)ow_stage_number(call, "camera", 0) - 1;
    double pitch = preset >= 0 ? PRESETS[preset].pitch : CLAMP(ow_stage_number(call, "pitch", 0), -90, 90);
    double yaw = ow_stage_number(call, "yaw", 0) + (preset >= 0 ? PRESETS[preset].yaw : 0);
    OwShot shot = {.facing = yaw - 360 * floor(yaw / 360),
                   .travel = ow_travel_at(&stage->travel, stage->pose, stage->time)};
    shot.look.pivot = stage->fit.pivot + shot.travel;
    shot.travel += stage->travel.whole * (float)CLAMP(stage->laps, -G_MAXINT, G_MAXINT);
    shot.look.depth_range = (float)(2 * ow_extent_radius(&stage->extent));
    aim(&shot.look, shot.facing, pitch);
    frame(&shot, &stage->extent, call, pitch);
    light(&shot.look, call);
    return shot;
}
