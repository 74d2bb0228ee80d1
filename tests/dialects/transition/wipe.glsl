// Comes in from the bottom left, and pushes the first picture beyond its edge.
uniform float softness; // = 0.3
uniform vec2 direction; // = vec2(1.0, 0.5)

vec4 transition(vec2 uv) {
    float along = dot(uv * vec2(ratio, 1.0), direction) / 2.0;
    float shown = 1.0 - smoothstep(progress - softness, progress + softness, along);
    return mix(getFromColor(uv - vec2(0.0, 0.5 * progress)), getToColor(uv), shown);
}
