// Brings any light into 0 to 1, so that a difference shows as clearly in shadows as in highlights.
vec3 debug_compress(vec3 light) {
    light = max(light, 0.0);
    return light / (1.0 + light);
}
