// The clock, its controls, and the curves that run along it.
#include "app/preview/preview.h"

#include <math.h>

enum { ENDLESS_PAGE = 10 }; // seconds in view, of a graph that moves but has no duration
enum { LEFT_COLUMN = 236, RIGHT_COLUMN = 150, CURVE_ROW = 40 };

// The stretch of time in view.
typedef struct {
    double start, length, fps;
    bool is_endless;
} Span;

static Span span_of(const OwPreview *preview) {
    if (!preview->summary) return (Span){0, 1, 1, false};
    OwEffectInfo info = preview->summary->info;
    if (info.frames > 1 || !info.is_animated || preview->summary->cell_settings)
        return (Span){0, info.duration, info.fps, false};
    return (Span){floor(preview->transport.time / ENDLESS_PAGE) * ENDLESS_PAGE, ENDLESS_PAGE, info.fps, true};
}

static double last_frame_time(Span span) {
    return span.start + fmax(ceil(span.length * span.fps - 1e-3) - 1, 0) / span.fps;
}

int ow_preview_frame_number(const OwPreview *preview, double time) {
    return (int)CLAMP(floor(time * span_of(preview).fps + 1e-6), -G_MAXINT, G_MAXINT);
}

bool ow_preview_is_moving(const OwPreview *preview) {
    const OwSummary *summary = preview->summary;
    return preview->transport.is_playing && summary && summary->info.is_animated &&
           (summary->info.frames > 1 || span_of(preview).is_endless);
}

void ow_preview_advance(OwPreview *preview, double seconds) {
    OwTransport *transport = &preview->transport;
    Span span = span_of(preview);
    transport->time += ldexp(seconds, transport->speed);
    if (span.is_endless) return;
    if (transport->loops) {
        transport->time = fmod(transport->time, span.length);
    } else if (transport->time >= last_frame_time(span)) {
        transport->time = last_frame_time(span);
        transport->is_playing = false;
    }
}

void ow_preview_step(OwPreview *preview, int frames) {
    OwTransport *transport = &preview->transport;
    Span span = span_of(preview);
    double now = transport->time * span.fps, count = round(last_frame_time(span) * span.fps) + 1;
    double next = (frames > 0 ? floor(now + 1e-6) : ceil(now - 1e-6)) + frames;
    if (!span.is_endless) next = transport->loops ? next - count * floor(next / count) : fmin(next, count - 1);
    transport->time = fmax(next, 0) / span.fps;
    transport->is_playing = false;
}

void ow_preview_toggle_play(OwPreview *preview) {
    OwTransport *transport = &preview->transport;
    Span span = span_of(preview);
    transport->is_playing = !transport->is_playing;
    if (transport->is_playing && !transport->loops && !span.is_endless && transport->time >= last_frame_time(span))
        transport->time = 0;
}

// Takes the track out of a row, and leaves what lies to its right.
static OwRect cut_track(OwRect *row) {
    ow_rect_cut(row, OW_LEFT, LEFT_COLUMN);
    return ow_rect_cut(row, OW_LEFT, row->width - RIGHT_COLUMN);
}

static void scrub(OwPreview *preview, OwRect track, Span span) {
    if (!ow_ui_holds(&preview->ui, ow_rect_inset(track, -6, 0))) return;
    double time = round((span.start + ow_ui_along(&preview->ui, track) * span.length) * span.fps) / span.fps;
    preview->transport.time = CLAMP(time, span.start, last_frame_time(span));
    preview->transport.is_playing = false;
}

static double playhead(const OwPreview *preview, Span span) {
    return CLAMP((preview->transport.time - span.start) / span.length, 0, 1);
}

// The least of 1, 2, 5, 10, ... times a power of ten that is at least `wanted`.
static double round_step(double wanted) {
    double power = pow(10, floor(log10(wanted))), digits = wanted / power;
    return power * (digits <= 1 ? 1 : digits <= 2 ? 2 : digits <= 5 ? 5 : 10);
}

