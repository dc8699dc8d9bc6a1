#include "painter/painter.h"

extern const OwPainter ow_model_painter;
extern const OwPainter ow_text_painter;

static const OwPainter *const PAINTERS[] = {
    &ow_model_painter,
    &ow_text_painter,
    NULL,
};

const OwPainter *ow_painter_find(const char *name) {
    for (const OwPainter *const *painter = PAINTERS; *painter; painter++)
        if (g_str_equal((*painter)->name, name)) return *painter;
    return NULL;
}

const OwPainterInput *ow_painter_input(const OwPainterCall *call, const char *name) {
    static const OwPainterInput missing = {0};
    for (int i = 0; i < call->input_count; i++)
        if (g_str_equal(call->inputs[i].name, name)) return &call->inputs[i];
    return &missing;
}
