// Puts the GLSL expressions that a graph gives to "code" inputs in place of their names in the node's code. The tokens
// keep their places in the graph, so the driver's complaints point there.
#include "graph/code.h"

typedef struct {
    OwLibrary *library;
    const OwNode *node;
    OW_LIST(OwToken) tokens;
} Splicer;

static OwSpan tokens_of(OwArena *arena, const char *string) {
    OwText *text = ow_arena_copy(arena, &(OwText){"", string, strlen(string)}, sizeof *text);
    return ow_tokenize(arena, text, 0, text->length);
}

// An escape in the JSON string shifts all that follows it, which is then blamed on the string's start.
static OwPlace place_in(const OwGiven *given, const OwToken *token) {
    OwPlace start = {given->place.text, given->place.offset + 1};
    if (!strncmp(start.text->bytes + start.offset, given->text, token->place.offset))
        start.offset += token->place.offset;
    return start;
}

// What keeps the tokens from being one expression, or NULL. Anything more could reach outside its place in the code.
static const char *find_fault(OwSpan span, const OwToken **at) {
    const OwToken *outermost = NULL;
    int depth = 0;
    for (*at = span.begin; *at < span.end; (*at)++) {
        if (ow_token_is_any(*at, "; { } # ##")) return "this is one expression; statements belong in a node file";
        if (!depth && ow_token_is(*at, ",")) return "a list of values is written as vec2(), vec3() or vec4()";
        if (ow_token_is_any(*at, "( [") && !depth++) outermost = *at;
        if (ow_token_is_any(*at, ") ]") && !depth--) return "this bracket was never opened";
    }
    if (depth) *at = outermost;
    return depth ? "this bracket is never closed" : span.begin == span.end ? "the expression is empty" : NULL;
}

static void add_token(Splicer *splicer, OwToken token, OwPlace place) {
    OW_PUSH(splicer->library->arena, splicer->tokens,
            (OwToken){.kind = token.kind, .text = token.text, .place = place, .indent = MIN(token.indent, 1)});
}

static const OwInput *named_input(const OwNode *node, const OwToken *token) {
    int index = ow_token_is_free_name(token) ? ow_input_find(&node->type->inputs, token->text) : -1;
    return index >= 0 ? &node->type->inputs.items[index] : NULL;
}

// A picture that is named but not called is read at uv.
static void add_expression(Splicer *splicer, const OwGiven *given, OwSpan span) {
    const char *uv = splicer->node->type->code->symbols.items[OW_SYMBOL_UV]->name;
    OwSpan here = tokens_of(splicer->library->arena, ow_arena_printf(splicer->library->arena, "(%s)", uv));
    // A generated line is blamed on its first token.
    int first = splicer->tokens.count - 1;
    while (!splicer->tokens.items[first].starts_line) first--;
    splicer->tokens.items[first].place = place_in(given, span.begin);
    OW_TOKEN_EACH(token, span) {
        OwToken spaced = *token;
        spaced.indent += token > span.begin && token->starts_line;
        add_token(splicer, spaced, place_in(given, token));
        const OwInput *input = named_input(splicer->node, token);
        if (!input || input->type != OW_INPUT_IMAGE || ow_token_is_call(token)) continue;
        OW_TOKEN_EACH(added, here) add_token(splicer, *added, place_in(given, token));
    }
}

static bool splice_input(Splicer *splicer, const OwInput *input) {
    OwLibrary *library = splicer->library;
    const OwGiven *given = &splicer->node->given[input - splicer->node->type->inputs.items];
    const char *subject = ow_node_subject(library->arena, splicer->node, input->name);
    if (given->kind == OW_GIVEN_NOTHING) given = &input->fallback;
    if (given->kind != OW_GIVEN_TEXT)
        return ow_error(library->errors, given->place, "%s: expected a GLSL expression in a string, not %s", subject,
                        ow_given_name(given));
    OwSpan span = tokens_of(library->arena, given->text);
    if (ow_token_is(span.end - 1, ";")) span.end--;
    const OwToken *at;
    const char *fault = find_fault(span, &at);
    if (fault) return ow_error(library->errors, place_in(given, at), "%s: %s", subject, fault);
    add_expression(splicer, given, span);
    return true;
}

const OwNodeType *ow_node_with_expressions(OwLibrary *library, const OwNode *node) {
    bool takes_code = false;
    OW_EACH (i, node->type->inputs) takes_code |= node->type->inputs.items[i].is_code;
    if (!takes_code || !node->type->code) return node->type;

    Splicer splicer = {.library = library, .node = node};
    OwSpan written = node->type->code->tokens;
    // The copy keeps the tokens that mark both ends.
    for (const OwToken *token = written.begin - 1; token < written.end + 2; token++) {
        const OwInput *input = ow_span_holds(written, token) ? named_input(node, token) : NULL;
        if (!input || !input->is_code) {
            OW_PUSH(library->arena, splicer.tokens, *token);
        } else if (!splice_input(&splicer, input)) {
            return NULL;
        }
    }
    OwNodeType *type = ow_arena_copy(library->arena, node->type, sizeof *type);
    type->code = ow_code_read(library, type,
                              (OwSpan){splicer.tokens.items + 1, splicer.tokens.items + splicer.tokens.count - 2});
    return type->code ? type : NULL;
}