static void draw_ruler(OwPreview *preview, OwRect track, Span span) {
    OwUi *ui = &preview->ui;
    OwRect bar = ow_rect_inset(track, 0, 8);
    if (bar.width < 1) return;
    ow_ui_fill(ui, bar, 4, OW_INK_FIELD);
    double x = bar.x + bar.width * playhead(preview, span), step = round_step(span.length * 70 / bar.width);
    ow_ui_fill(ui, (OwRect){bar.x, bar.y, x - bar.x, bar.height}, 4, 0x7aa7ff28);
    for (int i = 0; i * step < span.length * 0.999; i++) {
        OwRect mark = {bar.x + bar.width * i * step / span.length, bar.y + 5, 1, bar.height - 10};
        if (i) ow_ui_fill(ui, mark, 0, 0x4a4f60ff);
        if (mark.x + 48 < bar.x + bar.width)
            ow_ui_text(ui, (OwRect){mark.x + 6, bar.y, 62, bar.height}, OW_TEXT_SMALL, OW_INK_DIM, "%g s",
                       span.start + i * step);
    }
    ow_ui_fill(ui, (OwRect){x - 1, bar.y - 3, 3, bar.height + 6}, 1, OW_INK_ACCENT);
}

static void draw_play_button(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    ow_preview_button(preview, rect, "", "Space", true);
    double x = rect.x + rect.width / 2, y = rect.y + rect.height / 2;
    if (preview->transport.is_playing) {
        for (int side = -5; side <= 1; side += 6) ow_ui_fill(ui, (OwRect){x + side, y - 6, 4, 12}, 1, OW_INK_TEXT);
        return;
    }
    cairo_move_to(ui->cairo, x - 4, y - 6.5);
    cairo_line_to(ui->cairo, x + 7, y);
    cairo_line_to(ui->cairo, x - 4, y + 6.5);
    ow_ui_ink(ui, OW_INK_TEXT);
    cairo_fill(ui->cairo);
}

static void draw_transport(OwPreview *preview, OwRect row) {
    static const char *const SPEEDS[] = {"1/16×", "⅛×", "¼×", "½×", "1×", "2×", "4×", "8×"};
    enum { NORMAL_SPEED = 4 };
    OwTransport *transport = &preview->transport;
    ow_preview_button(preview, ow_rect_cut(&row, OW_LEFT, 28), "|◂", "Left", false);
    draw_play_button(preview, ow_rect_inset(ow_rect_cut(&row, OW_LEFT, 40), 2, 0));
    ow_preview_button(preview, ow_rect_cut(&row, OW_LEFT, 28), "▸|", "Right", false);
    ow_rect_cut(&row, OW_LEFT, 4);
    ow_preview_button(preview, ow_rect_cut(&row, OW_LEFT, 46), "Loop", "L", transport->loops);
    OwRect menu = ow_rect_inset(row, 6, 0);
    ow_ui_tip(&preview->ui, menu, "Speed  ([ and ])");
    int speed =
        ow_ui_choice(&preview->ui, menu, "speed", SPEEDS, G_N_ELEMENTS(SPEEDS), transport->speed + NORMAL_SPEED);
    if (speed >= 0) transport->speed = speed - NORMAL_SPEED;
}

void ow_draw_timeline(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    ow_ui_panel(ui, rect, OW_TOP);
    draw_transport(preview, (OwRect){rect.x + 8, rect.y + 8, LEFT_COLUMN - 14, rect.height - 16});
    Span span = span_of(preview);
    OwRect track = cut_track(&rect);
    scrub(preview, track, span);
    draw_ruler(preview, track, span);
    rect = ow_rect_inset(rect, 10, 0);
    double time = preview->transport.time;
    ow_ui_text(ui, ow_rect_cut(&rect, OW_LEFT, 58), OW_TEXT_MONO | OW_TEXT_RIGHT, OW_INK_TEXT, "%.2f s", time);
    g_autofree char *total =
        span.is_endless || !preview->summary ? g_strdup("") : g_strdup_printf("/%d", preview->summary->info.frames);
    ow_ui_text(ui, rect, OW_TEXT_MONO | OW_TEXT_RIGHT, OW_INK_DIM, "%d%s", ow_preview_frame_number(preview, time),
               total);
}

