// Reads an ISF shader as a subgraph: a node for each pass, and one for each texture that the passes read.
#include "graph/isf.h"

typedef struct {
    OwLibrary *library;
    const OwIsf *isf;
    OwGraph *graph;
    const OwNodeType *pass_type;
    // For each name: what the next pass is given for it, its size, and the node that keeps it from frame to frame.
    OwGiven *current, *sizes;
    OwNode **memories;
} Builder;

static OwNode *add_node(Builder *builder, const OwNodeType *type, const char *name, OwPlace place) {
    OwNode *node = &builder->graph->nodes.items[builder->graph->nodes.count++];
    *node = (OwNode){name, place, type, OW_NEW_ARRAY(builder->library->arena, OwGiven, type->inputs.count)};
    return node;
}

static OwGiven wire_from(const OwNode *node) {
    return (OwGiven){.kind = OW_GIVEN_WIRE, .place = node->place, .text = node->name, .node = node, .param = -1};
}

// Makes a texture of what name `index` stands for now.
static OwNode *store(Builder *builder, const char *part, int index) {
    const OwIsfName *name = &builder->isf->names.items[index];
    OwNode *node =
        add_node(builder, ow_library_type(builder->library, part, name->input.place), name->name, name->input.place);
    node->given[ow_input_find(&node->type->inputs, "source")] = builder->current[index];
    node->given[ow_input_find(&node->type->inputs, "size")] = builder->sizes[index];
    builder->current[index] = wire_from(node);
    return node;
}

static bool add_name(Builder *builder, int index) {
    const OwIsfName *name = &builder->isf->names.items[index];
    OwPlace place = name->input.place;
    if (name->kind == OW_ISF_IMPORTED) return true;
    if (name->kind != OW_ISF_TARGET) {
        OW_PUSH(builder->library->arena, builder->graph->type.inputs, name->input);
        builder->current[index] =
            (OwGiven){.kind = OW_GIVEN_WIRE, .place = place, .text = name->input.name, .param = index};
    }
    if (name->kind < OW_ISF_IMAGE) return true;
    const OwFormula *size = ow_isf_size(builder->library, builder->isf, name);
    builder->sizes[index] = (OwGiven){.kind = OW_GIVEN_FORMULA, .place = place, .formula = size};
    if (name->kind == OW_ISF_IMAGE && !name->is_read_in_place) store(builder, "isf-buffer", index);
    bool is_drawn = false;
    OW_EACH (pass, builder->isf->passes) is_drawn |= builder->isf->passes.items[pass] == index;
    if (name->is_persistent && is_drawn) builder->memories[index] = store(builder, "isf-memory", index);
    return size != NULL;
}

static OwGiven add_pass(Builder *builder, int pass) {
    const OwIsf *isf = builder->isf;
    int target = isf->passes.items[pass];
    OwNode *node = add_node(builder, builder->pass_type, builder->pass_type->name, isf->place);
    OwGiven number = {.kind = OW_GIVEN_NUMBERS, .place = isf->place, .count = 1};
    node->given[OW_ISF_PASS_INDEX] = node->given[OW_ISF_IS_FLOAT] = number;
    node->given[OW_ISF_PASS_INDEX].numbers[0] = pass;
    node->given[OW_ISF_IS_FLOAT].numbers[0] = target >= 0 && isf->names.items[target].is_float;
    OW_EACH (i, isf->names) {
        node->given[OW_ISF_FIRST_NAME + 2 * i] = builder->current[i];
        node->given[OW_ISF_FIRST_NAME + 2 * i + 1] = builder->sizes[i];
    }
    if (target < 0) return wire_from(node);
    builder->current[target] = wire_from(node);
    return wire_from(store(builder, "isf-buffer", target));
}

const OwNodeType *ow_isf_read(OwLibrary *library, const OwText *text, const char *name) {
    OwArena *arena = library->arena;
    int known_errors = ow_errors_count(library->errors);
    OwIsf isf;
    const OwNodeType *pass_type =
        ow_isf_read_header(library, text, &isf) ? ow_isf_pass_type(library, &isf, text, name) : NULL;
    if (!pass_type) return NULL;

    int count = isf.names.count;
    OwGraph *graph = OW_NEW(arena, OwGraph);
    *graph = (OwGraph){.type = {.name = name, .doc = isf.doc, .graph = graph},
                       .px_is_pixel = true,
                       .nodes.items = OW_NEW_ARRAY(arena, OwNode, count + 2 * isf.passes.count)};
    Builder builder = {library,
                       &isf,
                       graph,
                       pass_type,
                       OW_NEW_ARRAY(arena, OwGiven, count),
                       OW_NEW_ARRAY(arena, OwGiven, count),
                       OW_NEW_ARRAY(arena, OwNode *, count)};
    OW_EACH (i, isf.names)
        if (!add_name(&builder, i)) return NULL;
    OwOutput output = {0};
    OW_EACH (pass, isf.passes) output.wire = add_pass(&builder, pass);
    OW_PUSH(arena, graph->outputs, output);
    OW_EACH (i, isf.names) {
        const OwNode *memory = builder.memories[i];
        if (memory) memory->given[ow_input_find(&memory->type->inputs, "source")] = builder.current[i];
    }
    graph->unfolded_nodes = (size_t)graph->nodes.count;
    return ow_errors_count(library->errors) == known_errors ? &graph->type : NULL;
}
