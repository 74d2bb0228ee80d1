//! Motion, normals, depth and cameras reach effects with the values that the files describe.

use vkfx::glam::{Vec4, uvec2, vec4};
use vkfx::media::{self, SceneBuffer};
use vkfx::render::{Render, SceneFiles};
use vkfx::{Bitmap, Chain, Graph, Layout};

use super::{PROJECTION, SIZE};
use crate::support::{Folder, fail, succeed};

/// A folder with a picture, and the command that shows one of its buffers.
fn showing(image: &str) -> (Folder, &'static str) {
    let folder = Folder::new();
    folder.exr("color.exr", &[("Y", 1.0)]);
    folder.shows(image);
    (folder, "-i color.exr -e show.glsl")
}

#[test]
fn motion_comes_from_vectors_in_any_convention() {
    let (folder, show) = showing("motion");
    for number in 0..3 {
        folder.exr(&format!("motion_{number}.exr"), &[("R", number as f32), ("G", -0.75)]);
    }
    folder.render(&format!("{show} --motion motion_%d.exr -o out/%d.exr"));
    folder.assert_color("out/0.exr", [0.0, -0.75, -0.75]);
    folder.assert_color("out/2.exr", [2.0, -0.75, -0.75]);
    folder.render(&format!(
        "{show} --motion motion_2.exr --motion-offset -0.5 --motion-scale -8,4 -o a.exr"
    ));
    folder.assert_color("a.exr", [-12.0, -5.0, -5.0]);
}

#[test]
fn without_vectors_motion_follows_from_the_camera_before() {
    let (folder, show) = showing("motion");
    folder.exr("depth.exr", &[("Z", 0.5)]);
    let places =
        [([0.0, 0.0], ""), ([1.0, 0.5], ""), ([3.0, 0.5], ""), ([9.0, 9.0], "\"cut\": true,")];
    for (number, (place, more)) in (1..).zip(places) {
        folder.camera(&format!("camera_{number}.json"), PROJECTION, place, more);
    }
    let words = format!("{show} --depth depth.exr --camera camera_%d.json");
    folder.render(&format!("{words} -o out/%d.exr"));
    // When the camera goes right and up, what it sees was further right and further up in the picture.
    for (frame, [x, y]) in [[0.0, 0.0], [1.0, -0.5], [2.0, 0.0], [0.0, 0.0]].into_iter().enumerate()
    {
        folder.assert_color(&format!("out/{frame}.exr"), [x, y, y]);
    }
    folder.render(&format!("{words} --frames 2..3 -o one.exr"));
    folder.assert_color("one.exr", [2.0, 0.0, 0.0]);
}

#[test]
fn jitter_and_the_reactive_mask_reach_the_graph() {
    let folder = Folder::new();
    folder.camera("camera.json", PROJECTION, [0.0; 2], "\"jitter\": [0.25, -0.5],");
    folder.exr("mask.exr", &[("Y", 0.5)]);
    let mut render = Render::new(Chain::default());
    let [camera, reactive] = ["camera.json", "mask.exr"].map(|name| Some(folder.path(name)));
    render.load_scene(SceneFiles { camera, reactive, ..Default::default() }).unwrap();
    let mut g = Graph::default();
    let canvas = g.canvas(uvec2(8, 4));
    let picture = render.apply(&mut g, canvas);
    let data = g.scene_data(&picture);
    assert_eq!([data.jitter.to_array(), data.previous_jitter.to_array()], [[0.25, -0.5]; 2]);
    assert!(data.reactive.is_some() && data.previous_camera == render.camera);
}

