#include "export/godot_code.h"

#include <stdlib.h>

// Some versions of Godot 4 write floats with a fixed number of decimals.
static const double SMALLEST_LITERAL = 1e-7;

// Godot has no global variables, so each function takes those that it needs as parameters.
typedef enum { UNUSED, READ, WRITTEN } Use;

typedef struct {
    OwBundle *bundle;
    int version;
    OwOutline outline;
    uint8_t **uses; // for each function, a Use of each item
    const OwItem *function;
    GString *out;
} Writer;

static const OwItem *item_named(const Writer *writer, const OwToken *token) {
    int index = ow_token_is_free_name(token) ? ow_outline_find(&writer->outline, token->text) : -1;
    return index >= 0 ? &writer->outline.items.items[index] : NULL;
}

static uint8_t *uses_of(const Writer *writer, const OwItem *function) {
    return writer->uses[function - writer->outline.items.items];
}

static bool is_array(const OwItem *item) {
    return item->name && ow_token_is(item->name + 1, "[");
}

static bool is_variable(const OwItem *item) {
    return item->kind == OW_ITEM_VARIABLE && !ow_item_is_uniform(item);
}

// Callees come first. glslang passes no global to an `out` parameter directly, so every write is an assignment.
static void find_uses(Writer *writer, const OwItem *function) {
    const OwItem *items = writer->outline.items.items;
    uint8_t *uses = writer->uses[function - items] =
        ow_arena_alloc(writer->bundle->arena, (size_t)writer->outline.items.count);
    OW_TOKEN_EACH(token, function->block) {
        const OwItem *item = item_named(writer, token);
        if (!item) continue;
        if (is_variable(item) || is_array(item))
            uses[item - items] = MAX(uses[item - items], ow_token_is_assigned(token) ? WRITTEN : READ);
        if (item->kind != OW_ITEM_FUNCTION || !ow_token_is_call(token) || !uses_of(writer, item)) continue;
        OW_EACH (i, writer->outline.items)
            if (is_variable(&items[i])) uses[i] = MAX(uses[i], uses_of(writer, item)[i]);
    }
}

// A node's functions start with the name of its type.
static bool refuse(const Writer *writer, const OwToken *token, const char *what) {
    OwBundle *bundle = writer->bundle;
    const char *reason = ow_arena_printf(
        bundle->arena, "Godot's language has no %s, as in \"%s\"; write the node without, or export to another target",
        what, token->text);
    const OwPlan *plan = bundle->plan;
    OW_EACH (i, plan->passes) {
        const OwShader *shader = &plan->passes.items[i]->shader;
        OW_EACH (k, shader->origins) {
            const OwOrigin *origin = &shader->origins.items[k];
            if (!origin->place.text || !g_str_has_prefix(writer->function->name->text, origin->prefix)) continue;
            OW_EACH (n, shader->pictures) {
                const OwBody *body = shader->pictures.items[n]->body;
                if (body && body->code->tokens.begin->place.text == origin->place.text)
                    return ow_bundle_refuse(bundle, shader->pictures.items[n], reason);
            }
        }
    }
    return ow_bundle_refuse(bundle, plan->output, reason);
}

static bool declares_array(OwSpan span, const OwToken *name) {
    OW_TOKEN_EACH(token, span)
    if (ow_token_is(token, name->text) && ow_token_is_declared(token) && ow_token_is(token + 1, "[")) return true;
    return false;
}

static bool check_item(Writer *writer, const OwItem *item) {
    writer->function = item;
    if (is_variable(item) && is_array(item)) return refuse(writer, item->name, "global arrays that change");
    if (writer->version == 3 && ow_token_is(item->span.begin, "struct")) return refuse(writer, item->name, "structs");
    OW_TOKEN_EACH(token, item->span) {
        if (ow_token_is_call(token) && g_regex_match_simple("^mat[2-4]x[2-4]$", token->text, 0, 0))
            return refuse(writer, token, "matrices that are not square");
        if (writer->version > 3 || !ow_token_is(token, "[") || ow_token_is(token + 1, "]")) continue;
        if (ow_span_holds(item->parameters, token)) return refuse(writer, token - 1, "array parameters");
        const OwItem *global = item_named(writer, token - 1);
        bool is_constant = token[1].kind == OW_TOKEN_NUMBER && ow_token_is(token + 2, "]");
        if (!is_constant && !(global && is_array(global)) && !declares_array(item->block, token - 1))
            return refuse(writer, token - 1, "variable indices into vectors");
    }
    return true;
}

