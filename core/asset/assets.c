#include "asset/assets.h"

typedef struct {
    char *key;
    void *value;
    GDestroyNotify destroy;
    OwAssets *parts; // what its maker got, and the files that it read
    int holders;
} Entry;

typedef struct {
    GMutex lock;
    GHashTable *entries;
} Family;

struct OwAssets {
    Family *family;
    GHashTable *held;
    OwWatch *watch;
};

OwAssets *ow_assets_new(OwAssets *relative) {
    OwAssets *assets = g_new(OwAssets, 1);
    *assets = (OwAssets){relative ? g_atomic_rc_box_acquire(relative->family) : g_atomic_rc_box_new0(Family),
                         g_hash_table_new(g_str_hash, g_str_equal), ow_watch_new()};
    if (!relative) {
        g_mutex_init(&assets->family->lock);
        assets->family->entries = g_hash_table_new(g_str_hash, g_str_equal);
    }
    return assets;
}

static void clear_family(void *data) {
    Family *family = data;
    g_hash_table_unref(family->entries);
    g_mutex_clear(&family->lock);
}

static void release(void *key, void *value, void *data) {
    Entry *entry = value;
    Family *family = data;
    g_mutex_lock(&family->lock);
    bool unused = --entry->holders == 0;
    if (unused && g_hash_table_lookup(family->entries, key) == entry) g_hash_table_remove(family->entries, key);
    g_mutex_unlock(&family->lock);
    if (!unused) return;
    entry->destroy(entry->value);
    ow_assets_free(entry->parts);
    g_free(entry->key);
    g_free(entry);
}

void ow_assets_free(OwAssets *assets) {
    if (!assets) return;
    g_hash_table_foreach(assets->held, release, assets->family);
    g_hash_table_unref(assets->held);
    ow_watch_free(assets->watch);
    g_atomic_rc_box_release_full(assets->family, clear_family);
    g_free(assets);
}

const OwWatch *ow_assets_watch(const OwAssets *assets) {
    return assets->watch;
}

static Entry *borrow(Family *family, const char *key) {
    g_mutex_lock(&family->lock);
    Entry *entry = g_hash_table_lookup(family->entries, key);
    if (entry && ow_watch_changed(entry->parts->watch)) entry = NULL;
    if (entry) entry->holders++;
    g_mutex_unlock(&family->lock);
    return entry;
}

static Entry *publish(Family *family, Entry made) {
    Entry *entry = g_memdup2(&made, sizeof made);
    g_mutex_lock(&family->lock);
    g_hash_table_replace(family->entries, entry->key, entry);
    g_mutex_unlock(&family->lock);
    return entry;
}

const void *ow_assets_get(OwAssets *assets, const char *key, OwAssetMaker make, const void *request,
                          GDestroyNotify destroy, GError **error) {
    Entry *entry = g_hash_table_lookup(assets->held, key);
    if (entry) return entry->value;
    entry = borrow(assets->family, key);
    if (!entry) {
        OwAssets *parts = ow_assets_new(assets);
        void *value = make(request, parts, parts->watch, error);
        if (!value) {
            ow_watch_merge(assets->watch, parts->watch);
            ow_assets_free(parts);
            return NULL;
        }
        entry = publish(assets->family, (Entry){g_strdup(key), value, destroy, parts, 1});
    }
    ow_watch_merge(assets->watch, entry->parts->watch);
    g_hash_table_insert(assets->held, entry->key, entry);
    return entry->value;
}
