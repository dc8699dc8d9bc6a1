#include "glsl/tokens.h"

#include <stdint.h>

enum { DEEPEST_STATEMENT = 256 };

static bool is_name_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_';
}

static size_t number_length(const char *at) {
    bool is_hexadecimal = at[0] == '0' && g_ascii_tolower(at[1]) == 'x';
    size_t length = 1;
    while (is_name_byte(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && !is_hexadecimal && g_ascii_tolower(at[length - 1]) == 'e'))
        length++;
    return length;
}

static size_t symbol_length(const char *at) {
    if (at[1] == at[0] && strchr("<>", at[0])) return at[2] == '=' ? 3 : 2;
    if (at[1] == at[0] && strchr("+-&|^#", at[0])) return 2;
    if (at[1] == '=' && strchr("+-*/%<>=!&|^", at[0])) return 2;
    return (size_t)(g_utf8_next_char(at) - at);
}

static size_t measure_token(const char *at, OwTokenKind *kind) {
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1]))) {
        *kind = OW_TOKEN_NUMBER;
        return number_length(at);
    }
    size_t length = 0;
    while (is_name_byte(at[length])) length++;
    *kind = length ? OW_TOKEN_NAME : OW_TOKEN_SYMBOL;
    return length ? length : symbol_length(at);
}

// Blanks, comments and joined lines. A no-break space is a blank, since code pasted from a web page has them.
static size_t blank_length(const char *at) {
    if (at[0] == '/' && at[1] == '/') return strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end - at) + 2 : strlen(at);
    }
    if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r')) return at[1] == '\r' && at[2] == '\n' ? 3 : 2;
    return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : g_ascii_isspace(at[0]);
}

OwSpan ow_tokenize(OwArena *arena, const OwText *text, size_t start, size_t end) {
    return ow_tokenize_first(arena, text, start, end, SIZE_MAX);
}

OwSpan ow_tokenize_first(OwArena *arena, const OwText *text, size_t start, size_t end, size_t most) {
    g_autoptr(GArray) tokens = g_array_sized_new(FALSE, FALSE, sizeof(OwToken), 1024);
    char *spellings = ow_arena_alloc(arena, 2 * (end - start));
    OwToken token = {.text = "", .place = {text, start}, .starts_line = true};
    g_array_append_val(tokens, token);
    for (size_t at = start, length; at < end && tokens->len <= most; at += length) {
        const char *bytes = text->bytes + at;
        length = blank_length(bytes);
        if (length && (*bytes == '\n' || *bytes == '\r')) {
            token = (OwToken){.starts_line = true};
        } else if (length) {
            token.indent += *bytes == '\t' ? 4 : 1;
        } else {
            length = measure_token(bytes, &token.kind);
            length = MIN(length, end - at);
            token.text = memcpy(spellings, bytes, length);
            spellings += length + 1;
            token.place = (OwPlace){text, at};
            token.in_directive |= token.starts_line && *bytes == '#';
            g_array_append_val(tokens, token);
            token = (OwToken){.in_directive = token.in_directive};
        }
    }
    token = (OwToken){.text = "", .place = {text, end}, .starts_line = true};
    for (int i = 0; i < 2; i++) g_array_append_val(tokens, token);
    const OwToken *kept = ow_arena_copy(arena, tokens->data, tokens->len * sizeof token);
    return (OwSpan){kept + 1, kept + tokens->len - 2};
}

OwSpan ow_tokens_join(OwArena *arena, const OwSpan *spans, int count) {
    size_t total = 0;
    for (int i = 0; i < count; i++) total += (size_t)(spans[i].end - spans[i].begin);
    OwToken *tokens = OW_NEW_ARRAY(arena, OwToken, total + 3), *next = tokens + 1;
    for (int i = 0; i < count; i++) {
        OW_TOKEN_EACH(token, spans[i]) {
            *next = *token;
            next++->starts_line |= token == spans[i].begin;
        }
    }
    tokens[0] = next[0] = next[1] = (OwToken){.text = "", .place = next[-1].place, .starts_line = true};
    return (OwSpan){tokens + 1, next};
}

OwSpan ow_tokens_finish(OwArena *arena, OwTokenList list) {
    return ow_tokens_join(arena, &(OwSpan){list.items, list.count ? list.items + list.count : NULL}, list.count > 0);
}

bool ow_token_is_any(const OwToken *token, const char *words) {
    size_t length = strlen(token->text);
    for (const char *at = words; length && (at = strstr(at, token->text)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
}

bool ow_token_is_free_name(const OwToken *token) {
    return token->kind == OW_TOKEN_NAME && !ow_token_is(token - 1, ".");
}

bool ow_token_is_call(const OwToken *token) {
    return ow_token_is_free_name(token) && ow_token_is(token + 1, "(");
}

bool ow_token_assigns(const OwToken *token) {
    return token->kind == OW_TOKEN_SYMBOL && ow_token_is_any(token, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
}

bool ow_is_identifier(const char *text) {
    OwTokenKind kind;
    return *text && !text[measure_token(text, &kind)] && kind == OW_TOKEN_NAME;
}

static int depth_change(const OwToken *token) {
    char c = token->text[0];
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

static const OwToken *next(const OwToken *token) {
    return token + (token->kind != OW_TOKEN_END);
}

const OwToken *ow_past_brackets(const OwToken *opener) {
    const OwToken *token = opener;
    for (int depth = 0; token->kind != OW_TOKEN_END; token++) {
        if (token->in_directive == opener->in_directive) depth += depth_change(token);
        if (depth <= 0) return token + 1;
    }
    return token;
}

const OwToken *ow_past_directive(const OwToken *hash) {
    const OwToken *token = hash + 1;
    while (!token->starts_line) token++;
    return token;
}

const OwToken *ow_expression_end(const OwToken *first) {
    const OwToken *token = first;
    while (token->kind != OW_TOKEN_END && !strchr(",;)]}", token->text[0]))
        token = depth_change(token) > 0 ? ow_past_brackets(token) : token + 1;
    return token;
}

static const OwToken *past_statement(const OwToken *token, int depth) {
    if (ow_token_is(token, "{")) return ow_past_brackets(token);
    if (depth < DEEPEST_STATEMENT && ow_token_is(token, "do"))
        return past_statement(past_statement(token + 1, depth + 1), depth + 1);
    if (depth < DEEPEST_STATEMENT && ow_token_is_call(token) && ow_token_is_any(token, "if for while switch")) {
        const OwToken *end = past_statement(ow_past_brackets(token + 1), depth + 1);
        return ow_token_is(token, "if") && ow_token_is(end, "else") ? past_statement(end + 1, depth + 1) : end;
    }
    for (token = ow_expression_end(token); ow_token_is(token, ",");) token = ow_expression_end(token + 1);
    return next(token);
}

const OwToken *ow_past_statement(const OwToken *first) {
    return past_statement(first, 0);
}
