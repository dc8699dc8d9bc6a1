// The input is a graph. What follows a form feed in it is sub.json, for the graph to use as a node.
#include "effect_fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)bytes : "", size);
    char *subgraph = strchr(text, '\f');
    if (subgraph) *subgraph++ = '\0';
    put_file("sub.json", subgraph, subgraph ? strlen(subgraph) : 0);
    load_graph(text, size % 4 == 0);
    return 0;
}
