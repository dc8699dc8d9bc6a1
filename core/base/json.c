#include "base/json.h"

#include "base/limits.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

// cJSON reads a copy in which comments and trailing commas are blanks, so offsets in it are offsets in the text.
typedef struct {
    OwArena *arena;
    const OwText *text;
    OwErrors *errors;
    char *plain;
    size_t start, at;
} Reader;

static const char BLANKS[] = " \t\r\n";
static const char PUNCTUATION[] = " \t\r\n,:[]{}\"/";

static OwPlace place_of(const Reader *reader, size_t at) {
    return (OwPlace){reader->text, reader->start + at};
}

// The offset past the string that opens at `at`; 0 after an error.
static size_t skip_string(const Reader *reader, size_t at) {
    const char *plain = reader->plain;
    for (size_t i = at + 1; plain[i] && plain[i] != '\n'; i++) {
        if (plain[i] == '"') return i + 1;
        if (plain[i] != '\\') continue;
        i++;
        bool is_code = plain[i] == 'u' && strspn(plain + i + 1, "0123456789abcdefABCDEF") >= 4 &&
                       strncmp(plain + i + 1, "0000", 4) != 0;
        if (!is_code && (!plain[i] || !strchr("\"\\/bfnrt", plain[i])))
            return ow_error(reader->errors, place_of(reader, i - 1),
                            "a backslash starts an escape in JSON; in a path, write / or \\\\");
    }
    return ow_error(reader->errors, place_of(reader, at), "this string has no closing quote on its line");
}

// Blanks the comment at `at`, and returns the offset past it; 0 after an error.
static size_t blank_comment(Reader *reader, size_t at) {
    char *comment = reader->plain + at;
    size_t length = strcspn(comment, "\r\n");
    if (comment[1] == '*') {
        const char *end = strstr(comment + 2, "*/");
        if (!end) return ow_error(reader->errors, place_of(reader, at), "this comment has no closing */");
        length = (size_t)(end - comment) + 2;
    }
    memset(comment, ' ', length);
    return at + length;
}

// What may come next. cJSON gives no reason for an error, so the order of tokens is followed here.
typedef enum { VALUE, KEY, COLON, SEPARATOR, END } Expected;

typedef struct {
    size_t openers[OW_MAX_JSON_DEPTH], comma;
    int depth;
    Expected expected;
    char previous;
} Nesting;

static bool report_unexpected(const Reader *reader, const Nesting *nesting, size_t at) {
    const char *found = reader->plain + at;
    OwPlace place = place_of(reader, at);
    if (*found == '\'' || g_str_has_prefix(found, "“") || g_str_has_prefix(found, "”"))
        return ow_error(reader->errors, place, "JSON takes only straight double quotes (\")");
    if (g_str_has_prefix(found, "\xc2\xa0"))
        return ow_error(reader->errors, place, "this is a no-break space; type an ordinary one");
    bool in_list = nesting->depth && reader->plain[nesting->openers[nesting->depth - 1]] == '[';
    const char *wanted[] = {[VALUE] =
                                "a value: a number such as 0.5, a \"string\", true, false, a [list] or an {object}",
                            [KEY] = "a key in double quotes",
                            [COLON] = "a colon after the key",
                            [SEPARATOR] = in_list ? "a comma or ] before this" : "a comma or } before this",
                            [END] = "nothing more after the closing bracket"};
    return ow_error(reader->errors, place, "expected %s", wanted[nesting->expected]);
}

static bool is_scalar(const char *word, size_t length) {
    const char *end = NULL;
    cJSON *value = cJSON_ParseWithLengthOpts(word, length, &end, false);
    bool whole = value && end == word + length;
    cJSON_Delete(value);
    return whole;
}

static Expected after_value(const Nesting *nesting) {
    return nesting->depth ? SEPARATOR : END;
}

