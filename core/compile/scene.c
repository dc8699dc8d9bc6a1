// Follows wires through nodes, params and subgraphs.
#include "base/limits.h"
#include "compile/lowering.h"

enum { DEEPEST_RECURSION = 48 };

static const OwOperand FAILED = {0};

static guint hash_address(const void *address) {
    return ow_hash_words(address, sizeof(OwAddress));
}

static gboolean addresses_equal(const void *a, const void *b) {
    return !memcmp(a, b, sizeof(OwAddress));
}

void *ow_lowering_recall(const OwLowering *lowering, OwAddress address) {
    return g_hash_table_lookup(lowering->remembered, &address);
}

void *ow_lowering_remember(OwLowering *lowering, OwAddress address, const void *result, size_t size) {
    void *kept = ow_arena_copy(lowering->arena, result, size);
    g_hash_table_insert(lowering->remembered, ow_arena_copy(lowering->arena, &address, sizeof address), kept);
    return kept;
}

const char *ow_subject_text(OwLowering *lowering, OwSubject subject) {
    if (subject.node) return ow_node_subject(lowering->arena, subject.node, subject.input->name);
    return subject.input ? ow_arena_printf(lowering->arena, "param \"%s\"", subject.input->name) : "the output";
}

bool ow_lowering_freeze(OwLowering *lowering, const OwValue *value) {
    lowering->scene->frozen_params |= value->params;
    return value->rate != OW_RATE_ANIMATED;
}

OwPicture *ow_operand_picture(OwLowering *lowering, OwOperand operand, const OwNode *node, OwContext context) {
    if (operand.picture || !ow_operand_ok(operand)) return operand.picture;
    if (operand.value) return ow_picture_flat(&lowering->scene->pictures, lowering->values, operand.value, node);
    if (operand.given->kind != OW_GIVEN_TEXT) {
        ow_error(lowering->errors, operand.given->place, "this list is used as a picture");
        return NULL;
    }
    OwPicture draft = {
        .node = node, .wrap = context.repeats ? OW_WRAP_REPEAT : OW_WRAP_CLAMP, .filter = OW_FILTER_SMOOTH};
    return ow_lower_texture(lowering, operand.given, (OwTextureRequest){0}, draft, (OwSubject){0});
}

static OwOperand take_channels(OwLowering *lowering, OwOperand operand, const OwGiven *wire, const OwNode *node,
                               OwContext context) {
    OwPictures *pictures = &lowering->scene->pictures;
    OwPicture *source = ow_operand_picture(lowering, operand, node, context);
    if (!source) return FAILED;
    const OwValue *color = source->simplified->color;
    if (color) return (OwOperand){.value = ow_value_swizzle(lowering->values, color, wire->channels)};
    OwPicture draft = ow_picture_over(pictures, OW_PICTURE_CHANNELS, source, source->node);
    draft.channels = wire->channels;
    draft.is_opaque = strlen(wire->channels) < 4;
    return (OwOperand){.picture = ow_picture_add(pictures, &draft)};
}

static OwOperand build_output(OwLowering *lowering, OwAddress address) {
    const OwNode *node = address.node;
    if (++lowering->nodes_built > OW_MAX_NODES * 2) {
        if (!ow_errors_count(lowering->errors))
            ow_error(lowering->errors, node->place,
                     "with its subgraphs and time shifts, the graph has more nodes than the limit of %d", OW_MAX_NODES);
        return FAILED;
    }
    if (!node->type->graph) return (OwOperand){.picture = ow_lower_node(lowering, address)};
    OwScope *inner = ow_scope_enter(lowering, address.scope, node, address.context.resolution);
    if (!ow_scope_start(lowering, inner)) return FAILED;
    return ow_lower_given(lowering, inner, &((const OwOutput *)address.part)->wire, address.context, (OwSubject){0});
}

static const OwNode *user_node_at(OwAddress address) {
    const OwNode *node = address.node;
    for (const OwScope *scope = address.scope; scope->graph->type.category; scope = scope->parent) node = scope->node;
    return node;
}

