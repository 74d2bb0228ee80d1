/* vkfx
about = "A broken ring over still water at sundown, traced from signed distances. Writes HDR colour, depth, motion, a camera and a sun."
custom = true
ignores_color = true
images = ["traced"]

[params]
yaw = { type = "float", default = 0, range = [-360, 360], about = "Degrees by which the camera orbits to the right. A picture's own camera overrides this and the next four." }
pitch = { type = "float", default = 0, range = [-89, 89], about = "Degrees by which the camera orbits upwards. It stays above the water." }
distance = { type = "float", default = 27, range = [1, 500], about = "From the camera to the middle of the scene." }
fov = { type = "float", default = 42, range = [1, 150], about = "The field of view across the picture's shorter side, in degrees." }
sway = { type = "float", default = 8, range = [0, 180], about = "Degrees by which the camera drifts to either side." }
speed = { type = "turns/s", default = 0.025, range = [-100, 100], about = "Loops a second, of the camera and of all that moves." }
sun_azimuth = { type = "float", default = 0.72, range = [-360, 360], about = "Degrees from -z towards +x." }
sun_elevation = { type = "float", default = 3.9, range = [0, 90], about = "Degrees above the horizon." }
steps = { type = "int", default = 256, range = [1, 1024], about = "The most steps that one ray may take." }
antialias = { type = "bool", default = true, about = "Traces eight more rays in each pixel on an edge, unless `taa` follows." }
show = { type = "choice", choices = ["scene", "steps"], default = "scene", about = "`steps` draws each pixel's cost, from black through red and yellow to white at `steps`." }
scene = { type = "file", rust = "crate::effects::RayMarchScene", about = "A GLSL file whose distance function and materials replace the ring. `vkfx new NAME --kind scene` writes one." }

[pipelines]
passes = [{ shader = "march_edges", unless_set = "scene" }]
*/
// The last step of ray-march: turns what was traced into a working colour.

vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D traced) {
    vec4 texel = fetch(traced, pixel.index);
    if (p.show == RAY_MARCH_SHOW_STEPS) {
        float heat = sqrt(texel.a / float(p.steps));
        return working_color(vec4(clamp(3.0 * heat - vec3(0.0, 1.0, 2.0), 0.0, 1.0), 1.0));
    }
    return vec4(linear_space() ? texel.rgb : linear_to_srgb(texel.rgb), 1.0);
}
