#include "runtime/advance.h"

#include "base/limits.h"

#include <math.h>

long ow_scene_replayed_frame(const OwScene *scene, double time, long reached, OwErrors *errors) {
    double frame = fmax(ow_frame_at(time, scene->fps), 0);
    // A game may go on for ever; only a leap is limited.
    if (frame - (frame >= (double)reached ? (double)MAX(reached, 0) : 0) <= OW_MAX_FRAMES) return (long)frame;
    ow_error(errors, (OwPlace){0},
             "this graph keeps state, so it plays from frame 0, and frame %.0f is past the limit of %d", frame,
             OW_MAX_FRAMES);
    return -1;
}

bool ow_scene_advance(OwScene *scene, double time, OwErrors *errors) {
    long frame = scene->updaters.count ? ow_scene_replayed_frame(scene, time, scene->updates, errors) : 0;
    if (frame < 0) return false;
    if (scene->updaters.count && frame < scene->updates) {
        ow_lua_rewind(scene->lua);
        scene->updates = 0;
    }
    while (scene->updates < frame) {
        ow_value_assign(scene->values, scene->time, (double[]){(double)++scene->updates / scene->fps});
        OW_EACH (i, scene->updaters) {
            const OwUpdater *updater = &scene->updaters.items[i];
            if (!ow_values_evaluate(scene->values, errors)) return false;
            OwLuaFrame now = ow_lua_view_frame(updater->view, updater->time->numbers[0]);
            if (!ow_script_update(updater->script, &now, 1 / scene->fps, errors)) return false;
        }
    }
    ow_value_assign(scene->values, scene->time, &time);
    return ow_values_evaluate(scene->values, errors);
}
