// Three neon rings, many times brighter than white, with no glow of their own. Lengths are pixels.

const NIGHT = vec3(0.002, 0.002, 0.006);
const RADIUS = 80.0;
const HALF_WIDTH = 2.5;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

fn ring(pixel: vec2f, centre: vec2f) -> f32 {
    return saturate(HALF_WIDTH - abs(distance(pixel, centre) - RADIUS));
}

@fragment
fn neon(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let rose = ring(pixel.xy, vec2(200, 155)) * vec3(12, 0.2, 1.5);
    let amber = ring(pixel.xy, vec2(320, 205)) * vec3(12, 4, 0.1);
    let azure = ring(pixel.xy, vec2(440, 155)) * vec3(0.1, 3, 12);
    return vec4(NIGHT + rose + amber + azure, 1);
}
