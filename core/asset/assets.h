// Decoded files, and things worked out from them, kept for as long as someone holds them and their files stay the same.
#pragma once

#include "base/files.h"

// One holder of assets. Holders of one family share what they load, from any thread; each is used by one thread.
typedef struct OwAssets OwAssets;

// `relative` is any holder of the family to join, or NULL to start one.
OwAssets *ow_assets_new(OwAssets *relative);
void ow_assets_free(OwAssets *assets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwAssets, ow_assets_free)
// Every file that this holder's assets came from, or failed to come from.
const OwWatch *ow_assets_watch(const OwAssets *assets);

// Makes an asset, or returns NULL. It names the files that it reads to `watch`, and may get other assets.
typedef void *(*OwAssetMaker)(const void *request, OwAssets *assets, OwWatch *watch, GError **error);

// The asset called `key` ("image:art/sky.png"), made if need be. The key must tell apart everything in `request`.
// The asset is never changed afterwards, and lives at least as long as `assets`.
const void *ow_assets_get(OwAssets *assets, const char *key, OwAssetMaker make, const void *request,
                          GDestroyNotify destroy, GError **error);