// Returns the offset past the token at `at`; 0 after an error.
static size_t follow_token(Reader *reader, Nesting *nesting, size_t at) {
    char c = reader->plain[at];
    int opener = nesting->depth ? reader->plain[nesting->openers[nesting->depth - 1]] : 0;
    Expected expected = nesting->expected;
    size_t word = strcspn(reader->plain + at, PUNCTUATION);
    if (c == '"' && (expected == KEY || expected == VALUE)) {
        nesting->expected = expected == KEY ? COLON : after_value(nesting);
        return skip_string(reader, at);
    }
    if ((c == '{' || c == '[') && expected == VALUE) {
        if (nesting->depth == OW_MAX_JSON_DEPTH)
            return ow_error(reader->errors, place_of(reader, at), "brackets nest deeper than the limit of %d",
                            OW_MAX_JSON_DEPTH);
        nesting->openers[nesting->depth++] = at;
        nesting->expected = c == '{' ? KEY : VALUE;
    } else if (((c == '}' && opener == '{') || (c == ']' && opener == '[')) && expected != COLON &&
               nesting->previous != ':') {
        if (nesting->previous == ',') reader->plain[nesting->comma] = ' ';
        nesting->depth--;
        nesting->expected = after_value(nesting);
    } else if (c == ',' && expected == SEPARATOR) {
        nesting->comma = at;
        nesting->expected = opener == '{' ? KEY : VALUE;
    } else if (c == ':' && expected == COLON) {
        nesting->expected = VALUE;
    } else if (expected == VALUE && word && is_scalar(reader->plain + at, word)) {
        nesting->expected = after_value(nesting);
        return at + word;
    } else {
        return report_unexpected(reader, nesting, at);
    }
    return at + 1;
}

static bool make_plain(Reader *reader) {
    Nesting nesting = {.expected = VALUE};
    const char *plain = reader->plain;
    for (size_t at = strspn(plain, BLANKS); plain[at]; at += strspn(plain + at, BLANKS)) {
        char c = plain[at];
        bool is_comment = c == '/' && (plain[at + 1] == '/' || plain[at + 1] == '*');
        at = is_comment ? blank_comment(reader, at) : follow_token(reader, &nesting, at);
        if (!at) return false;
        if (!is_comment) nesting.previous = c;
    }
    if (nesting.depth)
        return ow_error(reader->errors, place_of(reader, nesting.openers[nesting.depth - 1]),
                        "this bracket is never closed");
    return nesting.expected == END || ow_error(reader->errors, place_of(reader, 0), "the file is empty");
}

static OwPlace next_token(Reader *reader) {
    reader->at += strspn(reader->plain + reader->at, " \t\r\n,:");
    return place_of(reader, reader->at);
}

static const char *take_string(Reader *reader, const char *string) {
    reader->at = skip_string(reader, reader->at);
    return ow_arena_string(reader->arena, string, strlen(string));
}

static void convert(Reader *reader, const cJSON *source, OwJson *json);

static void convert_items(Reader *reader, const cJSON *source, OwJson *json) {
    json->kind = cJSON_IsObject(source) ? OW_JSON_OBJECT : OW_JSON_ARRAY;
    json->items = OW_NEW_ARRAY(reader->arena, OwJson, cJSON_GetArraySize(source));
    g_autoptr(GHashTable) keys = json->kind == OW_JSON_OBJECT ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    reader->at++;
    for (const cJSON *child = source->child; child; child = child->next) {
        OwJson *item = &json->items[json->count++];
        if (keys) {
            item->key_place = next_token(reader);
            item->key = take_string(reader, child->string);
            if (!g_hash_table_add(keys, child->string))
                ow_error(reader->errors, item->key_place, "the key \"%s\" stands here twice", item->key);
        }
        convert(reader, child, item);
    }
    next_token(reader);
    reader->at++;
}

