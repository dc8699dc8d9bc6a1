// Draws a posed model into memory: depths first, then one shading of each pixel that is seen, then translucent faces.
#pragma once

#include "model/pose.h"
#include "model/raster.h"

typedef enum { OW_CHANNEL_COLOR, OW_CHANNEL_NORMAL, OW_CHANNEL_DEPTH } OwModelChannel;
typedef enum { OW_MESH_DRAWN, OW_MESH_HIDES, OW_MESH_ABSENT } OwMeshRole;

// An orthographic camera and a light. Vectors are in the model's space, and directions are of unit length.
typedef struct {
    OwVec right, up, toward; // the viewer
    OwVec pivot;
    float anchor[2]; // where the pivot lands, in pixels from the top left corner
    float scale[2];  // pixels for one unit
    OwVec light;
    int bands;
    float ambient, depth_range;
    OwModelChannel channel;
} OwLook;

typedef struct OwRenderer OwRenderer;

// `roles` has one for each mesh. Both must outlive the renderer.
OwRenderer *ow_renderer_new(const OwModel *model, const OwMeshRole *roles);
void ow_renderer_free(OwRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwRenderer, ow_renderer_free)

// Skins the model. Any number of views may follow.
void ow_renderer_pose(OwRenderer *renderer, const OwPose *pose);
// Onto transparent, premultiplied RGBA8. Returns a box round all that it drew, all zeros if that is nothing.
OwPixelBox ow_renderer_draw(OwRenderer *renderer, const OwLook *look, uint8_t *pixels, int width, int height);
