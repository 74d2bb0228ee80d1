/* vkfx
about = "A shell that grows through a 3D scene and tints the surfaces it crosses. Needs depth and a camera."
blend = "normal"
custom = true
ignores_color = true
images = ["depth"]

[params]
origin = { type = "vec3", default = [0, 0, 0], range = [-1e9, 1e9], about = "Where the pulse starts, in the world." }
radius = { type = "float", range = [0, 1e9], about = "How far the front has come. By default it grows from 0 at `speed`." }
width = { type = "float", default = 2, range = [0, 1e9], about = "The thickness of the shell." }
fade = { type = "float", range = [0, 1e9], about = "The distance behind the front at which the tint reaches 0. By default the width." }
color = { type = "color", default = [0, 0.9, 1.05], about = "The tint. Values above 1 glow more under bloom." }
shape = { type = "choice", choices = ["sphere", "cylinder"], default = "sphere", about = "A cylinder stands along the world's up axis." }
speed = { type = "float", default = 2, range = [0, 1e9], about = "World units a second by which the radius grows." }
max_distance = { type = "float", default = 20, range = [0, 1e9], about = "The radius past which a growing pulse ends." }
repeat = { type = "bool", default = false, about = "Starts a growing pulse again when it ends." }
pulses = { type = "list", range = [-1e9, 1e9], about = "Up to 64 pulses at once, as x,y,z,radius for each, in place of `origin` and `radius`." }
antialias = { type = "bool", default = true, about = "Smooths the edges of the shell." }

[data]
to_nearness = "vec2"     # scales and offsets depth, so that the background is 0 or less
unproject = "mat4"       # from (x, y, nearness, 1) to camera-relative world space
shells = "List"          # the camera-relative origin and the radius of each pulse
first_shell = "vec4"
several = "Rare"
bounds = "vec2"          # every shell lies between these distances from the first one's origin
tail = "float"           # the distance behind the front at which the tint ends
inverse_fade = "float"
max_footprint = "float"  # the most that a pixel is taken to span, times its w; 0 for hard edges
*/

// Returns the camera-relative position of the pixel's surface in xyz, and 1/w in w. Both are 0 on the
// background.
vec4 scanner_surface(Params p, sampler2D depth, ivec2 index) {
    float nearness = fetch_depth(depth, index) * p.to_nearness.x + p.to_nearness.y;
    vec4 point = p.unproject * vec4(vec2(index) + 0.5, nearness, 1.0);
    return vec4(point.xyz, 1.0) * (nearness > 0.0 ? 1.0 / point.w : 0.0);
}

// How much the distance from `origin` changes across a pixel. On each axis the gentler side
// counts, since the other may lie across a silhouette.
float scanner_footprint(Params p, sampler2D depth, ivec2 index, vec3 origin, float here, float most) {
    vec2 slope = vec2(most);
    [[dont_unroll]] for (int side = 0; side < kept_a_loop(4); side++) {
        ivec2 axis = ivec2(side & 1, ~side & 1);
        ivec2 beside = clamp(index + (side < 2 ? axis : -axis), ivec2(0), output_size() - 1);
        vec4 surface = scanner_surface(p, depth, beside);
        float change = abs(distance(surface.xyz, origin) - here);
        if (beside != index && surface.w != 0.0) slope = mix(slope, min(slope, change), bvec2(axis));
    }
    return clamp(length(slope), 1e-20, most);
}

// The mean tint over an interval of length `stretch`, whose middle lies `behind` the pulse's front.
float scanner_mean_tint(Params p, float behind, float stretch) {
    vec2 lit = clamp((vec2(0.0, p.tail) - behind) / stretch, -0.5, 0.5);
    float middle = behind + 0.5 * (lit.x + lit.y) * stretch;
    return (lit.y - lit.x) * clamp(1.0 - middle * p.inverse_fade, 0.0, 1.0);
}

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D depth) {
    vec4 surface = scanner_surface(p, depth, pixel.index);
    float most = p.max_footprint * abs(surface.w);
    float from_centre = distance(surface.xyz, p.first_shell.xyz);
    bool near_a_shell = from_centre + most > p.bounds.x && from_centre - most < p.bounds.y;
    [[dont_flatten]] if (surface.w == 0.0 || !near_a_shell) return vec4(0.0);

    float total = 0.0;
    [[dont_unroll]] for (int i = 0; i < (p.several ? p.shells.count : 4); i += 4) {
        vec4 shell = p.first_shell;
        if (p.several) shell = vec4(list_at(p.shells, i), list_at(p.shells, i + 1), list_at(p.shells, i + 2), list_at(p.shells, i + 3));
        float here = distance(surface.xyz, shell.xyz), behind = shell.w - here;
        float tint = behind > 0.0 && behind < p.tail ? 1.0 - behind * p.inverse_fade : 0.0;
        // Only the few pixels that may touch an edge of the shell look at their neighbours.
        [[dont_flatten]] if (min(abs(behind), abs(behind - p.tail)) < 0.5 * most) {
            tint = scanner_mean_tint(p, behind, scanner_footprint(p, depth, pixel.index, shell.xyz, here, most));
        }
        total += tint * (1.0 - p.color.a * total);
    }
    return total * p.color;
}
