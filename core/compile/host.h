// A texture of the host's that stands in for a picture file, for as long as one scene lasts.
#pragma once

#include "asset/texture.h"
#include "graph/given.h"
#include "orbweave.h"

struct OwHostPicture {
    OwHostTexture said; // only its name may change
    OwTexture shape;    // with no pixels
    OwValue *revision;  // changes with the content; NULL when the scene does not read the texture
};
