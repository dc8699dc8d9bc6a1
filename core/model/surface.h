// The colour of a point on a triangle, before light. Inline, as it runs for every pixel.
#pragma once

#include "model/model.h"

// A value over a triangle: at its first corner, and its changes towards the other two.
typedef struct {
    OwVec first, to_second, to_third;
} OwRamp;

static inline OwRamp ow_ramp(OwVec first, OwVec second, OwVec third) {
    return (OwRamp){first, second - first, third - first};
}

// `second` and `third` are the weights of those corners.
static inline OwVec ow_ramp_at(const OwRamp *ramp, float second, float third) {
    return ramp->first + ramp->to_second * second + ramp->to_third * third;
}

// Colours here are sRGB and straight, from 0 to 255.
typedef struct {
    const OwShape *shape;
    const OwGamma *gamma;
    bool is_tinted, has_glow;
    OwRamp uvs; // of both coats
    OwRamp tint;
} OwSurface;

static inline OwSurface ow_surface_start(const OwModel *model, const OwShape *shape) {
    const OwCoat *coats = shape->material.coats;
    OwVec factor = coats[OW_COAT_BASE].factor, glow = coats[OW_COAT_GLOW].factor;
    return (OwSurface){.shape = shape,
                       .gamma = model->gamma,
                       .is_tinted =
                           shape->colors || factor[0] != 1 || factor[1] != 1 || factor[2] != 1 || factor[3] != 1,
                       .has_glow = ow_vec_dot(glow, glow) > 0,
                       .tint.first = factor};
}

static inline OwVec ow_surface_uvs(const OwShape *shape, size_t vertex) {
    static const float NONE[2];
    const float *base = shape->uvs[OW_COAT_BASE] ? shape->uvs[OW_COAT_BASE] + 2 * vertex : NONE;
    const float *glow = shape->uvs[OW_COAT_GLOW] ? shape->uvs[OW_COAT_GLOW] + 2 * vertex : NONE;
    return (OwVec){base[0], base[1], glow[0], glow[1]};
}

static inline void ow_surface_aim(OwSurface *surface, const uint32_t corners[3]) {
    const OwShape *shape = surface->shape;
    surface->uvs = ow_ramp(ow_surface_uvs(shape, corners[0]), ow_surface_uvs(shape, corners[1]),
                           ow_surface_uvs(shape, corners[2]));
    if (!shape->colors) return;
    OwVec factor = shape->material.coats[OW_COAT_BASE].factor;
    surface->tint = ow_ramp(shape->colors[corners[0]] * factor, shape->colors[corners[1]] * factor,
                            shape->colors[corners[2]] * factor);
}

static inline int ow_texel_index(float coordinate, int size, OwEdgeMode edge) {
    float place = coordinate * (float)size;
    if (place >= 0 && place < (float)size) return (int)place;
    if (edge == OW_EDGE_CLAMP || !(fabsf(place) < 1e9f)) return place > 0 ? size - 1 : 0;
    int index = (int)floorf(place) % (2 * size);
    if (index < 0) index += 2 * size;
    return index < size ? index : edge == OW_EDGE_REPEAT ? index - size : 2 * size - 1 - index;
}

static inline const uint8_t *ow_coat_texel(const OwCoat *coat, float u, float v) {
    static const uint8_t WHITE[4] = {255, 255, 255, 255};
    const OwImage *image = coat->image;
    if (!image) return WHITE;
    size_t x = (size_t)ow_texel_index(u, image->width, coat->edges[0]),
           y = (size_t)ow_texel_index(v, image->height, coat->edges[1]);
    return (const uint8_t *)image->pixels + 4 * (y * (size_t)image->width + x);
}

static inline OwVec ow_tint_texel(const OwGamma *gamma, const uint8_t *texel, OwVec tint) {
    const float *decode = gamma->to_linear;
    OwVec linear =
        ow_vec_clamp((OwVec){decode[texel[0]], decode[texel[1]], decode[texel[2]], texel[3] / 255.0f} * tint, 0, 1);
    OwIntVec steps = __builtin_convertvector(linear * (float)(OW_LINEAR_STEPS - 1) + 0.5f, OwIntVec);
    const uint8_t *encode = gamma->from_linear;
    return (OwVec){encode[steps[0]], encode[steps[1]], encode[steps[2]], linear[3] * 255};
}

static inline OwVec ow_surface_base(const OwSurface *surface, float second, float third) {
    OwVec uvs = ow_ramp_at(&surface->uvs, second, third);
    const uint8_t *texel = ow_coat_texel(&surface->shape->material.coats[OW_COAT_BASE], uvs[0], uvs[1]);
    if (surface->is_tinted) return ow_tint_texel(surface->gamma, texel, ow_ramp_at(&surface->tint, second, third));
    return __builtin_convertvector((OwIntVec){texel[0], texel[1], texel[2], texel[3]}, OwVec);
}

static inline void ow_surface_prefetch(const OwSurface *surface, float second, float third) {
    OwVec uvs = ow_ramp_at(&surface->uvs, second, third);
    __builtin_prefetch(ow_coat_texel(&surface->shape->material.coats[OW_COAT_BASE], uvs[0], uvs[1]));
}

// Adds what the surface gives off by itself, in linear light.
static inline OwVec ow_surface_add_glow(const OwSurface *surface, float second, float third, OwVec color) {
    if (!surface->has_glow) return color;
    OwVec uvs = ow_ramp_at(&surface->uvs, second, third);
    const OwCoat *coat = &surface->shape->material.coats[OW_COAT_GLOW];
    const uint8_t *texel = ow_coat_texel(coat, uvs[2], uvs[3]);
    const float *decode = surface->gamma->to_linear;
    for (int i = 0; i < 3; i++) {
        float linear = decode[(int)(color[i] + 0.5f)] + decode[texel[i]] * coat->factor[i];
        color[i] = surface->gamma->from_linear[(int)(fminf(fmaxf(linear, 0), 1) * (OW_LINEAR_STEPS - 1) + 0.5f)];
    }
    return color;
}

// The least alpha at which a point of the material hides what is behind it.
static inline float ow_material_solid_alpha(const OwMaterial *material) {
    return material->cover == OW_COVER_OPAQUE ? 0 : material->cover == OW_COVER_MASK ? material->cutoff * 255 : 254.5f;
}
