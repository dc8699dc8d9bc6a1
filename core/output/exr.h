#pragma once

#include "output/encoding.h"

// A whole OpenEXR file: scan lines of 32-bit floats, in linear light and premultiplied, as that format expects.
void ow_exr_encode(const OwImage *image, const OwEncoding *encoding, GString *out);
