/* vkfx
about = "The banded sky of an Amiga flight simulator, stippled above the horizon. With depth it fills only the background."
blend = "normal"
custom = true
ignores_color = true
images = ["depth?"]

[params]
horizon = { type = "float", default = 0.78, range = [-1000, 1000], about = "Where the horizon crosses the middle column, from 0 at the top to 1." }
roll = { type = "float", default = 0, range = [-3600, 3600], about = "Degrees by which the horizon is turned clockwise." }
use_camera = { type = "bool", default = true, about = "If the picture has a camera, the horizon follows that, and not `horizon` and `roll`." }
band_height = { type = "length", default = "4.5%", range = [0, 65536], about = "The height of one step of colour." }
altitude = { type = "float", default = 0, range = [-1e6, 1e6], about = "Metres above the ground. The bands sink by one for every 351.5625." }
cell = { type = "int", default = 1, range = [1, 4096], about = "The side of a square of the stipple, in pixels." }
horizon_color = { type = "srgb", default = "#87d7fc", about = "The lowest band." }
zenith_color = { type = "srgb", default = "#898bed", about = "The top of the sky." }
ground_color = { type = "srgb", default = "#000000", about = "All below the lowest band." }
gradient_bands = { type = "float", default = 12.8, range = [0, 1024], about = "Bands from the horizon's colour to the zenith's." }
stipple_bands = { type = "float", default = 5, range = [0, 1024], about = "Bands over which the stipple fades out." }

[data]
ray = "vec3[3]"         # from (x, y, 1) to a direction whose slope is in bands
first_row = "float"     # the palette's row at the horizon
last_row = "float"
inverse_cell = "float"
depth_step = "int"      # 0 if there is no depth, so that every pixel reads the 1 × 1 placeholder
far_depth = "float"
palette = "List"        # the ground, then each band: RGB for even cells, and for odd ones
*/
// The sky has few colours, so they come from a table and no pixel pays for the sRGB curve.

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D depth) {
    bool shows = is_background(p.far_depth, fetch_depth(depth, pixel.index * p.depth_step));

    vec3 ray = p.ray[0] * pixel.position.x + (p.ray[1] * pixel.position.y + p.ray[2]);
    float slope = ray.y * inversesqrt(dot(ray.xz, ray.xz) + 1e-30);
    int row = int(clamp(slope + p.first_row, 0.0, p.last_row));
    ivec2 cell = ivec2(pixel.position * p.inverse_cell);
    // The bound holds even for a camera so extreme that the slope is NaN.
    int at = int(min(uint(6 * row + 3 * ((cell.x ^ cell.y) & 1)), uint(p.palette.count - 3)));
    vec3 sky = vec3(list_at(p.palette, at), list_at(p.palette, at + 1), list_at(p.palette, at + 2));
    return float(shows) * vec4(sky, 1.0);
}
