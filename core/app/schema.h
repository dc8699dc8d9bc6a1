#pragma once

#include <glib.h>

// A JSON Schema for graphs, in draft 7, which editors know best. The caller frees it with g_free. NULL on error.
char *ow_schema_text(GError **error);
