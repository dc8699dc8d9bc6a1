// The files that a run reads and writes: keeps it from overwriting an input, and reports them to build tools.
//
// Add the inputs, claim every output, write the outputs (base/draft.h), and then report.
#pragma once

#include "app/command.h"
#include "orbweave.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// --json, --depfile and --depfile-target.
extern const OwOption ow_product_options[];

typedef struct OwProducts OwProducts;

OwProducts *ow_products_new(const OwArguments *arguments);
void ow_products_free(OwProducts *products);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwProducts, ow_products_free)

void ow_products_add_input(OwProducts *products, const char *path);
// Every file that the effect was made from.
void ow_products_add_effect(OwProducts *products, const OwEffect *effect);
// Refuses a path that leads to an input. The first one claimed is the depfile's target.
bool ow_products_claim(OwProducts *products, const char *path, GError **error);
// The same for an output that is already there, and is left as it is.
bool ow_products_keep(OwProducts *products, const char *path, GError **error);
// Writes the depfile and prints the JSON, where they were asked for.
bool ow_products_report(OwProducts *products, GError **error);

// On standard output.
void ow_print_json(const cJSON *json);
