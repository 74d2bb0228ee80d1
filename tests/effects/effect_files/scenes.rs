//! A user's scene in `ray-march`.

use vkfx::Scene;
use vkfx::chain::ChainError;
use vkfx::glam::{DVec3, dvec2, dvec3};
use vkfx_testkit::model::scene::{Lens, View};

use super::*;

#[test]
fn a_users_distance_materials_and_sky_replace_the_scene() {
    const SIZE: UVec2 = uvec2(48, 32);
    let view = View::new(SIZE, Lens::VULKAN);
    let (eye, ahead) = view.ray(SIZE.as_dvec2() * dvec2(0.6, 0.4));
    let (centre, radius) = (eye + 1.5 * ahead.normalize(), 0.25);
    let folder = Folder::new();
    let part = folder.write(
        "centre.glsl",
        format!("const vec3 CENTRE = vec3({}, {}, {});", centre.x, centre.y, centre.z),
    );
    // `march`, `trace`, `Ray` and `turn` are among the tracer's own names.
    let text = "#include \"centre.glsl\"\nstruct Ray { vec3 to; };\n#define PARTS nonsense\nconst float turn = 0.25;\n\
        float march(Ray r) { return length(r.to); }\nfloat trace(vec3 p) { return march(Ray(p - CENTRE)); }\n\
        float scene_distance(vec3 p) { return trace(p) - turn; }\n\
        Material scene_material(vec3 at, vec3 normal) { return Material(vec3(0.0), 2.0 + normal, normal, 0.0); }\n\
        Material scene_ground(vec2 at) { return Material(vec3(0.0), vec3(0.0), vec3(0.0, 1.0, 0.0), 0.0); }\n\
        vec3 scene_sky(vec3 direction) { return vec3(0.0); }";
    let mut stage = Stage::named("ray-march").unwrap();
    stage.set("scene", folder.write("ball.glsl", text).to_str().unwrap()).unwrap();
    stage.set("antialias", "false").unwrap();
    assert!(stage.files_in_use().any(|file| file == part));

    let mut g = Graph::default();
    let mut canvas = g.canvas(SIZE);
    canvas.scene = Scene { camera: Some(view.camera()), ..Scene::default() };
    let picture = stage.apply(&mut g, canvas);
    g.download(picture, Layout::FLOAT);
    let drawn = gpu().run(&g).unwrap().downloads.remove(0);
    // A normal comes from points a quarter of a pixel away, and errs by up to that over the radius.
    let below = view.ray(SIZE.as_dvec2() * dvec2(0.6, 0.4) + dvec2(0.0, 1.0)).1;
    let tolerance = 0.25 * 1.5 * ahead.normalize().distance(below.normalize()) / radius;
    let mut hits = 0;
    for at in pixels(SIZE) {
        let (origin, direction) = view.ray(at.as_dvec2() + 0.5);
        let direction = direction.normalize();
        let nearest = origin + (centre - origin).dot(direction) * direction;
        let expected = match nearest.distance(centre) / radius {
            miss @ ..0.9 => {
                2.0 + (nearest - centre) / radius - (1.0 - miss * miss).sqrt() * direction
            }
            ..1.1 => continue,
            _ => dvec3(0.0, 0.0, 0.0),
        };
        let actual = DVec3::from(drawn.get(at).truncate());
        assert!(actual.abs_diff_eq(expected, tolerance), "{at}: {actual}, not {expected}");
        hits += u32::from(expected != DVec3::ZERO);
    }
    assert!(hits > 20, "{hits}");

    folder.write("centre.glsl", "\nconst vec3 CENTRE = nowhere;");
    let error: ChainError = stage.reload(&[part]).unwrap_err();
    assert!(error.to_string().contains("centre.glsl:2: error: 'nowhere'"), "{error}");
    let error = stage.set("scene", folder.write("empty.glsl", "").to_str().unwrap()).unwrap_err();
    assert!(error.to_string().contains("needs `float scene_distance(vec3 at)`"), "{error}");
}
