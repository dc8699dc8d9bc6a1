// {{name}}, exported by Orbweave.
Shader "Orbweave/{{name}}"
{
    Properties
    {
{{properties}}        ow_time_scale ("Time scale", Float) = 1
        ow_time_offset ("Time offset", Float) = 0
        [HideInInspector] _MainTex ("Unused, but sprites and UI set it", 2D) = "white" {}
    }
    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        Cull Off
        ZWrite Off
        Pass
        {
CGPROGRAM
#pragma target 3.5
#pragma vertex ow_vertex
#pragma fragment ow_fragment
#include "UnityCG.cginc"

uniform float ow_time_scale;
uniform float ow_time_offset;
{{code}}

struct ow_varyings {
    float4 position : SV_POSITION;
    float2 uv : TEXCOORD0;
};

ow_varyings ow_vertex(float4 position : POSITION, float2 uv : TEXCOORD0) {
    ow_varyings result;
    result.position = UnityObjectToClipPos(position);
    result.uv = float2(uv.x, 1.0 - uv.y);
    return result;
}

float4 ow_fragment(ow_varyings at) : SV_Target {
    float4 color = ow_effect(at.uv, _Time.y * ow_time_scale + ow_time_offset);
#ifndef UNITY_COLORSPACE_GAMMA
    color.rgb = GammaToLinearSpace(color.rgb);
#endif
    return float4(color.rgb * color.a, color.a);
}
ENDCG
        }
    }
}
