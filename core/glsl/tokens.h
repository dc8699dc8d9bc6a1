// GLSL as tokens that remember where they stood, so that code can be renamed and still be blamed on its own line.
#pragma once

#include "base/arena.h"
#include "base/errors.h"

#include <string.h>

typedef enum {
    OW_TOKEN_END, // stands before the first token and after the last, so that looking at a neighbour is always safe
    OW_TOKEN_NAME,
    OW_TOKEN_NUMBER,
    OW_TOKEN_SYMBOL,
} OwTokenKind;

typedef struct {
    OwTokenKind kind;
    const char *text;
    OwPlace place;
    int indent;        // the blanks before it on its line
    bool starts_line;  // a line that ends in a backslash goes on
    bool in_directive; // on a line that starts with #
} OwToken;

// The tokens from `begin` up to `end`, which is excluded.
typedef struct {
    const OwToken *begin, *end;
} OwSpan;

typedef OW_LIST(OwToken) OwTokenList;

// Copies of the spans, end to end. Each starts a line, and may be empty.
OwSpan ow_tokens_join(OwArena *arena, const OwSpan *spans, int count);
// A copy with END tokens round it.
OwSpan ow_tokens_finish(OwArena *arena, OwTokenList list);
// Comments are dropped. Any other byte becomes a symbol, for the driver to object to.
OwSpan ow_tokenize(OwArena *arena, const OwText *text, size_t start, size_t end);
// The same, but it stops after `most` tokens.
OwSpan ow_tokenize_first(OwArena *arena, const OwText *text, size_t start, size_t end, size_t most);

static inline bool ow_token_is(const OwToken *token, const char *text) {
    return token->text[0] == text[0] && !strcmp(token->text, text);
}

// `words` are separated by spaces.
bool ow_token_is_any(const OwToken *token, const char *words);
// A name that is not the field of something.
bool ow_token_is_free_name(const OwToken *token);
bool ow_token_is_call(const OwToken *token);
bool ow_token_assigns(const OwToken *token);
bool ow_is_identifier(const char *text);

// Each of these stops at the last token when the code is broken.
const OwToken *ow_past_brackets(const OwToken *opener);
const OwToken *ow_past_directive(const OwToken *hash);
const OwToken *ow_past_statement(const OwToken *first);
// The first comma, semicolon or closing bracket that is not inside brackets.
const OwToken *ow_expression_end(const OwToken *first);

static inline bool ow_span_holds(OwSpan span, const OwToken *token) {
    return token >= span.begin && token < span.end;
}

#define OW_TOKEN_EACH(token, span) for (const OwToken *token = (span).begin; (token) < (span).end; (token)++)
