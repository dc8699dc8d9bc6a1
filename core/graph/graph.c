// Reads a graph file. wires.c then connects it.
#include "graph/graph.h"

#include "base/limits.h"

#include <math.h>

enum { FORMAT_VERSION = 1, DEFAULT_SIDE = 512, HIGHEST_FPS = 1000 };

static const char *const GRAPH_KEYS[] = {"version", "size",   "resize", "fps",    "duration", "loop",
                                         "script",  "params", "nodes",  "output", "sweep",    NULL};

const char *ow_node_subject(OwArena *arena, const OwNode *node, const char *input) {
    return ow_arena_defer(arena, g_strconcat("node \"", node->name, "\", input \"", input, "\"", NULL), g_free);
}

// A node, param or output may itself be called "doc"; a comment is told from one by being plain text.
static bool is_comment(const OwJson *member) {
    bool is_text = member->kind == OW_JSON_STRING && member->string[0] != '@';
    return is_text && (g_str_equal(member->key, "doc") || g_str_equal(member->key, "$schema"));
}

static void read_size(OwGraph *graph, const OwJson *size, OwErrors *errors) {
    graph->width = graph->height = DEFAULT_SIDE;
    if (!size) return;
    bool ok = size->kind == OW_JSON_ARRAY && size->count == 2;
    OW_JSON_EACH (side, size)
        ok &= side->kind == OW_JSON_NUMBER && side->number >= 1 && side->number == floor(side->number);
    if (!ok) {
        ow_error(errors, size->place, "\"size\" must be [width, height], in whole pixels");
    } else if (fmax(size->items[0].number, size->items[1].number) > OW_MAX_PICTURE_SIDE) {
        ow_error(errors, size->place, "\"size\" is over the limit of %d pixels a side", OW_MAX_PICTURE_SIDE);
    } else {
        graph->width = (int)size->items[0].number;
        graph->height = (int)size->items[1].number;
    }
}

static void read_settings(OwGraph *graph, OwErrors *errors) {
    const OwJson *json = graph->json, *fps = ow_json_get(json, "fps"), *duration = ow_json_get(json, "duration");
    read_size(graph, ow_json_get(json, "size"), errors);
    graph->fps = ow_json_number(json, "fps", 0, errors);
    graph->duration = ow_json_number(json, "duration", 0, errors);
    graph->loop = ow_json_flag(json, "loop", errors);
    if (fps && fps->kind == OW_JSON_NUMBER && (graph->fps < 0.001 || graph->fps > HIGHEST_FPS))
        ow_error(errors, fps->place, "\"fps\" must be above 0, and at most %d", HIGHEST_FPS);
    if (graph->duration < 0) ow_error(errors, duration->place, "\"duration\" cannot be negative");
    const char *resize = ow_json_string(json, "resize", "picture", errors);
    graph->resizes_canvas = g_str_equal(resize, "canvas");
    if (!graph->resizes_canvas && !g_str_equal(resize, "picture"))
        ow_error(errors, ow_json_get(json, "resize")->place, "\"resize\" is \"picture\" or \"canvas\"");
}

static void read_script(OwLibrary *library, OwGraph *graph) {
    const OwJson *script = ow_json_get(graph->json, "script");
    if (!ow_json_expect(script, OW_JSON_STRING, library->errors)) return;
    g_autoptr(GError) error = NULL;
    const char *path = ow_path_resolve(library->arena, script->place.text->path, script->string);
    graph->script = ow_text_read(library->arena, path, library->watch, &error);
    if (error) ow_error(library->errors, script->place, "cannot read the script: %s", error->message);
}

static void read_params(OwLibrary *library, OwGraph *graph, const OwJson *params) {
    if (!ow_json_expect(params, OW_JSON_OBJECT, library->errors)) return;
    if (params->count > OW_MAX_INPUTS) {
        ow_error(library->errors, params->place, "there are more params than the limit of %d", OW_MAX_INPUTS);
        return;
    }
    OW_JSON_EACH (member, params) {
        if (is_comment(member)) continue;
        OwInput input;
        ow_input_read(library->arena, member, true, &input, library->errors);
        OW_PUSH(library->arena, graph->type.inputs, input);
    }
}

static void read_node_input(OwLibrary *library, OwNode *node, const OwJson *member) {
    const OwInputs *inputs = &node->type->inputs;
    int index = ow_input_find(inputs, member->key);
    if (index >= 0) {
        const char *subject = ow_node_subject(library->arena, node, member->key);
        if (!ow_given_read(library->arena, member, subject, &node->given[index], library->errors))
            node->given[index] = (OwGiven){0};
    } else if (!g_str_equal(member->key, "doc")) {
        ow_error(library->errors, member->key_place, "node \"%s\": %s has no input \"%s\"%s", node->name,
                 node->type->name, member->key, ow_input_hint(inputs, &(OwSpelling){.typed = member->key}));
    }
}

