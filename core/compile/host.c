#include "compile/lowering.h"

// Filtering weights colour by alpha, so straight alpha is first drawn into a premultiplied raster of the same size.
static OwPicture *add_weighted(OwLowering *lowering, OwPicture sampled) {
    OwPictures *pictures = &lowering->scene->pictures;
    OwPicture texels = sampled;
    texels.wrap = OW_WRAP_CLAMP;
    texels.filter = OW_FILTER_NEAREST;
    texels.alpha_is_data = true;
    OwPicture raster = ow_picture_over(pictures, OW_PICTURE_RASTER, ow_picture_add(pictures, &texels), sampled.node);
    raster.texture = sampled.texture;
    raster.resolution = ow_value_vec2(lowering->values, sampled.texture->width, sampled.texture->height);
    raster.is_buffer = true;
    raster.wrap = sampled.wrap;
    raster.filter = MIN(sampled.filter, OW_FILTER_LINEAR);
    return ow_picture_add(pictures, &raster);
}

OwPicture *ow_lower_host_picture(OwLowering *lowering, OwHostPicture *host, OwPicture draft) {
    const OwHostTexture *said = &host->said;
    if (!host->revision) {
        host->shape = (OwTexture){.width = said->width, .height = said->height, .layers = 1};
        host->revision =
            ow_value_variable(lowering->values, "revision", 1, said->is_still ? OW_RATE_PARAM : OW_RATE_ANIMATED);
    }
    draft.kind = OW_PICTURE_TEXTURE;
    draft.host = host;
    draft.texture = &host->shape;
    draft.is_opaque = said->alpha == OW_ALPHA_IGNORED;
    if (!said->has_mips) draft.filter = MIN(draft.filter, OW_FILTER_LINEAR);
    return said->alpha == OW_ALPHA_STRAIGHT && !draft.alpha_is_data
               ? add_weighted(lowering, draft)
               : ow_picture_add(&lowering->scene->pictures, &draft);
}
