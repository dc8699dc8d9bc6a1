// Connects a graph's wires, checks its constants against their inputs, and finds cycles.
#include "graph/graph.h"

enum { MOST_CYCLE_NAMES = 24, MOST_HINTED_ERRORS = 32 };

const OwOutput *ow_graph_output(const OwGraph *graph, const char *name) {
    OW_EACH (i, graph->outputs)
        if (!name || !g_strcmp0(graph->outputs.items[i].name, name)) return &graph->outputs.items[i];
    return NULL;
}

static bool find_name(const OwGraph *graph, const char *name, OwGiven *wire) {
    wire->node = g_hash_table_lookup(graph->nodes_by_name, name);
    wire->param = wire->node ? -1 : ow_input_find(&graph->type.inputs, name);
    return wire->node || wire->param >= 0;
}

// Ends `text` at its last `separator`, and returns what followed.
static const char *split_off(char *text, char separator) {
    char *found = strrchr(text, separator);
    if (found) *found++ = '\0';
    return found;
}

static bool check_output(const OwGiven *wire, const char *name, const char *subject, OwErrors *errors) {
    if (wire->node && !wire->node->type) return false;
    const OwGraph *subgraph = wire->node ? wire->node->type->graph : NULL;
    if (subgraph && ow_graph_output(subgraph, wire->output)) return true;
    OwSpelling spelling = {.typed = wire->output};
    for (int i = 0; subgraph && i < subgraph->outputs.count; i++)
        if (subgraph->outputs.items[i].name) ow_spelling_offer(&spelling, subgraph->outputs.items[i].name);
    return ow_error(errors, wire->place, "%s: \"%s\" has no output \"%s\"%s", subject, name, wire->output,
                    ow_spelling_hint(&spelling));
}

bool ow_wire_connect(OwArena *arena, const OwGraph *graph, OwGiven *wire, const char *subject, OwErrors *errors) {
    if (find_name(graph, wire->text, wire)) return true;
    char *name = ow_arena_string(arena, wire->text, strlen(wire->text));
    wire->channels = split_off(name, '.');
    if (!find_name(graph, name, wire)) wire->output = split_off(name, ':');
    if (!find_name(graph, name, wire)) {
        OwSpelling spelling = {.typed = name};
        if (ow_errors_count(errors) < MOST_HINTED_ERRORS) {
            OW_EACH (i, graph->nodes) ow_spelling_offer(&spelling, graph->nodes.items[i].name);
            for (int i = 0; !wire->place.text && i < graph->outputs.count; i++)
                if (graph->outputs.items[i].name) ow_spelling_offer(&spelling, graph->outputs.items[i].name);
        }
        return ow_error(errors, wire->place, "%s: there is no node or param \"%s\"%s", subject, name,
                        ow_input_hint(&graph->type.inputs, &spelling));
    }
    const char *channels = wire->channels;
    if (channels && (!*channels || strlen(channels) > 4 || channels[strspn(channels, "rgbaxyzw")]))
        return ow_error(errors, wire->place, "%s: \".%s\" is not one to four of the channels r, g, b and a", subject,
                        channels);
    return !wire->output || check_output(wire, name, subject, errors);
}

typedef OW_LIST(const OwGiven *) Wires;

static void connect_given(OwArena *arena, const OwGraph *graph, OwGiven *given, const char *subject, Wires *wires,
                          OwErrors *errors) {
    for (int i = 0; given->kind == OW_GIVEN_LIST && i < given->count; i++)
        connect_given(arena, graph, &given->items[i], subject, wires, errors);
    if (given->kind == OW_GIVEN_WIRE && ow_wire_connect(arena, graph, given, subject, errors) && given->node && wires)
        OW_PUSH(arena, *wires, given);
}

static void connect_node(OwArena *arena, const OwGraph *graph, const OwNode *node, Wires *wires, OwErrors *errors) {
    OW_EACH (i, node->type->inputs) {
        const OwInput *input = &node->type->inputs.items[i];
        OwGiven *given = &node->given[i], probe;
        if (given->kind == OW_GIVEN_NOTHING) continue;
        const char *subject = ow_node_subject(arena, node, input->name);
        if (given->kind == OW_GIVEN_TEXT && ow_input_size(input->type) && find_name(graph, given->text, &probe)) {
            ow_error(errors, given->place, "%s: a wire starts with @; did you mean \"@%s\"?", subject, given->text);
        } else if (ow_input_accepts(input, given, subject, errors)) {
            connect_given(arena, graph, given, subject, input->is_previous ? NULL : wires, errors);
        }
    }
}

typedef struct {
    Wires wires;
    int followed;
    enum { UNSEEN, ON_PATH, DONE } state;
} Visit;

static void report_cycle(const OwGraph *graph, const int *path, int length, const OwGiven *closing, OwErrors *errors) {
    int first = length - 1;
    while (&graph->nodes.items[path[first]] != closing->node) first--;
    g_autoptr(GString) names = g_string_new("");
    for (int i = first; i < length && i - first < MOST_CYCLE_NAMES; i++)
        g_string_append_printf(names, "%s -> ", graph->nodes.items[path[i]].name);
    ow_error(errors, closing->place,
             "these nodes read each other in a cycle: %s%s%s; a \"feedback\" node reads the previous frame", names->str,
             length - first > MOST_CYCLE_NAMES ? "... -> " : "", closing->node->name);
}

// Depth first with its own stack, since a chain of nodes may be very long.
static void find_cycles(const OwGraph *graph, Visit *visits, int *path, OwErrors *errors) {
    for (int length = 1; length;) {
        Visit *visit = &visits[path[length - 1]];
        visit->state = visit->followed < visit->wires.count ? ON_PATH : DONE;
        if (visit->state == DONE) {
            length--;
            continue;
        }
        const OwGiven *wire = visit->wires.items[visit->followed++];
        int source = (int)(wire->node - graph->nodes.items);
        if (visits[source].state == ON_PATH && ow_errors_count(errors) < MOST_HINTED_ERRORS)
            report_cycle(graph, path, length, wire, errors);
        if (visits[source].state == UNSEEN) path[length++] = source;
    }
}

void ow_graph_connect(OwArena *arena, OwGraph *graph, OwErrors *errors) {
    Visit *visits = OW_NEW_ARRAY(arena, Visit, graph->nodes.count);
    OW_EACH (i, graph->nodes)
        if (graph->nodes.items[i].type) connect_node(arena, graph, &graph->nodes.items[i], &visits[i].wires, errors);
    OW_EACH (i, graph->outputs) ow_wire_connect(arena, graph, &graph->outputs.items[i].wire, "the output", errors);
    int *path = OW_NEW_ARRAY(arena, int, graph->nodes.count);
    OW_EACH (i, graph->nodes) {
        path[0] = i;
        find_cycles(graph, visits, path, errors);
    }
}
