// Lays a graph out in columns, from its outputs backwards. Each node stands level with those that read it.
#include "app/preview/preview.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int index, column;
    int waiting_readers, placed_readers;
    double wanted_row; // the sum over its placed readers, and then their mean
    bool is_queued;
} Slot;

// A node stands left of all its readers. Feedback makes a cycle, which is opened at the node found first.
static void find_columns(const OwDiagram *diagram, Slot *slots) {
    int count = diagram->nodes.count, queued = 0;
    g_autofree int *queue = g_new0(int, count);
    OW_EACH (i, diagram->nodes)
        OW_EACH (k, diagram->nodes.items[i].wires)
            slots[diagram->nodes.items[i].wires.items[k].source].waiting_readers++;
    for (int i = 0; i < count; i++) {
        slots[i].is_queued = !slots[i].waiting_readers;
        if (slots[i].is_queued) queue[queued++] = i;
    }
    for (int done = 0; done < count; done++) {
        if (done == queued) {
            int best = -1;
            for (int i = 0; i < count; i++) {
                bool is_reached = slots[i].column || diagram->nodes.items[i].is_output;
                if (!slots[i].is_queued && (best < 0 || is_reached)) best = i;
            }
            slots[queue[queued++] = MAX(best, 0)].is_queued = true;
        }
        const OwDiagramNode *node = &diagram->nodes.items[queue[done]];
        OW_EACH (k, node->wires) {
            Slot *source = &slots[node->wires.items[k].source];
            if (source->is_queued) continue;
            source->column = MAX(source->column, slots[queue[done]].column + 1);
            source->is_queued = !--source->waiting_readers;
            if (source->is_queued) queue[queued++] = source->index;
        }
    }
}

static int compare_slots(const void *a, const void *b) {
    const Slot *first = *(Slot *const *)a, *second = *(Slot *const *)b;
    if (first->column != second->column) return first->column - second->column;
    if (first->wanted_row != second->wanted_row) return first->wanted_row < second->wanted_row ? -1 : 1;
    return first->index - second->index;
}

// Nodes that would overlap form a block, which stands where they want to on average.
static void place_column(Slot **column, int count, OwPoint *places) {
    if (count <= 0) return;
    for (int i = 0; i < count; i++) column[i]->wanted_row /= MAX(column[i]->placed_readers, 1);
    qsort(column, (size_t)count, sizeof *column, compare_slots);
    g_autofree int *firsts = g_new0(int, count + 1);
    g_autofree double *tops = g_new0(double, count); // for each block, the sum of where its members want its top
    int blocks = 0;
    for (int i = 0; i < count; i++) {
        firsts[blocks] = i;
        tops[blocks++] = column[i]->wanted_row;
        for (; blocks > 1; blocks--) {
            int above = firsts[blocks - 1] - firsts[blocks - 2], own = i + 1 - firsts[blocks - 1];
            if (tops[blocks - 2] / above + above <= tops[blocks - 1] / own) break;
            tops[blocks - 2] += tops[blocks - 1] - above * own;
        }
    }
    firsts[blocks] = count;
    for (int block = 0; block < blocks; block++)
        for (int i = firsts[block]; i < firsts[block + 1]; i++)
            places[column[i]->index] =
                (OwPoint){-column[i]->column, tops[block] / (firsts[block + 1] - firsts[block]) + i - firsts[block]};
}

OwPoint *ow_graph_lay_out(const OwDiagram *diagram) {
    int count = diagram->nodes.count;
    OwPoint *places = g_new0(OwPoint, count + 1);
    if (count <= 0) return places;
    g_autofree Slot *slots = g_new0(Slot, count);
    g_autofree Slot **order = g_new0(Slot *, count);
    for (int i = 0; i < count; i++) (order[i] = &slots[i])->index = i;
    find_columns(diagram, slots);
    qsort(order, (size_t)count, sizeof *order, compare_slots);
    int height = 1;
    for (int i = 0; i + height < count; i++)
        while (i + height < count && order[i + height]->column == order[i]->column) height++;
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end]->column == order[first]->column) end++;
        place_column(order + first, end - first, places);
        for (int i = first; i < end; i++) {
            // The whole is no higher than its fullest column, so that it does not drift out of view.
            double *row = &places[order[i]->index].y, reach = (height - 1) / 2.0;
            *row = CLAMP(*row, i - first - reach, reach - (end - 1 - i));
            const OwDiagramNode *node = &diagram->nodes.items[order[i]->index];
            OW_EACH (k, node->wires) {
                Slot *source = &slots[node->wires.items[k].source];
                source->wanted_row += *row + k - (node->wires.count - 1) / 2.0;
                source->placed_readers++;
            }
        }
    }
    return places;
}
