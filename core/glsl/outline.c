#include "glsl/outline.h"

int ow_outline_find(const OwOutline *outline, const char *name) {
    return outline->names ? GPOINTER_TO_INT(g_hash_table_lookup(outline->names, name)) - 1 : -1;
}

static void declare(OwOutline *outline, OwItem *item, const OwToken *name) {
    if (name->kind != OW_TOKEN_NAME) return;
    if (!item->name && item->kind != OW_ITEM_DIRECTIVE) item->name = name;
    g_hash_table_insert(outline->names, (void *)name->text, GINT_TO_POINTER(outline->items.count + 1));
}

bool ow_token_is_declared(const OwToken *token) {
    const OwToken *before = token - 1;
    if (token->kind != OW_TOKEN_NAME || before->in_directive != token->in_directive) return false;
    return ow_token_is(before, "]") ||
           (before->kind == OW_TOKEN_NAME && !ow_token_is_any(before, "return else case do"));
}

bool ow_token_is_assigned(const OwToken *token) {
    const OwToken *before = token - 1, *after = token + 1;
    int parentheses = 0;
    for (; ow_token_is(before, "("); before--) parentheses++;
    for (;;) {
        if (ow_token_is(after, ".")) {
            after += 2;
        } else if (ow_token_is(after, "[")) {
            after = ow_past_brackets(after);
        } else if (ow_token_is(after, ")") && parentheses-- > 0 && before->kind != OW_TOKEN_NAME) {
            after++;
        } else {
            return ow_token_assigns(after) || ow_token_is(before, "++") || ow_token_is(before, "--");
        }
    }
}

static void read_function(OwItem *item, const OwToken *name) {
    item->name = name;
    item->parameters = (OwSpan){name + 1, ow_past_brackets(name + 1)};
    const OwToken *after = item->parameters.end;
    item->kind = ow_token_is(after, "{") ? OW_ITEM_FUNCTION : OW_ITEM_PROTOTYPE;
    item->span.end = ow_past_statement(after);
    item->block = (OwSpan){after, item->span.end};
}

static void read_declarators(OwOutline *outline, OwItem *item) {
    const OwToken *token = item->span.begin;
    item->kind = ow_token_is_any(token, "const struct") ? OW_ITEM_CONSTANT : OW_ITEM_VARIABLE;
    while (token->kind != OW_TOKEN_END && !ow_token_is(token, ";")) {
        const OwToken *after = token + 1;
        bool is_array_type = ow_token_is(after, "[") && ow_past_brackets(after)->kind == OW_TOKEN_NAME;
        if (token != item->span.begin && !is_array_type && ow_token_is_any(after, "= , ; [ {"))
            declare(outline, item, token);
        token = ow_token_is(token, "=") ? ow_expression_end(after) : ow_past_brackets(token);
    }
    item->span.end = token + (token->kind != OW_TOKEN_END);
}

// As in `DECLARE(x)` or `MAIN { ... }`, which need no semicolon.
static bool is_macro_use(const OwToken *first) {
    return first->kind == OW_TOKEN_NAME && ow_token_is_any(first + 1, "( {") &&
           !ow_token_is_any(first, "struct layout");
}

static OwItem read_item(OwOutline *outline, const OwToken *first) {
    OwItem item = {.kind = OW_ITEM_DIRECTIVE, .span = {first, first}, .next_overload = -1};
    if (first->in_directive) {
        item.span.end = ow_past_directive(first);
        return item;
    }
    if (ow_token_is(first, "precision") || is_macro_use(first)) {
        const OwToken *end = ow_token_is(first + 1, "(") ? ow_past_brackets(first + 1) : first + 1;
        item.kind = OW_ITEM_CONSTANT;
        item.span.end = ow_token_is(first, "precision") || ow_token_is_any(end, "{ ;") ? ow_past_statement(end) : end;
        return item;
    }
    if (ow_token_is(first, "precision")) {
        item.span.end = ow_past_statement(first);
        return item;
    }
    const OwToken *token = first;
    while (token->kind == OW_TOKEN_NAME || ow_token_is(token, "[")) token = ow_past_brackets(token);
    if (!ow_token_is(token, "(") || !ow_token_is_declared(token - 1) || token - 1 == first) {
        read_declarators(outline, &item);
        return item;
    }
    read_function(&item, token - 1);
    item.next_overload = ow_outline_find(outline, item.name->text);
    declare(outline, &item, item.name);
    return item;
}

void ow_outline_add(OwArena *arena, OwOutline *outline, OwSpan code) {
    if (!outline->names) outline->names = ow_arena_table(arena, g_str_hash, g_str_equal);
    for (const OwToken *first = code.begin; first < code.end;) {
        OwItem item = read_item(outline, first);
        OW_TOKEN_EACH(token, item.span) {
            bool defines_macro = token->in_directive && token->starts_line && ow_token_is(token + 1, "define");
            if (defines_macro && ow_outline_find(outline, token[2].text) < 0) declare(outline, &item, token + 2);
        }
        OW_PUSH(arena, outline->items, item);
        first = item.span.end;
    }
}
