#include "app/bake_facts.h"

#include "app/products.h"
#include "app/run.h"
#include "runtime/inspect.h"

#include <math.h>

static cJSON *anchored_node(const cJSON *nodes) {
    cJSON *node;
    cJSON_ArrayForEach (node, nodes)
        if (cJSON_GetArraySize(cJSON_GetObjectItem(node, "anchor")) == 2) return node;
    return NULL;
}

static void round_numbers(cJSON *json) {
    if (cJSON_IsNumber(json)) cJSON_SetNumberHelper(json, round(json->valuedouble * 1e4) / 1e4 + 0.0);
    cJSON *item;
    cJSON_ArrayForEach (item, json) round_numbers(item);
}

static void move_member(cJSON *from, const char *key, cJSON *to) {
    cJSON *member = cJSON_GetObjectItem(from, key);
    if (!member || !member->child) return;
    round_numbers(member);
    cJSON_AddItemToObject(to, key, cJSON_DetachItemViaPointer(from, member));
}

bool ow_frame_facts(OwEffect *effect, double seconds, OwFrameFacts *facts, GError **error) {
    *facts = (OwFrameFacts){.anchor = {0.5, 0.5}};
    g_autoptr(cJSON) nodes = ow_effect_facts(effect, seconds);
    if (!nodes) return ow_fail_effect(effect, error);
    cJSON *node = anchored_node(nodes);
    if (!node) return true;
    for (int i = 0; i < 2; i++)
        facts->anchor[i] = cJSON_GetArrayItem(cJSON_GetObjectItem(node, "anchor"), i)->valuedouble;
    facts->is_clipped = cJSON_IsTrue(cJSON_GetObjectItem(node, "clipped"));
    facts->extras = cJSON_CreateObject();
    move_member(node, "travel", facts->extras);
    move_member(node, "bones", facts->extras);
    return true;
}

cJSON *ow_tag_facts(OwEffect *effect, const OwSweep *sweep, int index, GError **error) {
    const OwSweepSequence *sequence = &sweep->sequences.items[index];
    // At its very end a loop has started again.
    g_autoptr(cJSON) nodes = ow_effect_facts(effect, (sequence->frames - 1e-5) / sequence->fps);
    if (!nodes) return ow_fail_effect(effect, error), NULL;
    cJSON *tag = cJSON_CreateObject(), *params = sweep->axes ? cJSON_AddObjectToObject(tag, "params") : NULL;
    for (int axis = 0; axis < sweep->axes; axis++) {
        const OwSweepValue *value = sequence->values[axis];
        cJSON_AddItemToObject(params, value->param,
                              value->is_number ? cJSON_CreateNumber(value->number) : cJSON_CreateString(value->text));
    }
    cJSON *node = anchored_node(nodes), *fact;
    cJSON_ArrayForEach (fact, node)
        if (cJSON_IsNumber(fact)) cJSON_AddNumberToObject(tag, fact->string, fact->valuedouble);
    move_member(node, "travel", tag);
    return tag;
}
