/* vkfx
about = "Shows the scene as effects see it, so that a wrong matrix or sign is plain. Purple stripes mean that the picture lacks the data. Needs depth and a camera."
blend = "normal"
custom = true
cache = "vkfx::History"
images = ["depth", "normals?", "motion?", "camera_motion?", "reactive?", "previous"]

[params]
show = { type = "choice", choices = ["depth", "position", "normals", "depth-normals", "motion", "motion-error", "reprojection", "reactive"], default = "depth", about = "What to draw. The page on scene data says how each should look." }
distance = { type = "float", default = 10, range = [1e-6, 1e9], about = "The distance from the camera that `depth` draws as middle grey." }
cell = { type = "float", default = 1, range = [1e-6, 1e9], about = "The world units after which the colours of `position` repeat." }
pixels = { type = "float", default = 8, range = [0.001, 65536], about = "The motion that gets the strongest colour." }

[data]
camera = "Camera"
jitter = "vec2"
previous_jitter = "vec2"
has_normals = "bool"
has_motion = "bool"
has_both_motions = "bool"  # vectors, and a previous camera to check them against
has_reactive = "bool"
*/
// Colours are sRGB values until the end, so that they can be read off the screen.

#include "debug_compress.glsl"

const vec3 DEBUG_BACKGROUND = vec3(0.05, 0.1, 0.3);

vec3 debug_missing(ivec2 index) { return vec3(0.6, 0.1, 0.6) * ((index.x + index.y) % 16 < 8 ? 1.0 : 0.4); }

// The point of the pixel at this depth, relative to the camera and along the world's axes.
vec3 debug_point(Params p, vec2 size, ivec2 index, float depth) {
    vec4 view = p.camera.screen_to_view * vec4((vec2(index) + 0.5 + p.jitter) / size, depth, 1.0);
    return mat3(p.camera.view_to_world) * (view.xyz / view.w);
}

// The step along the surface to the next pixel. Of the two sides the nearer counts, since the other may lie
// across a silhouette.
vec3 debug_tangent(Params p, Pixel pixel, sampler2D depth, vec3 here, ivec2 axis) {
    vec3 shortest = vec3(0.0);
    for (int side = -1; side <= 1; side += 2) {
        ivec2 beside = pixel.index + side * axis;
        if (!is_inside(beside, ivec2(pixel.size))) continue;
        float z = fetch_depth(depth, beside);
        if (is_background(p.camera, z)) continue;
        vec3 tangent = debug_point(p, pixel.size, beside, z) - here;
        if (shortest == vec3(0.0) || length(tangent) < length(shortest)) shortest = tangent;
    }
    return shortest;
}

vec3 debug_surface(Params p, Pixel pixel, sampler2D depth, float z) {
    vec3 here = debug_point(p, pixel.size, pixel.index, z);
    if (p.show == SHOW_DEPTH) return vec3(p.distance / (p.distance + length(here)));
    // Whole multiples of the cell are middle grey, so that a floor at 0 does not flicker between two cells.
    if (p.show == SHOW_POSITION) return fract((here + p.camera.view_to_world[3].xyz) / p.cell + 0.5);

    vec3 normal = cross(debug_tangent(p, pixel, depth, here, ivec2(1, 0)), debug_tangent(p, pixel, depth, here, ivec2(0, 1)));
    vec3 to_eye = debug_point(p, pixel.size, pixel.index, 1.0 - p.camera.far_depth) - here;
    return 0.5 + (dot(normal, to_eye) < 0.0 ? -0.5 : 0.5) * normal / max(length(normal), 1e-30);
}

vec3 debug_reprojection(Params p, vec3 light, Pixel pixel, vec2 motion, sampler2D previous) {
    vec2 before = pixel.position + p.jitter + motion - p.previous_jitter;
    if (before != clamp(before, vec2(0.0), pixel.size)) return DEBUG_BACKGROUND;
    vec4 past = sample_clamped(previous, before, pixel.size);
    return past.a > 0.5 ? 4.0 * abs(debug_compress(light) - past.rgb) : debug_missing(pixel.index);
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D depth, sampler2D normals, sampler2D motion,
            sampler2D camera_motion, sampler2D reactive, sampler2D previous) {
    float z = fetch_depth(depth, pixel.index);
    bool is_sky = is_background(p.camera, z);
    vec3 shown = debug_missing(pixel.index);
    if (p.show == SHOW_DEPTH || p.show == SHOW_POSITION || p.show == SHOW_DEPTH_NORMALS) {
        shown = is_sky ? DEBUG_BACKGROUND : debug_surface(p, pixel, depth, z);
    } else if (p.show == SHOW_NORMALS && p.has_normals) {
        shown = is_sky ? DEBUG_BACKGROUND : 0.5 + 0.5 * fetch(normals, pixel.index).xyz;
    } else if (p.show == SHOW_MOTION && p.has_motion) {
        shown = vec3(0.5 + 0.5 * fetch(motion, pixel.index).xy / p.pixels, 0.5);
    } else if (p.show == SHOW_MOTION_ERROR && p.has_both_motions) {
        float error = distance(fetch(motion, pixel.index).xy, fetch(camera_motion, pixel.index).xy) / p.pixels;
        shown = vec3(2.0 * error, 2.0 * error - 1.0, 0.0);
    } else if (p.show == SHOW_REPROJECTION && p.has_motion) {
        shown = debug_reprojection(p, color.rgb, pixel, fetch(motion, pixel.index).xy, previous);
    } else if (p.show == SHOW_REACTIVE && p.has_reactive) {
        shown = fetch(reactive, pixel.index).xxx;
    }
    return working_color(clamp(finite(vec4(shown, 1.0)), 0.0, 1.0));
}
