#include "app/products.h"

#include "base/draft.h"

#include <stdio.h>
#include <string.h>

const OwOption ow_product_options[] = {
    {.name = "json", .doc = "Print the files that were read and written, as JSON"},
    {.name = "depfile", .value = "FILE", .doc = "Write a rule for Make or Ninja that lists the files read"},
    {.name = "depfile-target", .value = "NAME", .doc = "That rule's target (default: the first output)"},
    {0},
};

struct OwProducts {
    const char *depfile;
    char *target;
    GHashTable *identities; // of the inputs, to their paths
    GPtrArray *inputs;
    GPtrArray *written, *kept; // NULL without --json, so that a long sequence takes no more memory than a short one
    bool has_claims;
};

OwProducts *ow_products_new(const OwArguments *arguments) {
    OwProducts *products = g_new0(OwProducts, 1);
    products->depfile = ow_option(arguments, "depfile");
    products->target = g_strdup(ow_option(arguments, "depfile-target"));
    products->identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    products->inputs = g_ptr_array_new_with_free_func(g_free);
    if (ow_flag(arguments, "json")) {
        products->written = g_ptr_array_new_with_free_func(g_free);
        products->kept = g_ptr_array_new_with_free_func(g_free);
    }
    return products;
}

void ow_products_free(OwProducts *products) {
    if (!products) return;
    g_free(products->target);
    g_hash_table_unref(products->identities);
    g_ptr_array_unref(products->inputs);
    g_clear_pointer(&products->written, g_ptr_array_unref);
    g_clear_pointer(&products->kept, g_ptr_array_unref);
    g_free(products);
}

void ow_products_add_input(OwProducts *products, const char *path) {
    g_autofree char *identity = ow_file_identity(path);
    if (!identity || !g_strcmp0(g_hash_table_lookup(products->identities, identity), path)) return;
    char *copy = g_strdup(path);
    g_ptr_array_add(products->inputs, copy);
    g_hash_table_insert(products->identities, g_steal_pointer(&identity), copy);
}

void ow_products_add_effect(OwProducts *products, const OwEffect *effect) {
    for (int i = 0; ow_effect_file(effect, i); i++) ow_products_add_input(products, ow_effect_file(effect, i));
}

// Make and Ninja share an escape for only some characters. The rest would be syntax, and after ";" a command.
static bool append_name(GString *rule, const char *name, GError **error) {
    for (const char *c = name; *c; c++) {
        bool escapes_next = *c == '\\' && (!c[1] || strchr(" #:", c[1]));
        if (g_ascii_iscntrl(*c) || strchr(";|=", *c) || escapes_next)
            return ow_fail(error, "%s: a depfile cannot hold a name with \"%c\" in it; rename the file", name,
                           g_ascii_iscntrl(*c) ? '?' : *c);
        if (strchr(" #:", *c)) g_string_append_c(rule, '\\');
        if (*c == '$') g_string_append_c(rule, '$');
        g_string_append_c(rule, *c);
    }
    return true;
}

static bool append_rules(GString *rules, const OwProducts *products, GError **error) {
    if (!append_name(rules, products->target, error)) return false;
    g_string_append_c(rules, ':');
    for (guint i = 0; i < products->inputs->len; i++)
        if (!append_name(g_string_append(rules, " \\\n  "), products->inputs->pdata[i], error)) return false;
    g_string_append_c(rules, '\n');
    // An empty rule for each input keeps Make going after the file is gone.
    for (guint i = 0; i < products->inputs->len; i++) {
        append_name(g_string_append_c(rules, '\n'), products->inputs->pdata[i], NULL);
        g_string_append(rules, ":\n");
    }
    return true;
}

static bool check_not_input(const OwProducts *products, const char *path, GError **error) {
    g_autofree char *identity = ow_file_identity(path);
    const char *input = identity ? g_hash_table_lookup(products->identities, identity) : NULL;
    return !input || ow_fail(error, "%s: writing this would overwrite the input %s; choose another name", path, input);
}

static bool check_depfile(const OwProducts *products, const char *output, GError **error) {
    g_autofree char *depfile = g_canonicalize_filename(products->depfile, NULL);
    g_autofree char *other = g_canonicalize_filename(output, NULL);
    if (g_str_equal(depfile, other)) return ow_fail_usage(error, "%s is both an output and the depfile", output);
    if (products->has_claims) return true;
    g_autoptr(GString) rules = g_string_new("");
    return check_not_input(products, products->depfile, error) && append_rules(rules, products, error);
}

static bool add_output(OwProducts *products, GPtrArray *list, const char *path, GError **error) {
    if (!products->target) products->target = g_strdup(path);
    if (!check_not_input(products, path, error) || (products->depfile && !check_depfile(products, path, error)))
        return false;
    products->has_claims = true;
    if (list) g_ptr_array_add(list, g_strdup(path));
    return true;
}

bool ow_products_claim(OwProducts *products, const char *path, GError **error) {
    return add_output(products, products->written, path, error);
}

bool ow_products_keep(OwProducts *products, const char *path, GError **error) {
    return add_output(products, products->kept, path, error);
}

static void add_paths(cJSON *report, const char *key, const GPtrArray *paths) {
    cJSON *list = cJSON_AddArrayToObject(report, key);
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *text = g_utf8_make_valid(paths->pdata[i], -1);
        cJSON_AddItemToArray(list, cJSON_CreateString(text));
    }
}

bool ow_products_report(OwProducts *products, GError **error) {
    if (products->depfile && products->target) {
        g_autoptr(GString) rules = g_string_new("");
        if (!check_not_input(products, products->depfile, error) || !append_rules(rules, products, error) ||
            !ow_file_write(products->depfile, rules->str, rules->len, error))
            return false;
    }
    if (!products->written) return true;
    g_autoptr(cJSON) report = cJSON_CreateObject();
    add_paths(report, "inputs", products->inputs);
    add_paths(report, "written", products->written);
    add_paths(report, "skipped", products->kept);
    ow_print_json(report);
    return true;
}

void ow_print_json(const cJSON *json) {
    char *text = cJSON_Print(json);
    puts(text);
    cJSON_free(text);
}
