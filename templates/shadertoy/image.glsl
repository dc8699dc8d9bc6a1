// {{name}}, exported by Orbweave. Paste it into Shadertoy's Image tab.

{{params}}
{{code}}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    // The picture keeps its shape. The site ignores alpha, so it is shown over black.
    vec2 ow_size = vec2({{width}}.0, {{height}}.0);
    ow_size *= min(iResolution.x / ow_size.x, iResolution.y / ow_size.y);
    vec2 ow_place = (fragCoord - 0.5 * iResolution.xy) / ow_size;
    vec4 ow_color = ow_effect(0.5 + ow_place * vec2(1.0, -1.0), iTime);
    fragColor = vec4(ow_color.rgb * ow_color.a * step(max(abs(ow_place.x), abs(ow_place.y)), 0.5), 1.0);
}
