// Node types described as JSON.
#include "graph/graph.h"
#include "runtime/inspect.h"

#include <math.h>

static cJSON *copy_json(const OwJson *json) {
    if (json->kind == OW_JSON_STRING) return cJSON_CreateString(json->string);
    if (json->kind == OW_JSON_NUMBER) return cJSON_CreateNumber(json->number);
    if (json->kind < OW_JSON_ARRAY) return cJSON_CreateBool(json->number != 0);
    cJSON *copy = json->kind == OW_JSON_ARRAY ? cJSON_CreateArray() : cJSON_CreateObject();
    OW_JSON_EACH (item, json)
        item->key ? cJSON_AddItemToObject(copy, item->key, copy_json(item))
                  : cJSON_AddItemToArray(copy, copy_json(item));
    return copy;
}

static cJSON *describe_default(const OwInput *input) {
    if (input->written_default) return copy_json(input->written_default);
    if (input->fallback.text) return cJSON_CreateString(input->fallback.text);
    return input->type == OW_INPUT_BOOL ? cJSON_CreateFalse() : cJSON_CreateNumber(input->fallback.numbers[0]);
}

static void describe_input(cJSON *inputs, const OwInput *input) {
    cJSON *json = cJSON_AddObjectToObject(inputs, input->name);
    bool is_required = input->fallback.kind == OW_GIVEN_NOTHING;
    cJSON_AddStringToObject(json, "type", ow_input_type_name(input->type));
    cJSON_AddBoolToObject(json, "required", is_required);
    if (!is_required) cJSON_AddItemToObject(json, "default", describe_default(input));
    if (isfinite(input->min)) cJSON_AddNumberToObject(json, "min", input->min);
    if (isfinite(input->max)) cJSON_AddNumberToObject(json, "max", input->max);
    if (input->choices)
        cJSON_AddItemToObject(json, "choices",
                              cJSON_CreateStringArray(input->choices, (int)g_strv_length((char **)input->choices)));
    if (input->is_fixed) cJSON_AddTrueToObject(json, "fixed");
    cJSON_AddStringToObject(json, "doc", input->doc);
}

static bool describe_type(cJSON *catalog, OwLibrary *library, const char *name) {
    const OwNodeType *type = ow_library_type(library, name, (OwPlace){0});
    if (!type) return false;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToArray(catalog, json);
    cJSON_AddStringToObject(json, "type", name);
    cJSON_AddStringToObject(json, "category", type->category ? type->category : "file");
    cJSON_AddStringToObject(json, "doc", type->doc);
    cJSON *inputs = cJSON_AddObjectToObject(json, "inputs");
    OW_EACH (i, type->inputs) describe_input(inputs, &type->inputs.items[i]);
    return true;
}

cJSON *ow_node_catalog(const char *type, OwErrors *errors) {
    g_autoptr(OwArena) arena = ow_arena_new();
    OwLibrary *library = ow_library_new(arena, NULL, errors);
    cJSON *catalog = cJSON_CreateArray();
    bool ok = !type || describe_type(catalog, library, type);
    const char *name;
    for (int i = 0; !type && (name = ow_library_builtin_name(arena, i)); i++)
        ok &= describe_type(catalog, library, name);
    if (ok) return catalog;
    cJSON_Delete(catalog);
    return NULL;
}
