#include "graph/given.h"

#include "base/color.h"

const char *ow_given_name(const OwGiven *given) {
    if (given->kind == OW_GIVEN_NUMBERS)
        return given->is_bool      ? "true or false"
               : given->text       ? "a colour"
               : given->count == 1 ? "a number"
                                   : "a list of numbers";
    return (const char *[]){
        "nothing", "", "a string", "a list", "a wire", "Lua", "keyframes", "a formula"}[given->kind];
}

const OwFormula *ow_formula_read(OwArena *arena, const OwJson *json, OwErrors *errors) {
    const OwFormula *formula = NULL;
    if (json->kind != OW_JSON_ARRAY && json->kind != OW_JSON_OBJECT) {
        size_t quote = json->kind == OW_JSON_STRING;
        formula = ow_formula_parse(arena,
                                   ow_tokenize(arena, json->place.text, json->place.offset + quote, json->end - quote));
    }
    if (!formula)
        ow_error(errors, json->place,
                 "this is not a formula: a GLSL expression of numbers, names and common functions");
    return formula;
}

static void read_string(const OwJson *json, OwGiven *given) {
    const char *text = json->string;
    given->kind = text[0] == '@' && text[1] != '@' ? OW_GIVEN_WIRE : OW_GIVEN_TEXT;
    given->text = text + (text[0] == '@');
    if (!ow_color_parse(text, given->numbers)) return;
    given->kind = OW_GIVEN_NUMBERS;
    given->count = 4;
}

static bool read_list(OwArena *arena, const OwJson *json, const char *subject, OwGiven *given, OwErrors *errors) {
    bool is_vector = json->count >= 1 && json->count <= 4, ok = true;
    OW_JSON_EACH (item, json) is_vector &= item->kind == OW_JSON_NUMBER;
    given->kind = is_vector ? OW_GIVEN_NUMBERS : OW_GIVEN_LIST;
    given->count = json->count;
    given->items = OW_NEW_ARRAY(arena, OwGiven, json->count);
    for (int i = 0; i < json->count; i++) {
        ok &= ow_given_read(arena, &json->items[i], subject, &given->items[i], errors);
        if (is_vector) given->numbers[i] = json->items[i].number;
    }
    return ok;
}

static bool read_ease(const OwJson *json, const char *subject, OwEase *ease, OwErrors *errors) {
    if (!ow_json_expect(json, OW_JSON_STRING, errors)) return false;
    *ease = ow_ease_find(json->string);
    if (*ease) return true;
    OwSpelling spelling = {.typed = json->string};
    for (int i = 0; ow_ease_name(i); i++) ow_spelling_offer(&spelling, ow_ease_name(i));
    return ow_error(errors, json->place, "%s: unknown ease \"%s\"%s", subject, json->string,
                    ow_spelling_hint(&spelling));
}

static bool read_keys(OwArena *arena, const OwJson *json, const char *subject, OwGiven *given, OwErrors *errors) {
    if (!ow_json_expect(json, OW_JSON_ARRAY, errors)) return false;
    if (!json->count) return ow_error(errors, json->place, "%s: there must be at least one key", subject);
    OwCurve *curve = OW_NEW(arena, OwCurve);
    OW_JSON_EACH (item, json) {
        if (item->kind != OW_JSON_ARRAY || item->count < 2 || item->count > 3 || item->items[0].kind != OW_JSON_NUMBER)
            return ow_error(errors, item->place, "%s: a key is [time, value] or [time, value, ease]", subject);
        OwKey key = {.time = item->items[0].number, .ease = ow_ease_find("linear")};
        OwGiven value;
        if (!ow_given_read(arena, &item->items[1], subject, &value, errors)) return false;
        if (value.kind != OW_GIVEN_NUMBERS)
            return ow_error(errors, value.place, "%s: a key's value is a number, a list of numbers or a colour",
                            subject);
        if (item->count == 3 && !read_ease(&item->items[2], subject, &key.ease, errors)) return false;
        if (curve->keys.count && key.time < curve->keys.items[curve->keys.count - 1].time)
            return ow_error(errors, item->place,
                            "%s: this key is earlier than the one before it; put keys in order of time", subject);
        ow_numbers_convert(value.numbers, value.count, key.numbers, 4);
        curve->size = MAX(curve->size, value.count);
        OW_PUSH(arena, curve->keys, key);
    }
    given->kind = OW_GIVEN_KEYS;
    given->curve = curve;
    return true;
}

static bool read_object(OwArena *arena, const OwJson *json, const char *subject, OwGiven *given, OwErrors *errors) {
    if (!ow_json_check_keys(json, (const char *[]){"lua", "keys", "formula", NULL}, errors)) return false;
    const OwJson *lua = ow_json_get(json, "lua"), *keys = ow_json_get(json, "keys"),
                 *formula = ow_json_get(json, "formula");
    if (!!lua + !!keys + !!formula != 1)
        return ow_error(errors, json->place, "%s: an object here holds one of \"lua\", \"keys\" and \"formula\"",
                        subject);
    if (keys) return read_keys(arena, keys, subject, given, errors);
    if (formula) {
        given->kind = OW_GIVEN_FORMULA;
        given->formula = ow_formula_read(arena, formula, errors);
        return given->formula != NULL;
    }
    *given = (OwGiven){.kind = OW_GIVEN_LUA, .place = {lua->place.text, lua->place.offset + 1}, .text = lua->string};
    return ow_json_expect(lua, OW_JSON_STRING, errors);
}

bool ow_given_read(OwArena *arena, const OwJson *json, const char *subject, OwGiven *given, OwErrors *errors) {
    *given = (OwGiven){.place = json->place};
    switch (json->kind) {
    case OW_JSON_NULL:
        return ow_error(errors, json->place, "%s: null is no value; leave the key out to take its default", subject);
    case OW_JSON_STRING: read_string(json, given); return true;
    case OW_JSON_ARRAY: return read_list(arena, json, subject, given, errors);
    case OW_JSON_OBJECT: return read_object(arena, json, subject, given, errors);
    default:
        *given = (OwGiven){.kind = OW_GIVEN_NUMBERS,
                           .place = json->place,
                           .count = 1,
                           .numbers = {json->number},
                           .is_bool = json->kind == OW_JSON_BOOL};
        return true;
    }
}