// Walks the tree and the text in step, since cJSON keeps no positions.
static void convert(Reader *reader, const cJSON *source, OwJson *json) {
    json->place = next_token(reader);
    if (cJSON_IsObject(source) || cJSON_IsArray(source)) {
        convert_items(reader, source, json);
    } else if (cJSON_IsString(source)) {
        json->kind = OW_JSON_STRING;
        json->string = take_string(reader, source->valuestring);
    } else {
        json->kind = cJSON_IsNumber(source) ? OW_JSON_NUMBER : cJSON_IsBool(source) ? OW_JSON_BOOL : OW_JSON_NULL;
        json->number = cJSON_IsNumber(source) ? source->valuedouble : cJSON_IsTrue(source);
        if (!isfinite((float)json->number)) ow_error(reader->errors, json->place, "this number is too large");
        reader->at += strcspn(reader->plain + reader->at, PUNCTUATION);
    }
    json->end = reader->start + reader->at;
}

const OwJson *ow_json_parse(OwArena *arena, const OwText *text, size_t start, size_t end, OwErrors *errors) {
    g_autofree char *plain = g_strndup(text->bytes + start, end - start);
    Reader reader = {arena, text, errors, plain, start, 0};
    if (!make_plain(&reader)) return NULL;
    const char *stop = plain;
    cJSON *tree = cJSON_ParseWithOpts(plain, &stop, true);
    if (!tree) {
        ow_error(errors, place_of(&reader, (size_t)(stop - plain)), "this is not valid JSON");
        return NULL;
    }
    int known_errors = ow_errors_count(errors);
    OwJson *json = OW_NEW(arena, OwJson);
    convert(&reader, tree, json);
    cJSON_Delete(tree);
    return ow_errors_count(errors) == known_errors ? json : NULL;
}

const OwJson *ow_json_get(const OwJson *object, const char *key) {
    OW_JSON_EACH (item, object)
        if (item->key && g_str_equal(item->key, key)) return item;
    return NULL;
}

const char *ow_json_kind_name(OwJsonKind kind) {
    return (const char *[]){"null", "true or false", "a number", "a string", "a list", "an object"}[kind];
}

bool ow_json_expect(const OwJson *json, OwJsonKind kind, OwErrors *errors) {
    if (!json || json->kind == kind) return json != NULL;
    const char *wanted = ow_json_kind_name(kind), *found = ow_json_kind_name(json->kind);
    if (json->key) return ow_error(errors, json->place, "\"%s\" must be %s, not %s", json->key, wanted, found);
    return ow_error(errors, json->place, "expected %s, not %s", wanted, found);
}

bool ow_json_check_keys(const OwJson *object, const char *const *known, OwErrors *errors) {
    bool all_known = true;
    OW_JSON_EACH (item, object) {
        if (g_str_equal(item->key, "doc") || g_str_equal(item->key, "$schema") || g_strv_contains(known, item->key))
            continue;
        OwSpelling spelling = {.typed = item->key};
        for (const char *const *name = known; *name; name++) ow_spelling_offer(&spelling, *name);
        all_known = ow_error(errors, item->key_place, "unknown key \"%s\"%s", item->key, ow_spelling_hint(&spelling));
    }
    return all_known;
}

const char *ow_json_string(const OwJson *object, const char *key, const char *fallback, OwErrors *errors) {
    const OwJson *member = ow_json_get(object, key);
    return ow_json_expect(member, OW_JSON_STRING, errors) ? member->string : fallback;
}

double ow_json_number(const OwJson *object, const char *key, double fallback, OwErrors *errors) {
    const OwJson *member = ow_json_get(object, key);
    return ow_json_expect(member, OW_JSON_NUMBER, errors) ? member->number : fallback;
}

bool ow_json_flag(const OwJson *object, const char *key, OwErrors *errors) {
    const OwJson *member = ow_json_get(object, key);
    return ow_json_expect(member, OW_JSON_BOOL, errors) && member->number != 0;
}
