// The input is read as a node file or Shadertoy shader, and as ISF. What follows a form feed in it is the .vs.
#include "effect_fuzz.h"

static void load_node(const char *file, const char *code, const char *input, bool no_optimize) {
    put_file(file, code, strlen(code));
    g_autofree char *wire = strstr(code, input) ? g_strdup_printf(", \"%s\": \"@uv\"", input) : g_strdup("");
    g_autofree char *graph = g_strdup_printf("{\"size\": [64, 32], \"nodes\": {\"uv\": {\"type\": \"uv\"}, \"it\": "
                                             "{\"type\": \"%s\"%s}}, \"output\": \"@it\"}",
                                             file, wire);
    load_graph(graph, no_optimize);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autofree char *code = g_strndup(size ? (const char *)bytes : "", size);
    char *vertex = strchr(code, '\f');
    if (vertex) *vertex++ = '\0';
    put_file("node.vs", vertex, vertex ? strlen(vertex) : 0);
    load_node("node.glsl", code, strstr(code, "mainImage") ? "iChannel0" : "source", size % 4 == 0);
    load_node("node.fs", code, "inputImage", size % 4 == 0);
    return 0;
}
