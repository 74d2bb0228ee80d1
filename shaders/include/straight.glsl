// For effects that curve a colour, which must be taken apart from its alpha first.

// The share of a pixel that its colour covers. Light with no alpha is taken as it is.
float coverage_of(vec4 color) { return color.a > 1e-30 ? color.a : 1.0; }

vec3 working_to_light(vec3 rgb) {
    [[dont_flatten]] if (!linear_space()) rgb = srgb_to_linear(rgb);
    return rgb;
}

vec3 light_to_working(vec3 rgb) {
    [[dont_flatten]] if (!linear_space()) rgb = linear_to_srgb(rgb);
    return rgb;
}

// A colour as premultiplied light, and back. In linear space these cost nothing.
vec3 light_of(vec4 color) {
    return linear_space() ? color.rgb : srgb_to_linear(color.rgb / coverage_of(color)) * coverage_of(color);
}

vec4 with_light(vec4 color, vec3 light) {
    return vec4(linear_space() ? light : linear_to_srgb(light / coverage_of(color)) * coverage_of(color), color.a);
}

// From black to white. What lies beyond is clipped.
vec3 working_to_srgb(vec3 rgb) {
    rgb = clamp(rgb, 0.0, 1.0);
    [[dont_flatten]] if (linear_space()) rgb = linear_to_srgb(rgb);
    return rgb;
}

vec3 srgb_to_working(vec3 rgb) {
    [[dont_flatten]] if (linear_space()) rgb = srgb_to_linear(rgb);
    return rgb;
}