static OwOperand lower_output(OwLowering *lowering, OwAddress address) {
    const OwOperand *known = ow_lowering_recall(lowering, address);
    if (known) return *known;
    if (lowering->depth == DEEPEST_RECURSION && !ow_lowering_postponed(lowering)) lowering->postponed = address;
    if (ow_lowering_postponed(lowering)) return FAILED;
    const OwNode *reader = lowering->scene->pictures.user_node;
    lowering->scene->pictures.user_node = user_node_at(address);
    lowering->depth++;
    OwOperand operand = build_output(lowering, address);
    lowering->depth--;
    lowering->scene->pictures.user_node = reader;
    lowering->nodes_built -= ow_lowering_postponed(lowering);
    if (ow_lowering_postponed(lowering)) return FAILED;
    ow_lowering_remember(lowering, address, &operand, sizeof operand);
    if (!address.scope->parent)
        OW_PUSH(lowering->arena, lowering->scene->results, (OwNodeResult){address.node, operand.picture});
    return operand;
}

static OwOperand lower_wire(OwLowering *lowering, OwScope *scope, const OwGiven *wire, OwContext context,
                            OwSubject subject) {
    const OwGraph *subgraph = wire->node ? wire->node->type->graph : NULL;
    OwOperand operand =
        wire->node
            ? lower_output(lowering, (OwAddress){scope, wire->node,
                                                 subgraph ? ow_graph_output(subgraph, wire->output) : NULL, context})
            : ow_scope_param(lowering, scope, wire->param, context);
    return wire->channels ? take_channels(lowering, operand, wire, subject.node, context) : operand;
}

typedef struct {
    OwLowering *lowering;
    OwScope *scope; // NULL in a default, which sees no params
    const OwScope *clock_scope;
    OwContext context;
    OwSubject subject;
    bool has_failed;
} FormulaScope;

static OwTerm look_up_in_graph(void *data, const OwFormula *formula) {
    FormulaScope *in = data;
    const char *name = formula->token->text;
    const OwInputs *params = in->scope ? &in->scope->graph->type.inputs : &(OwInputs){0};
    int param = params->count && formula->kind == OW_FORMULA_NAME ? ow_input_find(params, name) : -1,
        builtin = ow_builtin_find(name);
    if (param < 0 && builtin >= 0)
        return (OwTerm){.value = ow_scope_builtin(in->lowering, in->clock_scope, in->context, (OwBuiltin)builtin)};
    OwOperand operand = param >= 0 ? ow_scope_param(in->lowering, in->scope, param, in->context) : FAILED;
    const OwValue *value = ow_operand_value(operand);
    if (value && operand.picture)
        value = ow_value_convert(in->lowering->values, value, OW_SCALAR_FLOAT,
                                 MAX(ow_input_size(params->items[param].type), 1));
    if (value) return (OwTerm){.value = value};
    in->has_failed = true;
    const char *subject = ow_subject_text(in->lowering, in->subject);
    if (param < 0)
        ow_error(in->lowering->errors, formula->token->place, "%s: there is no param or function \"%s\"%s", subject,
                 name, ow_input_hint(params, &(OwSpelling){.typed = name}));
    if (ow_operand_ok(operand))
        ow_error(in->lowering->errors, formula->token->place,
                 "%s: a formula reads \"%s\", so it must be a number, not a picture or a text", subject, name);
    return (OwTerm){0};
}

static OwOperand lower_formula(const OwGiven *given, FormulaScope in) {
    const OwValue *value = ow_formula_evaluate(in.lowering->values, given->formula, look_up_in_graph, &in).value;
    if (!value && !in.has_failed)
        ow_error(in.lowering->errors, given->place, "%s: the sizes of the vectors in this formula do not agree",
                 ow_subject_text(in.lowering, in.subject));
    return (OwOperand){.value = in.has_failed ? NULL : value};
}

OwOperand ow_lower_given(OwLowering *lowering, OwScope *scope, const OwGiven *given, OwContext context,
                         OwSubject subject) {
    OwValues *values = lowering->values;
    switch (given->kind) {
    case OW_GIVEN_WIRE: return lower_wire(lowering, scope, given, context, subject);
    case OW_GIVEN_LUA: return (OwOperand){.value = ow_scope_lua(lowering, scope, given, context, subject)};
    case OW_GIVEN_KEYS:
        return (OwOperand){
            .value = ow_value_keys(values, given->curve, ow_scope_builtin(lowering, scope, context, OW_BUILTIN_TIME))};
    case OW_GIVEN_FORMULA: {
        bool is_default = subject.input && (given == &subject.input->fallback || !subject.node);
        return lower_formula(given,
                             (FormulaScope){lowering, is_default ? NULL : scope, scope, context, subject, false});
    }
    case OW_GIVEN_NUMBERS:
        return (OwOperand){.value = ow_value_constant(values, given->is_bool ? OW_SCALAR_BOOL : OW_SCALAR_FLOAT,
                                                      given->count, given->numbers),
                           .given = given->text ? given : NULL,
                           .scope = scope};
    default: return (OwOperand){.given = given, .scope = scope};
    }
}

