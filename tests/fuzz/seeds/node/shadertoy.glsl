precision highp float;
uniform float iTime;
#define V vec2
#define T(c, p) textureLod(c, p, 0.)
#define MAKE(n) float n(float sample) { return dFdy(sample); }
MAKE(slope)
vec4 at(sampler2D s, V p) { return texture(s, p); }
void mainImage(out vec4 O, V U) {
    V a, b = U / iResolution.xy;
    for (float i; i++ < 4.;) O += at(iChannel0, b) + T(iChannel1, a) + texelFetch(iChannel0, ivec2(U), 0);
    if (iChannelResolution[0].x < iTime) discard;
}
