// templates/schema.json describes a graph but for the node types and eases, which are added here.
#include "app/schema.h"

#include "app/products.h"
#include "base/embedded.h"
#include "runtime/inspect.h"
#include "script/script.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 320 };

static cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static void copy_member(cJSON *to, const char *to_key, const cJSON *from, const char *from_key) {
    if (member(from, from_key)) cJSON_AddItemToObject(to, to_key, cJSON_Duplicate(member(from, from_key), true));
}

static cJSON *append_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

// Draft 7 ignores whatever stands beside a "$ref", so the reference goes one level down.
static void describe_input(cJSON *properties, const cJSON *input) {
    cJSON *schema = cJSON_AddObjectToObject(properties, input->string);
    const char *type = cJSON_GetStringValue(member(input, "type"));
    g_autoptr(GString) doc = g_string_new(cJSON_GetStringValue(member(input, "doc")));
    g_string_append_printf(doc, "%s(%s", doc->len ? " " : "", type);
    if (member(input, "min")) g_string_append_printf(doc, ", from %g", member(input, "min")->valuedouble);
    if (member(input, "max")) g_string_append_printf(doc, ", up to %g", member(input, "max")->valuedouble);
    cJSON_AddStringToObject(schema, "description", g_string_append_c(doc, ')')->str);
    copy_member(schema, "default", input, "default");
    cJSON *forms = cJSON_AddArrayToObject(schema, "anyOf");
    if (member(input, "choices")) copy_member(append_object(forms), "enum", input, "choices");
    g_autofree char *reference = g_strconcat("#/definitions/", member(input, "choices") ? "wire" : type, NULL);
    cJSON_AddStringToObject(append_object(forms), "$ref", reference);
}

static void describe_node(cJSON *rules, const cJSON *node) {
    cJSON *rule = append_object(rules), *condition = cJSON_AddObjectToObject(rule, "if");
    cJSON_AddItemToObject(condition, "required", cJSON_CreateStringArray((const char *[]){"type"}, 1));
    copy_member(cJSON_AddObjectToObject(cJSON_AddObjectToObject(condition, "properties"), "type"), "const", node,
                "type");

    cJSON *schema = cJSON_AddObjectToObject(rule, "then"), *properties = cJSON_AddObjectToObject(schema, "properties");
    cJSON *required = cJSON_AddArrayToObject(schema, "required");
    cJSON_AddFalseToObject(schema, "additionalProperties");
    copy_member(cJSON_AddObjectToObject(properties, "type"), "description", node, "doc");
    if (!member(member(node, "inputs"), "doc")) cJSON_AddTrueToObject(properties, "doc");
    const cJSON *input;
    cJSON_ArrayForEach (input, member(node, "inputs")) {
        describe_input(properties, input);
        if (cJSON_IsTrue(member(input, "required"))) cJSON_AddItemToArray(required, cJSON_CreateString(input->string));
    }
}

// Whatever is short stays on one line, so that the file is small and its changes are easy to read.
static void append_json(GString *out, const cJSON *json, int depth) {
    char *text = cJSON_PrintUnformatted(json);
    bool is_split = json->child && strlen(text) > LONGEST_LINE;
    g_string_append(out, !is_split ? text : cJSON_IsArray(json) ? "[" : "{");
    cJSON_free(text);
    if (!is_split) return;
    for (const cJSON *item = json->child; item; item = item->next) {
        g_string_append_printf(out, "\n%*s", depth + 1, "");
        if (item->string) g_string_append_printf(out, "\"%s\": ", item->string);
        append_json(out, item, depth + 1);
        if (item->next) g_string_append_c(out, ',');
    }
    g_string_append_printf(out, "\n%*s%c", depth, "", cJSON_IsArray(json) ? ']' : '}');
}

char *ow_schema_text(GError **error) {
    g_autoptr(OwErrors) errors = ow_errors_new();
    g_autoptr(cJSON) catalog = ow_node_catalog(NULL, errors);
    if (!catalog) {
        ow_fail(error, "%s", ow_errors_text(errors));
        return NULL;
    }
    g_autoptr(cJSON) root = cJSON_Parse(ow_embedded_file("templates/schema.json")->bytes);
    cJSON *definitions = member(root, "definitions"), *types = member(member(definitions, "type"), "anyOf");
    cJSON *eases = member(member(definitions, "ease"), "enum");
    for (int i = 0; ow_ease_name(i); i++) cJSON_AddItemToArray(eases, cJSON_CreateString(ow_ease_name(i)));
    const cJSON *node;
    cJSON_ArrayForEach (node, catalog) {
        cJSON *type = append_object(types);
        copy_member(type, "const", node, "type");
        copy_member(type, "description", node, "doc");
        describe_node(member(member(definitions, "node"), "allOf"), node);
    }
    GString *text = g_string_new("");
    append_json(text, root, 0);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

static bool schema(G_GNUC_UNUSED const OwArguments *arguments, GError **error) {
    g_autofree char *text = ow_schema_text(error);
    if (text) (void)fputs(text, stdout);
    return text != NULL;
}

const OwCommand ow_schema_command = {
    .name = "schema",
    .usage = "",
    .summary = "Print a JSON Schema, with which editors complete node types and inputs",
    .details = "A graph points to it with a \"$schema\" key. Those that \"orbweave new\" writes do.",
    .examples = "orbweave schema > orbweave.schema.json\n",
    .run = schema,
};