// What came through a wire has not yet been checked against the input that it feeds.
static bool check_operand(OwLowering *lowering, OwOperand operand, const OwGiven *wire, OwSubject subject) {
    const OwInput *input = subject.input;
    bool is_numeric = ow_input_size(input->type) > 0,
         is_picture = operand.picture && !operand.picture->simplified->color;
    if (is_numeric && (operand.value || operand.picture) &&
        !(is_picture && (input->is_fixed || input->type == OW_INPUT_BOOL)))
        return true;
    if (input->is_inferred && !input->is_fixed && !is_numeric) return true;
    if (input->type == OW_INPUT_PALETTE && operand.picture && operand.picture->painting &&
        operand.picture->painting->painter->palette)
        return true;
    const char *text = ow_subject_text(lowering, subject);
    if (operand.given) {
        OwGiven given = *operand.given;
        if (!given.place.text) given.place = wire->place;
        return ow_input_accepts(input, &given, text, lowering->errors);
    }
    if (is_numeric)
        return ow_error(lowering->errors, wire->place,
                        "%s: this must be the same for every pixel, so it cannot take a picture", text);
    return ow_error(lowering->errors, wire->place, "%s: this %s input cannot take %s; give it a constant or a param",
                    text, ow_input_type_name(input->type), operand.picture ? "a picture" : "a number");
}

// A range is only a slider's, except for numbers that shape a pass.
static bool check_range(OwLowering *lowering, const OwValue *value, const OwGiven *given, OwSubject subject) {
    const OwInput *input = subject.input;
    for (int i = 0; input->is_fixed && value && value->rate == OW_RATE_CONSTANT && i < value->size; i++)
        if (!(value->numbers[i] >= input->min && value->numbers[i] <= input->max))
            return ow_error(lowering->errors, given->place, "%s: %g is outside the range %g to %g",
                            ow_subject_text(lowering, subject), value->numbers[i], input->min, input->max);
    return true;
}

OwOperand ow_lower_input(OwLowering *lowering, OwScope *scope, const OwNode *node, int index, OwContext context) {
    OwSubject subject = {node, &node->type->inputs.items[index]};
    const OwGiven *given = node->given[index].kind == OW_GIVEN_NOTHING ? &subject.input->fallback : &node->given[index];
    OwOperand operand = ow_lower_given(lowering, scope, given, context, subject);
    if (!ow_operand_ok(operand) || (given->kind == OW_GIVEN_WIRE && !check_operand(lowering, operand, given, subject)))
        return FAILED;
    bool is_written_by_user = given == &node->given[index] && !scope->graph->type.category;
    if (is_written_by_user && operand.value && operand.value->rate == OW_RATE_ANIMATED)
        OW_PUSH(lowering->arena, lowering->scene->animated_inputs,
                (OwAnimatedInput){scope->node, node, subject.input, operand.value});
    return check_range(lowering, ow_operand_value(operand), given, subject) ? operand : FAILED;
}

static OwOperand lower_top_param(OwLowering *lowering, OwScope *scope, int index, OwContext context) {
    const OwInput *input = &scope->graph->type.inputs.items[index];
    const OwGiven *given = &lowering->request->params[index].given;
    if (given->kind == OW_GIVEN_NOTHING) given = &input->fallback;
    if (lowering->scene->params[index]) return (OwOperand){.value = lowering->scene->params[index]};
    if (given->kind != OW_GIVEN_NOTHING)
        return ow_lower_given(lowering, scope, given, context, (OwSubject){NULL, input});
    ow_error(lowering->errors, input->place, "param \"%s\" has no default, so it must be set", input->name);
    return FAILED;
}

OwOperand ow_lower_param(OwLowering *lowering, OwScope *scope, int index, OwContext context) {
    const OwInput *input = &scope->graph->type.inputs.items[index];
    OwOperand operand =
        !scope->parent ? lower_top_param(lowering, scope, index, context)
        : scope->node->given[index].kind == OW_GIVEN_NOTHING
            ? ow_lower_given(lowering, scope, &input->fallback, context, (OwSubject){scope->node, input})
            : ow_lower_input(lowering, scope->parent, scope->node, index, context);
    int size = ow_input_size(input->type);
    if (operand.picture && operand.picture->simplified->color && input->type != OW_INPUT_IMAGE && size &&
        !input->is_inferred)
        operand = (OwOperand){.value = operand.picture->simplified->color};
    if (!operand.value || !size || (input->type == OW_INPUT_IMAGE)) return operand;
    if (input->is_inferred && input->type != OW_INPUT_BOOL) size = MAX(size, operand.value->size);
    operand.value = ow_value_convert(lowering->values, operand.value, ow_input_scalar(input->type), size);
    return operand;
}

