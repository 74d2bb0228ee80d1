// Turns the rays into the effect's layer. `gain` holds their colour and the minimum alpha, which is 1 when
// the rays replace the picture.
vec4 rays_layer(vec3 rays, vec4 gain) {
    vec4 layer = added_light(rays * gain.rgb);
    return vec4(layer.rgb, max(layer.a, gain.a));
}