// Godot 3 has no unsigned literals, and keeps only six digits of a float.
static void write_number(const Writer *writer, const char *text) {
    if (g_str_has_suffix(text, "u") && writer->version == 3) {
        g_string_append_printf(
            writer->out, ow_token_is(&(OwToken){.text = text}, "2147483648u") ? "(uint(1) << uint(31))" : "uint(%d)",
            (int32_t)strtoul(text, NULL, 10));
        return;
    }
    if (!strpbrk(text, ".e")) {
        g_string_append(writer->out, text);
        return;
    }
    double number = (float)g_ascii_strtod(text, NULL);
    if (writer->version > 3 && number > 0 && number < SMALLEST_LITERAL) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)number}, sizeof bits);
        g_string_append_printf(writer->out, "uintBitsToFloat(%uu)", bits);
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    double rounded = (float)g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.6g", number), NULL);
    if (rounded == number || writer->version > 3) {
        g_string_append(writer->out, text);
        return;
    }
    g_string_append_printf(writer->out, "(%s %c %s)", ow_number(writer->bundle, rounded), number < rounded ? '-' : '+',
                           g_ascii_formatd(digits, sizeof digits, "%.2e", fabs(number - rounded)));
}

static void write_globals(const Writer *writer, const OwItem *function, bool declares) {
    bool is_first = ow_token_is(function->parameters.begin + 1, ")");
    OW_EACH (i, writer->outline.items) {
        const OwItem *item = &writer->outline.items.items[i];
        Use use = uses_of(writer, function)[i];
        if (!use || !is_variable(item)) continue;
        g_string_append(writer->out, is_first ? "" : ", ");
        if (declares)
            g_string_append_printf(writer->out, "%s%s ", use == WRITTEN ? "inout " : "", item->span.begin->text);
        g_string_append(writer->out, item->name->text);
        is_first = false;
    }
}

// No name may hide one of Godot's, or a function's.
static bool needs_other_name(const Writer *writer, const OwToken *token) {
    if (!ow_token_is_free_name(token) || ow_token_is_call(token)) return false;
    const OwItem *item = item_named(writer, token);
    if (item) return item->kind == OW_ITEM_FUNCTION;
    OW_TOKEN_EACH(other, writer->function->span)
    if (ow_token_is(other, token->text) && ow_token_is_declared(other) && ow_token_is_any(other + 1, "= , ; ) ["))
        return ow_name_is_reserved(token->text);
    return false;
}

static void write_span(const Writer *writer, OwSpan span) {
    OW_TOKEN_EACH(token, span) {
        ow_emit_spacing(writer->out, token);
        // Godot would turn `a - (-b)` into `a--b`.
        if (ow_token_is(token, "-") && ow_token_is(token + 1, "(") && ow_token_is(token + 2, "-")) {
            g_string_append(writer->out, "+ (");
            token += 2;
            continue;
        }
        if (token->kind == OW_TOKEN_NUMBER) {
            write_number(writer, token->text);
            continue;
        }
        g_string_append(g_string_append(writer->out, token->text), needs_other_name(writer, token) ? "_local" : "");
        const OwItem *callee = ow_token_is_call(token) ? item_named(writer, token) : NULL;
        if (!callee || callee->kind != OW_ITEM_FUNCTION) continue;
        const OwToken *close = ow_past_brackets(token + 1) - 1;
        write_span(writer, (OwSpan){token + 1, close});
        write_globals(writer, callee, token == callee->name);
        token = close - 1;
    }
}

// The function's share of the globals: constant arrays, and for the entry the variables.
static void write_locals(const Writer *writer, const OwItem *function, bool variables) {
    OW_EACH (i, writer->outline.items) {
        const OwItem *item = &writer->outline.items.items[i];
        if (!uses_of(writer, function)[i] || is_variable(item) != variables) continue;
        g_string_append_printf(writer->out, "\n    %s", variables ? item->span.begin->text : item->span.begin[1].text);
        write_span(writer, (OwSpan){item->name, item->span.end});
    }
}

static void write_function(const Writer *writer, const OwItem *function) {
    if (ow_token_is(function->name, "ow_effect")) {
        ow_write_tokens(writer->out, (OwSpan){function->span.begin, function->block.begin + 1});
        write_locals(writer, function, true);
    } else {
        write_span(writer, (OwSpan){function->span.begin, function->block.begin + 1});
    }
    write_locals(writer, function, false);
    write_span(writer, (OwSpan){function->block.begin + 1, function->block.end});
}

const char *ow_godot_code(OwBundle *bundle, const OwBundlePass *pass, int version) {
    g_autoptr(GString) out = g_string_new("");
    Writer writer = {.bundle = bundle, .version = version, .out = out};
    if (!ow_translate(bundle, pass, OW_LANGUAGE_ES, &writer.outline)) return NULL;
    writer.uses = OW_NEW_ARRAY(bundle->arena, uint8_t *, writer.outline.items.count);
    OW_EACH (i, writer.outline.items) {
        const OwItem *item = &writer.outline.items.items[i];
        if (!check_item(&writer, item)) return NULL;
        if (item->kind == OW_ITEM_VARIABLE || is_array(item)) continue;
        ow_begin_item(out, item);
        if (item->kind == OW_ITEM_FUNCTION) find_uses(&writer, item);
        if (item->kind == OW_ITEM_FUNCTION) write_function(&writer, item);
        if (item->kind != OW_ITEM_FUNCTION) write_span(&writer, item->span);
    }
    return ow_arena_string(bundle->arena, out->str, out->len);
}