#[test]
fn normals_are_signed_in_floats_and_packed_in_integers() {
    let (folder, show) = showing("normals");
    folder.exr("signed.exr", &[("X", 0.0), ("Y", -3.0), ("Z", 4.0)]);
    folder.exr("square.exr", &[("R", 0.0), ("G", 0.5)]);
    let corner = Bitmap::from_fn(uvec2(8, 4), Layout::SRGB8, |_| vec4(1.0, 0.0, 1.0, 1.0));
    media::write(folder.path("packed.png"), &corner).unwrap();
    // A quarter turn about y, which takes z to x.
    folder.camera("camera.json", PROJECTION, [0.0; 2], "");
    let text = String::from_utf8(folder.bytes("camera.json")).unwrap();
    folder.write(
        "camera.json",
        text.replace("1,0,0,0, 0,1,0,0, 0,0,1,0", "0,0,-1,0, 0,1,0,0, 1,0,0,0"),
    );
    let third = 3_f32.sqrt().recip();
    for (words, expected) in [
        ("signed.exr", [0.0, -0.6, 0.8]),
        ("signed.exr --normal-space view --camera camera.json", [0.8, -0.6, 0.0]),
        ("packed.png", [third, -third, third]),
        ("square.exr --normal-encoding packed-octahedral", [-1.0, 0.0, 0.0]),
    ] {
        folder.render(&format!("{show} --normals {words} -o out.exr"));
        folder.assert_color("out.exr", expected);
    }
}

#[test]
fn linear_depth_becomes_that_of_the_cameras_projection() {
    let (folder, show) = showing("depth");
    let perspective = |forward: f32, z: f32, w: f32| {
        [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, z, forward, 0.0, 0.0, w, 0.0]
    };
    for (number, distance) in [4.0, 1e10, 0.0].into_iter().enumerate() {
        folder.exr(&format!("z_{number}.exr"), &[("Z", distance)]);
    }
    // With the near plane at 1 and the far plane at 5, the depth at d is 5/4 · (1 - 1/d).
    for (projection, depth, far) in [
        (PROJECTION, 0.4, 1.0),
        (perspective(-1.0, -1.25, -1.25), 0.9375, 1.0),
        (perspective(1.0, 1.25, -1.25), 0.9375, 1.0),
        (perspective(-1.0, 0.0, 1.0), 0.25, 0.0),
    ] {
        folder.camera("camera.json", projection, [0.0; 2], "");
        folder.render(&format!(
            "{show} --depth z_%d.exr --depth-encoding linear --camera camera.json -o %d.exr"
        ));
        folder.assert_color("0.exr", [depth; 3]);
        for background in ["1.exr", "2.exr"] {
            assert_eq!(folder.read(background).get(uvec2(0, 0)).x, far);
        }
    }
}

