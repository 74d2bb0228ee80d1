/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Highlights drift away and fade, in a buffer that lasts from frame to frame.",
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "threshold", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1 },
        { "NAME": "seconds", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.05, "MAX": 5 },
        { "NAME": "drift", "TYPE": "point2D", "DEFAULT": [0.02, 0.1], "MIN": [-1, -1], "MAX": [1, 1] }
    ],
    "PASSES": [{ "TARGET": "trail", "PERSISTENT": true, "FLOAT": true }, {}]
}*/
// ISF. vkfx view -i photo.jpg -e streaks.fs

void main() {
    vec4 now = IMG_THIS_PIXEL(inputImage);
    if (PASSINDEX == 0) {
        vec3 before = IMG_NORM_PIXEL(trail, isf_FragNormCoord - drift * TIMEDELTA).rgb;
        vec3 bright = now.rgb * smoothstep(threshold, threshold + 0.3, dot(now.rgb, vec3(1.0 / 3.0)));
        gl_FragColor = vec4(max(before * exp(-TIMEDELTA / seconds), bright), 1.0);
    } else {
        gl_FragColor = vec4(1.0 - (1.0 - now.rgb) * (1.0 - 0.7 * IMG_THIS_PIXEL(trail).rgb), now.a);
    }
}
