// The lit colour, normal or depth of a point on a triangle. Inline, as it runs for every pixel.
#pragma once

#include "model/raster.h"
#include "model/render.h"
#include "model/surface.h"

// All that is the same over one triangle.
typedef struct {
    OwSurface surface;
    OwRamp normal;    // in the model's space, on the side that is seen
    float flat_level; // the light on all of a flat triangle; else negative
    float depth, depth_to_second, depth_to_third;
} OwFacet;

static inline float ow_light_level(const OwLook *look, OwVec normal) {
    if (look->bands == 1) return 1;
    float facing = ow_vec_clamp(ow_vec_all(ow_vec_dot(normal, look->light) / ow_vec_length(normal)), 0, 1)[0];
    if (look->bands)
        facing = (float)MIN((int)(facing * (float)look->bands), look->bands - 1) / (float)(look->bands - 1);
    return look->ambient + (1 - look->ambient) * facing;
}

// `positions`, `normals` and `points` are the part's own; `normals` may be NULL.
static inline void ow_facet_aim(OwFacet *facet, const OwLook *look, const uint32_t corners[3], const OwVec *positions,
                                const OwVec *normals, const OwScreenPoint *points, bool is_back) {
    uint32_t a = corners[0], b = corners[1], c = corners[2];
    ow_surface_aim(&facet->surface, corners);
    facet->depth = points[a].depth;
    facet->depth_to_second = points[b].depth - points[a].depth;
    facet->depth_to_third = points[c].depth - points[a].depth;
    if (normals && ow_vec_dot(normals[a], normals[a]) > 0) {
        float side = is_back ? -1 : 1;
        facet->normal = ow_ramp(normals[a] * side, normals[b] * side, normals[c] * side);
        facet->flat_level = -1;
        return;
    }
    OwVec flat =
        ow_vec_cross((positions[b] - positions[a]) * look->scale[0], (positions[c] - positions[a]) * look->scale[0]);
    facet->normal = (OwRamp){.first = ow_vec_dot(flat, look->toward) < 0 ? -flat : flat};
    facet->flat_level = ow_light_level(look, facet->normal.first);
}

static inline float ow_facet_depth(const OwFacet *facet, float second, float third) {
    return facet->depth + facet->depth_to_second * second + facet->depth_to_third * third;
}

// Straight RGBA from 0 to 255, with the surface's own alpha.
static inline OwVec ow_facet_shade(const OwFacet *facet, const OwLook *look, float second, float third) {
    OwVec base = ow_surface_base(&facet->surface, second, third), color;
    OwVec normal = ow_ramp_at(&facet->normal, second, third);

    if (look->channel == OW_CHANNEL_COLOR) {
        if (facet->surface.shape->material.is_unlit) return base;
        float level = facet->flat_level >= 0 ? facet->flat_level : ow_light_level(look, normal);
        color = ow_surface_add_glow(&facet->surface, second, third, base * level);
    } else if (look->channel == OW_CHANNEL_NORMAL) {
        OwVec seen = {ow_vec_dot(normal, look->right), ow_vec_dot(normal, look->up), ow_vec_dot(normal, look->toward),
                      0};
        // A little over the half, so that rounding errors do not split a flat face between 127 and 128.
        color = ow_vec_clamp(seen * (127.5f / ow_vec_length(normal)) + 127.51f, 0, 255);
    } else {
        color =
            ow_vec_clamp(ow_vec_all((ow_facet_depth(facet, second, third) / look->depth_range + 0.5f) * 255), 0, 255);
    }
    return ow_vec_select((OwIntVec){-1, -1, -1, 0}, color, base);
}