static void read_node(OwLibrary *library, OwNode *node, const OwJson *json) {
    OwErrors *errors = library->errors;
    const OwJson *type = ow_json_get(json, "type");
    if (!type) ow_error(errors, json->place, "node \"%s\" must be an object with a \"type\"", node->name);
    if (!type || !ow_json_expect(type, OW_JSON_STRING, errors)) return;
    node->type = ow_library_type(library, type->string, type->place);
    if (!node->type) return;

    int known_errors = ow_errors_count(errors);
    node->given = OW_NEW_ARRAY(library->arena, OwGiven, node->type->inputs.count);
    OW_JSON_EACH (member, json)
        if (member != type) read_node_input(library, node, member);
    if (ow_errors_count(errors) > known_errors) return;
    OW_EACH (i, node->type->inputs) {
        const OwInput *input = &node->type->inputs.items[i];
        if (node->given[i].kind == OW_GIVEN_NOTHING && input->fallback.kind == OW_GIVEN_NOTHING)
            ow_error(errors, node->place, "node \"%s\": %s needs the input \"%s\"", node->name, node->type->name,
                     input->name);
    }
    if (ow_errors_count(errors) == known_errors) node->type = ow_node_with_expressions(library, node);
}

static void read_nodes(OwLibrary *library, OwGraph *graph, const OwJson *nodes) {
    if (!nodes || !ow_json_expect(nodes, OW_JSON_OBJECT, library->errors)) return;
    graph->nodes.items = OW_NEW_ARRAY(library->arena, OwNode, nodes->count);
    OW_JSON_EACH (member, nodes) {
        if (is_comment(member)) continue;
        OwNode *node = &graph->nodes.items[graph->nodes.count++];
        *node = (OwNode){.name = member->key, .place = member->key_place};
        g_hash_table_insert(graph->nodes_by_name, (void *)node->name, node);
        if (ow_input_find(&graph->type.inputs, node->name) >= 0)
            ow_error(library->errors, node->place, "\"%s\" is the name of both a node and a param", node->name);
        read_node(library, node, member);
        graph->unfolded_nodes += node->type && node->type->graph ? MAX(node->type->graph->unfolded_nodes, 1) : 1;
        if (graph->unfolded_nodes <= OW_MAX_NODES) continue;
        ow_error(library->errors, node->place, "with its subgraphs, the graph has more nodes than the limit of %d",
                 OW_MAX_NODES);
        return;
    }
}

static void read_output(OwLibrary *library, OwGraph *graph, const char *name, const OwJson *json) {
    OwOutput output = {.name = name};
    if (!ow_given_read(library->arena, json, "the output", &output.wire, library->errors)) return;
    if (output.wire.kind == OW_GIVEN_WIRE) {
        OW_PUSH(library->arena, graph->outputs, output);
    } else {
        ow_error(library->errors, json->place, "an output is a wire, such as \"@%s\"",
                 output.wire.kind == OW_GIVEN_TEXT ? json->string : "name");
    }
}

static void read_outputs(OwLibrary *library, OwGraph *graph, const OwJson *output) {
    int known_errors = ow_errors_count(library->errors);
    if (output->kind == OW_JSON_OBJECT) {
        OW_JSON_EACH (member, output)
            if (!is_comment(member)) read_output(library, graph, member->key, member);
    } else {
        read_output(library, graph, NULL, output);
    }
    if (!graph->outputs.count && ow_errors_count(library->errors) == known_errors)
        ow_error(library->errors, output->place, "there must be at least one output");
}

const OwNodeType *ow_graph_read(OwLibrary *library, const OwText *text, const char *name) {
    OwErrors *errors = library->errors;
    int known_errors = ow_errors_count(errors);
    const OwJson *json = ow_json_parse(library->arena, text, 0, text->length, errors);
    if (!ow_json_expect(json, OW_JSON_OBJECT, errors)) return NULL;
    if (ow_json_number(json, "version", FORMAT_VERSION, errors) != FORMAT_VERSION) {
        ow_error(errors, ow_json_get(json, "version")->place, "this Orbweave reads only version %d of the graph format",
                 FORMAT_VERSION);
        return NULL;
    }
    OwGraph *graph = OW_NEW(library->arena, OwGraph);
    graph->type = (OwNodeType){.name = name, .doc = ow_json_string(json, "doc", "", errors), .graph = graph};
    graph->json = json;
    graph->nodes_by_name = ow_arena_table(library->arena, g_str_hash, g_str_equal);
    const OwJson *nodes = ow_json_get(json, "nodes"), *output = ow_json_get(json, "output");
    if (ow_json_check_keys(json, GRAPH_KEYS, errors) && (!nodes || !output))
        ow_error(errors, json->place, "a graph needs \"%s\"", nodes ? "output" : "nodes");

    read_settings(graph, errors);
    read_script(library, graph);
    read_params(library, graph, ow_json_get(json, "params"));
    read_nodes(library, graph, nodes);
    if (output) read_outputs(library, graph, output);
    if (graph->nodes.items && graph->unfolded_nodes <= OW_MAX_NODES) ow_graph_connect(library->arena, graph, errors);
    bool types_are_known = true; // a broken type is reported only at its first use
    OW_EACH (i, graph->nodes) types_are_known &= graph->nodes.items[i].type != NULL;
    return types_are_known && ow_errors_count(errors) == known_errors ? &graph->type : NULL;
}
