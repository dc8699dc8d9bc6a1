#include "app/products.h"
#include "runtime/inspect.h"

#include <stdio.h>
#include <string.h>

static const OwOption OPTIONS[] = {
    {.name = "json", .doc = "Print a list of objects, each with \"type\" and \"inputs\""},
    {0},
};

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static const char *text_of(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(member(object, key));
    return text ? text : "";
}

static int compare_nodes(const void *a, const void *b) {
    const cJSON *first = *(const cJSON *const *)a, *second = *(const cJSON *const *)b;
    int order = strcmp(text_of(first, "category"), text_of(second, "category"));
    return order ? order : strcmp(text_of(first, "type"), text_of(second, "type"));
}

static void list_nodes(GString *out, const cJSON *catalog) {
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (cJSON *node = catalog->child; node; node = node->next) g_ptr_array_add(nodes, node);
    g_ptr_array_sort(nodes, compare_nodes);
    for (guint i = 0; i < nodes->len; i++) {
        const char *category = text_of(nodes->pdata[i], "category"), *doc = text_of(nodes->pdata[i], "doc");
        if (!i || !g_str_equal(category, text_of(nodes->pdata[i - 1], "category")))
            g_string_append_printf(out, "%s%s\n", i ? "\n" : "", category);
        const char *stop = strstr(doc, ". ");
        int sentence = (int)(stop ? (size_t)(stop - doc) + 1 : strlen(doc));
        g_string_append_printf(out, "  %-22s %.*s\n", text_of(nodes->pdata[i], "type"), sentence, doc);
    }
    g_string_append(out, "\n\"orbweave nodes TYPE\" shows a node's inputs.\n");
}

static void append_fact(GString *out, const cJSON *input, const char *key) {
    char *value = cJSON_PrintUnformatted(member(input, key));
    if (value) g_string_append_printf(out, ", %s %s", key, value);
    cJSON_free(value);
}

static void describe_node(GString *out, const cJSON *node) {
    g_string_append_printf(out, "%s: %s\n", text_of(node, "type"), text_of(node, "doc"));
    const cJSON *input;
    cJSON_ArrayForEach (input, member(node, "inputs")) {
        g_string_append_printf(out, "\n  %-18s %s", input->string, text_of(input, "type"));
        if (cJSON_IsTrue(member(input, "required"))) g_string_append(out, ", required");
        for (const char *const *key = (const char *[]){"default", "min", "max", "choices", NULL}; *key; key++)
            append_fact(out, input, *key);
        if (*text_of(input, "doc")) g_string_append_printf(out, "\n  %-18s %s", "", text_of(input, "doc"));
    }
    g_string_append_c(out, '\n');
}

static bool nodes(const OwArguments *arguments, GError **error) {
    const char *type = ow_operand(arguments, 0);
    g_autoptr(OwErrors) errors = ow_errors_new();
    g_autoptr(cJSON) catalog = ow_node_catalog(type, errors);
    if (!catalog) return ow_fail(error, "%s", ow_errors_text(errors));
    if (ow_flag(arguments, "json")) {
        ow_print_json(catalog);
        return true;
    }
    g_autoptr(GString) text = g_string_new("");
    if (type) describe_node(text, catalog->child);
    if (!type) list_nodes(text, catalog);
    // A node file's words must not be able to send escape codes to the terminal.
    for (const char *c = text->str; *c; c++) putchar(g_ascii_iscntrl(*c) && *c != '\n' ? ' ' : *c);
    return true;
}

const OwCommand ow_nodes_command = {
    .name = "nodes",
    .usage = "[TYPE] [--json]",
    .summary = "List the node types, or show the inputs of one",
    .details = "TYPE is a built-in type, or the path of a node file or a graph.",
    .examples = "orbweave nodes\n"
                "orbweave nodes blur\n"
                "orbweave nodes graphs/orb.json\n",
    .max_operands = 1,
    .options = {OPTIONS},
    .run = nodes,
};
