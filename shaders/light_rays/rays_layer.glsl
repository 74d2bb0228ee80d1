// Rays as a layer. `gain` holds their colour and the least alpha, which is 1 for rays alone.
vec4 rays_layer(vec3 rays, vec4 gain) {
    vec4 layer = added_light(rays * gain.rgb);
    return vec4(layer.rgb, max(layer.a, gain.a));
}