static void make_live_params(OwLowering *lowering) {
    const OwInputs *params = &lowering->request->graph->type.inputs;
    lowering->scene->params = OW_NEW_ARRAY(lowering->arena, OwValue *, params->count);
    OW_EACH (i, *params) {
        const OwInput *input = &params->items[i];
        const OwParamSetting *setting = &lowering->request->params[i];
        const OwGiven *given = setting->given.kind == OW_GIVEN_NOTHING ? &input->fallback : &setting->given;
        if (!setting->is_live || given->kind != OW_GIVEN_NUMBERS || !ow_input_size(input->type)) continue;
        OwValue *variable = lowering->scene->params[i] =
            ow_value_variable(lowering->values, input->name, ow_input_size(input->type), OW_RATE_PARAM);
        variable->scalar = ow_input_scalar(input->type);
        variable->params = ow_param_bit(i);
        ow_numbers_convert(given->numbers, given->count, variable->numbers, variable->size);
    }
}

// Lowers a wire or an input, building first whatever lies too deep to reach in one go.
static OwPicture *lower_root(OwLowering *lowering, OwAddress at, const OwGiven *wire, int input) {
    OW_LIST(OwAddress) waiting = {0};
    for (;;) {
        OwOperand operand = FAILED;
        if (waiting.count) {
            lower_output(lowering, waiting.items[waiting.count - 1]);
        } else if (ow_scope_start(lowering, at.scope)) {
            operand = wire ? ow_lower_given(lowering, at.scope, wire, at.context, (OwSubject){0})
                           : ow_lower_input(lowering, at.scope, at.node, input, at.context);
        }
        if (ow_lowering_postponed(lowering)) {
            OW_PUSH(lowering->arena, waiting, lowering->postponed);
            lowering->postponed = (OwAddress){0};
        } else if (!waiting.count--) {
            return ow_operand_picture(lowering, operand, at.node, at.context);
        }
    }
}

static const OwGiven *requested_wire(OwLowering *lowering) {
    const OwSceneRequest *request = lowering->request;
    const char *name = request->output ? request->output + (request->output[0] == '@') : NULL;
    const OwOutput *output = ow_graph_output(request->graph, name);
    if (output) return &output->wire;
    OwGiven *wire = ow_arena_copy(lowering->arena, &(OwGiven){.kind = OW_GIVEN_WIRE, .text = name}, sizeof *wire);
    return ow_wire_connect(lowering->arena, request->graph, wire, request->graph->json->place.text->path,
                           lowering->errors)
               ? wire
               : NULL;
}

OwScene *ow_scene_build(OwArena *arena, OwLibrary *library, OwAssets *assets, const OwSceneRequest *request) {
    int known_errors = ow_errors_count(library->errors);
    OwValues *values = ow_values_new(arena);
    OwScene *scene = OW_NEW(arena, OwScene);
    *scene = (OwScene){.values = values,
                       .pictures = {.arena = arena},
                       .width = request->width,
                       .height = request->height,
                       .resolution = ow_value_vec2(values, request->width, request->height),
                       .time = ow_value_variable(values, "time", 1, OW_RATE_ANIMATED)};
    OwLowering lowering = {.arena = arena,
                           .library = library,
                           .errors = library->errors,
                           .assets = assets,
                           .request = request,
                           .scene = scene,
                           .values = values,
                           .top = {.resolution = scene->resolution, .detail = 1},
                           .remembered = ow_arena_table(arena, hash_address, addresses_equal)};
    make_live_params(&lowering);
    OwScope *top = ow_scope_enter(&lowering, NULL, NULL, scene->resolution);
    scene->fps = top->fps;
    const OwGiven *wire = requested_wire(&lowering);
    if (wire) scene->output = lower_root(&lowering, (OwAddress){.scope = top, .context = lowering.top}, wire, 0);
    OW_EACH (i, lowering.memories) {
        OwMemory memory = lowering.memories.items[i];
        memory.picture->remembered = lower_root(&lowering, memory.address, NULL, memory.input);
    }
    return scene->output && ow_errors_count(library->errors) == known_errors ? scene : NULL;
}
