/* vkfx
about = "Shafts of light, streaming from the bright parts of the picture away from a light."
blend = "add"
custom = true
ignores_color = true
images = ["grid"]

[params]
light = { type = "vec2", range = [-1000, 1000], about = "Where the light is, from 0,0 at the top left to 1,1; it may lie outside. By default the picture's sun, or else 0.5,0.25." }
light_position = { type = "vec3", range = [-1e12, 1e12], about = "The light as a place in the world, seen through the camera." }
light_direction = { type = "vec3", range = [-1e12, 1e12], about = "The light as a direction in the world, towards it, seen through the camera." }
samples = { type = "int", default = 100, range = [1, 2048], about = "Samples along each ray. With `method=fast` they shape the rays and cost nothing." }
density = { type = "float", default = 0.99, range = [0, 4], about = "How far towards the light a ray reaches; 1 is all the way." }
decay = { type = "float", default = 0.96, range = [0, 1.2], about = "The weight of each sample over that of the one before. Above 1, the far end of a ray counts most." }
weight = { type = "float", default = 0.2, range = [0, 100], about = "The weight of the first sample." }
exposure = { type = "float", default = 0.25, range = [0, 100], about = "The brightness of the rays." }
threshold = { type = "float", default = 0.5, range = [0, 65504], about = "Only what is brighter than this casts rays." }
color = { type = "color", default = "#ffffff", about = "Multiplies the rays." }
occlusion = { type = "choice", choices = ["auto", "depth", "none"], default = "auto", about = "With `depth`, only the background casts rays, so geometry casts shadows. `auto` does so if the picture has depth and a camera." }
method = { type = "choice", choices = ["fast", "march"], default = "fast", about = "`march` sums the samples. `fast` is the limit of that sum, and shows no steps." }

[data]
origin = "vec2"     # the light
to_rings = "vec4"   # for each edge, 1 over its signed distance from the light
lines = "vec4"
cells = "int"
to_node = "vec2"    # the scale and offset from the square root of a ring to a node index
gain = "vec4"

[pipelines]
passes = ["rays_gather", "rays_sweep", "rays_emit", "rays_lengthen"]
layer = ["light_rays", "rays_march"]
*/
// The last step of `fast`: looks each pixel up in the swept grid.

#include "rays_grid.glsl"
#include "rays_layer.glsl"

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D grid) {
    // The ray through the pixel leaves by the edge that it has come furthest towards.
    vec2 offset = pixel.uv - p.origin;
    vec4 rings = offset.xxyy * p.to_rings;
    vec2 by_axis = max(rings.xz, rings.yw);
    float ring = max(max(by_axis.x, by_axis.y), 1e-12);
    bool sideways = by_axis.x > by_axis.y;

    // Computing both spans keeps them independent of the pixel, so a thread's pixels can share them.
    vec2 span = mix(edge_span(p.origin.x), edge_span(p.origin.y), bvec2(sideways));
    vec2 edge_lines = sideways ? p.lines.xy : p.lines.zw;
    vec2 exit = sideways ? offset : offset.yx;
    float edge = (sideways ? 0.0 : 2.0) + float(exit.x > 0.0);
    float lines = exit.x > 0.0 ? edge_lines.y : edge_lines.x;

    float along = line_at_offset(exit.y / ring, span);
    float node = sqrt(ring) * p.to_node.x + p.to_node.y;
    vec2 position = grid_position(edge, lines, along, float(p.cells), node);
    return rays_layer(sample_inside(grid, position).rgb, p.gain);
}