#[test]
fn layers_are_found_by_the_names_that_renderers_give_them() {
    let folder = Folder::new();
    let layered = |name, layers: &[(&str, &str, f32)]| {
        let channels = layers.iter().flat_map(|&(layer, letters, first)| {
            let named = letters.chars().map(move |letter| format!("{layer}{letter}"));
            named.zip([0.0, 1.0, 2.0, 3.0].map(|step| first + step))
        });
        let channels = Vec::from_iter(channels);
        folder.exr(name, &Vec::from_iter(channels.iter().map(|(name, value)| (&**name, *value))));
    };
    layered(
        "blender.exr",
        &[
            ("ViewLayer.Combined.", "RGBA", 0.0),
            ("ViewLayer.Denoising Depth.", "Z", 10.0),
            ("ViewLayer.Denoising Normal.", "XYZ", 20.0),
            ("ViewLayer.Depth.", "Z", 30.0),
            ("ViewLayer.Normal.", "XYZ", 40.0),
            ("ViewLayer.Vector.", "XYZW", 50.0),
        ],
    );
    layered(
        "unreal.exr",
        &[
            ("", "RGBA", 0.0),
            ("FinalImageMovieRenderQueue_MotionVectors.", "RGBA", 10.0),
            ("FinalImageMovieRenderQueue_WorldDepth.", "RGBA", 20.0),
            ("FinalImageWorldNormal.", "RGBA", 30.0),
        ],
    );
    folder.exr_parts(
        "parts.exr",
        SIZE,
        &[
            (Some("N"), &[("X", 1.0), ("Y", 2.0), ("Z", 3.0)]),
            (Some("depth"), &[("Z", 4.0)]),
            (Some("flow"), &[("u", 5.0), ("v", 6.0)]),
        ],
    );
    let read = |name, buffer, layer| media::read_buffer(&folder.path(name), buffer, layer);
    use SceneBuffer::{Depth, Motion, Normals, Reactive};
    let cases: [(_, _, _, &[f32]); 11] = [
        ("blender.exr", Depth, None, &[30.0]),
        ("blender.exr", Normals, None, &[40.0, 41.0, 42.0]),
        ("blender.exr", Motion, None, &[50.0, -51.0]),
        ("blender.exr", Normals, Some("denoising normal"), &[20.0, 21.0, 22.0]),
        ("blender.exr", Reactive, Some("Combined.A"), &[3.0]),
        ("unreal.exr", Motion, None, &[10.0, 11.0]),
        ("unreal.exr", Depth, None, &[20.0]),
        ("unreal.exr", Normals, None, &[30.0, 31.0, 32.0]),
        ("parts.exr", Normals, None, &[1.0, 2.0, 3.0]),
        ("parts.exr", Depth, None, &[4.0]),
        ("parts.exr", Motion, Some("flow"), &[5.0, 6.0]),
    ];
    for (name, buffer, layer, expected) in cases {
        let value: Vec4 = read(name, buffer, layer).unwrap().get(uvec2(0, 0));
        assert_eq!(&value.to_array()[..expected.len()], expected, "{name}: {buffer:?}");
    }
    // A render that lacks a pass must not give its colour, or a vector's third component, instead.
    layered("bare.exr", &[("ViewLayer.Combined.", "RGBA", 0.0)]);
    layered("partial.exr", &[("", "RGBA", 0.0), ("Position.", "XYZ", 0.0)]);
    for name in ["bare.exr", "partial.exr"] {
        assert!([Depth, Motion, Normals].iter().all(|&buffer| read(name, buffer, None).is_err()));
    }
    assert!(read("partial.exr", Motion, Some("rgb")).is_ok());
    let graph = |words| folder.command(&format!("graph -i blender.exr {words}"));
    succeed(&mut graph("--motion parts.exr:flow"));
    fail(&mut graph("--motion parts.exr"), 1, "write FILE.exr:LAYER with one of `N`, `flow`");
    fail(&mut graph("--normals parts.exr:flow"), 1, "no layer `flow` with the channels R, G, B");
}

#[test]
fn a_missing_buffer_is_named_with_its_option() {
    for (image, words, status, cause) in [
        ("motion", "", 2, "give `--motion FILE`"),
        ("motion", "--motion small.exr", 1, "give `--motion` a file of the picture's size"),
        ("motion", "--motion color.exr", 1, "color.exr: it has no layer with the channels R, G"),
        ("normals", "", 2, "give `--normals FILE`"),
        ("normals", "--normals color.exr --normal-space up", 2, "world, view"),
        ("depth", "--depth color.exr --depth-encoding linear", 2, "give --camera FILE"),
    ] {
        let (folder, show) = showing(image);
        folder.exr_parts("small.exr", (2, 2), &[(None, &[("R", 0.0), ("G", 0.0)])]);
        fail(&mut folder.command(&format!("graph {show} {words}")), status, cause);
    }
}

#[test]
fn the_up_axis_sets_the_height_of_fog() {
    let folder = Folder::new();
    folder.exr("color.exr", &[("Y", 0.0)]);
    folder.exr("depth.exr", &[("Z", 0.5)]);
    folder.camera("camera.json", PROJECTION, [0.0; 2], "");
    let rows = |up: &str| {
        let scene = "-i color.exr --depth depth.exr --camera camera.json";
        folder.render(&format!("{scene} --up {up} -e fog density=0.2 -o out.exr"));
        [0, 3].map(|y| folder.read("out.exr").get(uvec2(0, y)).x)
    };
    let ([top, bottom], upside_down) = (rows("y"), rows("-y"));
    assert!(top < bottom, "fog thins with height");
    assert!((upside_down[0] - bottom).abs() + (upside_down[1] - top).abs() < 1e-5);
}
