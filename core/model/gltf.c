// A glTF or GLB file as a whole: its container, its version and the extensions that it requires.
#include "model/gltf.h"

#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8, JSON_VALUE_COST = 96 };

static const char *const LIST_NAMES[OW_GLTF_LIST_COUNT] = {
    "accessors", "animations", "buffers",  "bufferViews", "images", "materials",
    "meshes",    "nodes",      "samplers", "scenes",      "skins",  "textures",
};

static const char *const KNOWN_EXTENSIONS[] = {
    "EXT_texture_webp",
    "KHR_lights_punctual", // exporters require it of any scene with a lamp; the model node has its own light
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    NULL,
};

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

static bool split_glb(OwGltf *gltf, OwGltfBytes file, OwGltfBytes *json) {
    if (file.size < GLB_HEADER || word_at(file.bytes + 8) > file.size)
        return ow_builder_fail(gltf->builder, "the file is cut short");
    if (word_at(file.bytes + 4) != 2)
        return ow_builder_fail(gltf->builder, "this is GLB version %u; export it as glTF 2.0", word_at(file.bytes + 4));
    *json = (OwGltfBytes){0};
    for (size_t at = GLB_HEADER, end = word_at(file.bytes + 8); at + CHUNK_HEADER <= end;) {
        const uint8_t *type = file.bytes + at + 4;
        OwGltfBytes chunk = {file.bytes + at + CHUNK_HEADER, word_at(file.bytes + at)};
        if (chunk.size > end - at - CHUNK_HEADER)
            return ow_builder_fail(gltf->builder, "a chunk runs past the end of the file");
        if (!json->bytes && !memcmp(type, "JSON", 4)) *json = chunk;
        if (!gltf->binary.bytes && !memcmp(type, "BIN", 4)) gltf->binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return json->bytes || ow_builder_fail(gltf->builder, "the file has no JSON chunk");
}

static const cJSON *parse(OwBuilder *builder, OwGltfBytes json) {
    size_t values = 0;
    for (size_t i = 0; i < json.size; i++)
        values += json.bytes[i] == ',' || json.bytes[i] == '[' || json.bytes[i] == '{';
    if (!ow_builder_spend(builder, values, JSON_VALUE_COST)) return NULL;
    const char *text = (const char *)json.bytes, *stop = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, json.size, &stop, false);
    if (root) ow_arena_defer(builder->scratch, root, (GDestroyNotify)cJSON_Delete);
    if (cJSON_IsObject(root)) return root;
    if (json.size >= 2 && (json.bytes[0] >= 0xfe || !json.bytes[1]))
        ow_builder_fail(builder, "this is not glTF, whose JSON must be UTF-8 text");
    ow_builder_fail(builder, "this is not glTF: its JSON is broken or cut short at byte %zu", (size_t)(stop - text));
    return NULL;
}

static void check_features(OwGltf *gltf) {
    OwGltfItem asset = ow_gltf_member(gltf, gltf->root, "asset", cJSON_Object);
    const char *version = ow_gltf_string(gltf, asset, "version", NULL);
    const char *least = ow_gltf_string(gltf, asset, "minVersion", "2.0");
    if (!version)
        ow_builder_fail(gltf->builder, "this is not glTF: it has no \"asset\" with a \"version\"");
    else if (!g_str_has_prefix(version, "2.") || !g_str_equal(least, "2.0"))
        ow_builder_fail(gltf->builder, "this is glTF %.10s; export it as glTF 2.0", version);

    OwGltfList required = ow_gltf_list(gltf, gltf->root, "extensionsRequired");
    OW_EACH (i, required) {
        const char *name = cJSON_GetStringValue(required.items[i].json);
        if (name && !g_strv_contains(KNOWN_EXTENSIONS, name))
            ow_builder_fail(gltf->builder, "it requires the extension %.80s, which Orbweave lacks; export it without",
                            name);
    }
}

void ow_gltf_read(OwBuilder *builder, const uint8_t *bytes, size_t size) {
    OwGltf gltf = {.builder = builder};
    OwGltfBytes json = {bytes, size};
    if (size >= 4 && !memcmp(bytes, "glTF", 4) && !split_glb(&gltf, json, &json)) return;
    gltf.root.json = parse(builder, json);
    check_features(&gltf);
    for (int i = 0; i < OW_GLTF_LIST_COUNT; i++) gltf.lists[i] = ow_gltf_list(&gltf, gltf.root, LIST_NAMES[i]);
    if (!builder->error) ow_gltf_read_scene(&gltf);
}
