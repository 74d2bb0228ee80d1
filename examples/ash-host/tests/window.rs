//! The example's real window, on an X server of its own.

use std::io::read_to_string;
use std::process::{Command, Stdio};

use ash_host::view::View;
use glam::{UVec2, Vec3, Vec4, Vec4Swizzles, vec3};
use vkfx_testkit::desktop::{Desktop, Process, eventually};
use vkfx_testkit::validation::Validation;

/// The pulse, at 4 units a second, is then between the plinth and the stones.
const TIME: f64 = 1.0;
const PULSE_RADIUS: f32 = 4.0;

/// What X shows where nothing is drawn. The scene is nowhere so dark.
const BLANK: [u8; 3] = [0; 3];

#[derive(PartialEq)]
struct Screen {
    size: UVec2,
    pixels: Vec<[u8; 3]>,
}

impl Screen {
    /// The 8-bit colour of the pixel to which a world position (w = 1) or direction (w = 0) projects.
    fn at(&self, world: Vec4) -> Vec3 {
        let clip = View::at(TIME, self.size).world_to_clip() * world;
        let pixel = ((clip.xy() / clip.w + 1.0) / 2.0 * self.size.as_vec2()).as_uvec2();
        self.pixels[(pixel.y * self.size.x + pixel.x) as usize].map(f32::from).into()
    }

    fn shows_the_scene(&self) -> bool {
        !self.pixels.contains(&BLANK) && self.shows_the_pulse() && self.shows_the_sun()
    }

    /// The scanner's ring is only in the right place if the effect receives both the depth and the camera.
    fn shows_the_pulse(&self) -> bool {
        let is_cyan = |radius: f32, angle: f32| {
            let ground = self.at((radius * vec3(angle.sin(), 0.0, angle.cos())).extend(1.0));
            ground.y.min(ground.z) > ground.x + 25.0
        };
        [-0.6, 0.0, 0.6]
            .into_iter()
            .all(|angle| is_cyan(PULSE_RADIUS - 0.2, angle) && !is_cyan(PULSE_RADIUS + 0.2, angle))
    }

    fn shows_the_sun(&self) -> bool {
        let View { sun, .. } = View::at(TIME, self.size);
        let [disc, high_sky] = [sun, vec3(-0.25, 0.47, -1.0)].map(|ray| self.at(ray.extend(0.0)));
        disc.min_element() > 230.0 && high_sky.max_element() < 160.0
    }
}

#[test]
fn it_draws_the_scene_with_its_effects_through_resizes() {
    let desktop = Desktop::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ash-host"));
    let validation = Validation::of(&mut command);
    // Without jitter, a held scene is the same in every frame.
    command.args(["--edges", "smaa", &TIME.to_string()]);
    command.env("DISPLAY", &desktop.display).stdout(Stdio::piped());
    let mut host = Process(command.spawn().unwrap());
    let window = eventually("a window", || desktop.visible_window());
    let id = window.to_string();

    let mut until = |what, is_right: &dyn Fn(&Screen) -> bool| {
        eventually(what, || {
            assert_eq!(host.0.try_wait().unwrap(), None, "it has quit");
            let (size, pixels) = desktop.capture(window);
            Some(Screen { size, pixels }).filter(is_right)
        })
    };
    let resize = |width, height| desktop.xdotool(["windowsize", "--sync", &id, width, height]);
    // Each size is drawn before the next, because validation objects to a swapchain whose window
    // changes while it is being made.
    until("the scene", &Screen::shows_the_scene);
    resize("320", "180");
    let small = until("the scene, smaller", &Screen::shows_the_scene);
    resize("401", "333");
    let tall = until("the scene, taller", &Screen::shows_the_scene);
    resize("1", "1");
    until("one new pixel", &|screen| ![BLANK, tall.pixels[0]].contains(&screen.pixels[0]));
    resize("320", "180");
    until("the small picture again", &|screen| *screen == small);

    desktop.xdotool(["windowfocus", "--sync", &id, "key", "Escape"]);
    assert!(eventually("the window to close", || host.0.try_wait().unwrap()).success());
    validation.assert_clean();

    let timings = read_to_string(host.0.stdout.take().unwrap()).unwrap();
    for pass in
        "scene ambient-occlusion scanner-pulse light-rays motion-blur bloom tonemap smaa".split(' ')
    {
        assert!(timings.contains(pass), "{pass} did not run: {timings}");
    }
}

#[test]
fn each_key_changes_the_passes_and_no_frame_waits_for_a_pipeline() {
    const SWITCHED: [&str; 5] = ["ambient-occlusion", "taa", "motion-blur", "smaa", "upscale"];
    let desktop = Desktop::new();
    for (options, keys, expected) in [
        ("--edges taa", "2 3 5 m o 4", "smaa upscale"),
        (
            "--edges upscale --no-motion-blur --no-ambient-occlusion",
            "1 o m 2",
            "ambient-occlusion taa motion-blur",
        ),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ash-host"));
        let validation = Validation::of(&mut command);
        command.args(options.split(' ')).env("DISPLAY", &desktop.display).stdout(Stdio::piped());
        let mut host = Process(command.spawn().unwrap());
        let window = eventually("a window", || desktop.visible_window());
        let id = window.to_string();
        // The scene moves, so each frame differs from the last. Timings lag by the frames in flight.
        let mut last = Vec::new();
        let mut wait_for_frames = |count| {
            for _ in 0..count {
                let is_new = |pixels: &Vec<_>| *pixels != last && !pixels.contains(&BLANK);
                last = eventually("a frame", || Some(desktop.capture(window).1).filter(is_new));
            }
        };
        wait_for_frames(1);
        desktop.xdotool(["windowsize", "--sync", &id, "161", "91"]);
        for key in keys.split(' ') {
            desktop.xdotool(["windowfocus", "--sync", &id, "key", key]);
            wait_for_frames(8);
        }
        desktop.xdotool(["key", "Escape"]);

        let said = read_to_string(host.0.stdout.take().unwrap()).unwrap();
        assert!(host.0.wait().unwrap().success());
        validation.assert_clean();
        let ran = Vec::from_iter(SWITCHED.into_iter().filter(|effect| said.contains(effect)));
        assert_eq!(ran.join(" "), expected, "{said}");
        assert!(said.contains("frames waited for 0 of"), "{said}");
    }
}

#[test]
fn in_stereo_no_frame_of_a_thousand_waits_for_a_pipeline() {
    let desktop = Desktop::new();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ash-host"));
    let validation = Validation::of(&mut command);
    command.args(["--stereo", "1000"]).env("DISPLAY", &desktop.display).stdout(Stdio::piped());
    let mut host = Process(command.spawn().unwrap());
    let window = eventually("a window", || desktop.visible_window());
    let both_eyes = |screen: &Screen| !screen.pixels.contains(&BLANK);
    let capture = || Some(desktop.capture(window)).map(|(size, pixels)| Screen { size, pixels });
    eventually("both eyes", || capture().filter(both_eyes));
    // A small window keeps a software driver quick.
    desktop.xdotool(["windowsize", "--sync", &window.to_string(), "128", "48"]);

    let said = read_to_string(host.0.stdout.take().unwrap()).unwrap();
    let status = host.0.wait().unwrap();
    assert!(status.success(), "{status}");
    validation.assert_clean();
    assert!(said.contains("1000 frames waited for 0 of"), "{said}");
}
