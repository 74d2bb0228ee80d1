// Every blend mode at every opacity is a weighted sum of the same five terms.
vec4 blended(vec4 under, vec4 layer, vec3 weights[2]) {
    vec4 of_under = weights[0].x + weights[0].y * layer.a + weights[0].z * layer;
    float of_layer = weights[1].x + weights[1].y * under.a;
    return of_under * under + of_layer * layer;
}

vec4 with_alpha_capped(vec4 color) { return vec4(color.rgb, min(color.a, 1.0)); }
