// Every blend mode at every opacity is a weighted sum of the same five terms. `blend_weights`, in
// `effect/apply.rs`, computes the weights.
vec4 blended(vec4 under, vec4 layer, vec3 weights[2]) {
    float of_under = weights[0].x + weights[0].y * layer.a, of_layer = weights[1].x + weights[1].y * under.a;
    // Screen subtracts the product, and caps its factors at white so that more light never gives less.
    vec4 product = min(under, weights[1].z) * min(layer, weights[1].z);
    return of_under * under + of_layer * layer + weights[0].z * product;
}

vec4 with_alpha_capped(vec4 color) { return vec4(color.rgb, min(color.a, 1.0)); }
