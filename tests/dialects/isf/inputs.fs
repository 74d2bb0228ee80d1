/*{
    "ISFVSN": "2",
    "DESCRIPTION": "One input of each type, and each way to read a picture.",
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "other", "TYPE": "image" },
        { "NAME": "level", "TYPE": "float", "DEFAULT": 0.25, "MIN": 0, "MAX": 1 },
        { "NAME": "tint", "TYPE": "color", "DEFAULT": [0.9, 0.5, 0.1, 0.5] },
        { "NAME": "point", "TYPE": "point2D", "DEFAULT": [0.1, 0.3] },
        { "NAME": "swapped", "TYPE": "bool", "DEFAULT": true },
        { "NAME": "rows", "TYPE": "long", "VALUES": [4, 9], "LABELS": ["few", "many"], "DEFAULT": 9 }
    ]
}*/

void main() {
    vec4 own = IMG_THIS_PIXEL(inputImage);
    vec4 moved = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + point);
    vec4 second = IMG_PIXEL(other, 0.5 * gl_FragCoord.xy);
    vec3 color = mix(0.5 * (moved.rgb + second.rgb), tint.rgb * tint.a, level * fract(TIME));
    if (swapped && gl_FragCoord.y < float(rows)) color = color.gbr;
    gl_FragColor = vec4(color * IMG_SIZE(other).y / RENDERSIZE.y, 0.4 + 0.6 * own.a);
}