static void draw_curve(OwUi *ui, const OwPlot *plot, OwRect row, double along, guint32 ink) {
    static const guint32 COMPONENTS[] = {0xff8f7aff, 0x6fd6a0ff, 0x7aa7ffff, 0xcdd2e0ff};
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < OW_PLOT_SAMPLES * plot->size; i++) {
        double number = plot->samples[i / plot->size][i % plot->size];
        if (isfinite(number)) low = fmin(low, number);
        if (isfinite(number)) high = fmax(high, number);
    }
    const double *now = plot->samples[MIN(lround(along * OW_PLOT_SAMPLES), OW_PLOT_SAMPLES - 1)];
    g_autoptr(GString) value = g_string_new("");
    for (int k = 0; k < plot->size; k++) g_string_append_printf(value, "%s%.3g", k ? " " : "", now[k]);
    OwRect label = {row.x + 12, row.y + 4, LEFT_COLUMN - 24, row.height - 8};
    ow_ui_text(ui, ow_rect_cut(&label, OW_TOP, 16), 0, OW_INK_TEXT, "%s", plot->name);
    ow_ui_text(ui, label, OW_TEXT_MONO | OW_TEXT_SMALL, OW_INK_DIM, "%s", value->str);

    OwRect track = ow_rect_inset(cut_track(&row), 0, 2), area = ow_rect_inset(track, 0, 4);
    ow_ui_fill(ui, track, 4, OW_INK_DESK);
    row = ow_rect_inset(row, 10, 4);
    ow_ui_text(ui, ow_rect_cut(&row, OW_TOP, 16), OW_TEXT_MONO | OW_TEXT_SMALL, OW_INK_DIM, "%.4g", high);
    ow_ui_text(ui, row, OW_TEXT_MONO | OW_TEXT_SMALL, OW_INK_DIM, "%.4g", low);
    cairo_set_line_width(ui->cairo, 1.5);
    for (int k = 0; k < plot->size; k++) {
        for (int i = 0; i < OW_PLOT_SAMPLES; i++) {
            double height = high > low ? (plot->samples[i][k] - low) / (high - low) : 0.5;
            if (isfinite(height))
                cairo_line_to(ui->cairo, area.x + area.width * i / OW_PLOT_SAMPLES,
                              area.y + area.height * (1 - height));
        }
        ow_ui_ink(ui, plot->size > 1 ? COMPONENTS[k] : ink);
        cairo_stroke(ui->cairo);
    }
}

double ow_curves_height(const OwPreview *preview) {
    if (!preview->shows_curves) return 0;
    const OwCurves *curves = ow_sketcher_curves(preview->sketcher);
    int rows = curves ? MAX(curves->plots.count, 1) : 1;
    ow_shared_release(curves);
    return rows * CURVE_ROW + 8;
}

void ow_draw_curves(OwPreview *preview, OwRect rect) {
    OwUi *ui = &preview->ui;
    ow_ui_panel(ui, rect, OW_TOP);
    Span span = span_of(preview);
    preview->order.plot_start = span.start;
    preview->order.plot_length = span.length;
    const OwCurves *curves = ow_sketcher_curves(preview->sketcher);
    if (!curves) return;
    if (!curves->plots.count)
        ow_ui_text(ui, rect, OW_TEXT_CENTER, OW_INK_DIM, "No input has keyframes or Lua that moves");
    ow_ui_scroll(ui, rect, curves->plots.count * CURVE_ROW + 8, &preview->curves_scroll);
    OwRect rest = rect, track = cut_track(&rest);
    scrub(preview, track, span);
    OW_EACH (i, curves->plots) {
        OwRect row = {rect.x, rect.y + 4 + i * CURVE_ROW - preview->curves_scroll, rect.width, CURVE_ROW};
        if (ow_rects_meet(row, rect))
            draw_curve(ui, &curves->plots.items[i], row, playhead(preview, span), ow_ink_series(i));
    }
    if (curves->plots.count)
        ow_ui_fill(ui, (OwRect){track.x + track.width * playhead(preview, span), rect.y + 1, 1, rect.height}, 0,
                   0xffffffb0);
    ow_shared_release(curves);
}
