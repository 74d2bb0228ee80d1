// Colour conversions.

vec3 srgb_to_linear(vec3 srgb) {
    vec3 curve = pow(abs(srgb) * (1.0 / 1.055) + 0.055 / 1.055, vec3(2.4));
    return mix(curve, srgb * (1.0 / 12.92), lessThanEqual(srgb, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 light) {
    vec3 curve = 1.055 * pow(abs(light), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, light * 12.92, lessThanEqual(light, vec3(0.0031308)));
}

vec4 premultiplied(vec4 straight) { return vec4(straight.rgb * straight.a, straight.a); }

vec4 unpremultiplied(vec4 color) {
    return mix(vec4(0.0), vec4(color.rgb / color.a, color.a), bvec4(color.a > 1e-30));
}

// Converts an sRGB colour with straight alpha to a premultiplied colour in the working space.
vec4 working_color(vec4 srgb) {
    return premultiplied(linear_space() ? vec4(srgb_to_linear(srgb.rgb), srgb.a) : srgb);
}

float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }

float brightest(vec3 rgb) { return max(rgb.r, max(rgb.g, rgb.b)); }

// Makes a layer of additive light. It gets an alpha so that a halo stays visible on a transparent canvas.
vec4 added_light(vec3 rgb) { return vec4(rgb, clamp(brightest(rgb), 0.0, 1.0)); }
