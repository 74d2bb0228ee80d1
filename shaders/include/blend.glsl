// Every blend mode at every opacity is a weighted sum of the same six terms, which `Blend::weights` lists.
vec4 blended(vec4 under, vec4 layer, vec3 weights[2]) {
    vec4 of_under = weights[0].x + weights[0].y * layer.a + weights[0].z * layer;
    float of_layer = weights[1].x + weights[1].y * under.a;
    vec4 sum = of_under * under + of_layer * layer;
    // Only screen has the last term. It stops growing at white, so that more light never gives less.
    [[dont_flatten]] if (weights[1].z != 0.0) sum += weights[1].z * min(under, 1.0) * min(layer, 1.0);
    return sum;
}

vec4 with_alpha_capped(vec4 color) { return vec4(color.rgb, min(color.a, 1.0)); }
