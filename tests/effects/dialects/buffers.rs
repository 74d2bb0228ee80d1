//! Several passes, and what they keep from frame to frame.

use std::fs;

use vkfx::glam::{DVec4, IVec2, UVec2, Vec4, dvec4, ivec2, uvec2};
use vkfx::{Bitmap, Layout, Plan, Settings, Stage};

use super::{COUNTER, assert_near, graph, picture, run, shader};
use crate::support::gpu;

const SIZE: UVec2 = uvec2(12, 8);

fn at_frame(frame: u32) -> Settings {
    Settings {
        time: f64::from(frame) / 30.0,
        frame: Some(frame),
        dither: false,
        ..Default::default()
    }
}

fn blank(size: UVec2) -> Bitmap {
    Bitmap::from_fn(size, Layout::SRGB8, |_| Vec4::W)
}

/// A Shadertoy export. A reads its own last frame and B's, and B reads this frame's A.
fn project() -> Stage {
    let pass = |name: &str, kind: &str, id: &str, inputs: &[&str], code: &str| {
        let input = |(channel, id)| {
            let sampler = r#"{"filter": "nearest", "wrap": "repeat", "vflip": "true"}"#;
            format!(
                r#"{{"id": "{id}", "type": "buffer", "channel": {channel}, "sampler": {sampler}}}"#
            )
        };
        let inputs: Vec<_> = inputs.iter().enumerate().map(input).collect();
        format!(
            r#"{{"name": "{name}", "type": "{kind}", "inputs": [{}],
                "outputs": [{{"id": "{id}", "channel": 0}}], "code": {code:?}}}"#,
            inputs.join(",")
        )
    };
    let main = |body| format!("void mainImage(out vec4 color, vec2 p) {{ color = {body}; }}");
    let (a, b) = ("4dXGR8", "XsXGR8");
    let passes = [
        pass("Image", "image", "4dfGRr", &[b], &main("0.5 + 1e-3 * AT(iChannel0, p).xyww")),
        pass(
            "Common",
            "common",
            "",
            &[],
            "#define AT(image, p) texture(image, (p) / iResolution.xy)",
        ),
        pass("Buffer B", "buffer", b, &[a], &main("-AT(iChannel0, p + vec2(0, 1))")),
        pass(
            "Buffer A",
            "buffer",
            a,
            &[a, b],
            &main(
                "iFrame == 0 ? vec4(30.0 * p, 0, -200) : AT(iChannel0, p - vec2(2, 1)) + 0.25 * AT(iChannel1, p)",
            ),
        ),
    ];
    let text = format!(r#"{{"ver": "0.1", "info": {{}}, "renderpass": [{}]}}"#, passes.join(","));
    shader("project.json", &text)
}

#[test]
fn shadertoy_buffers_run_in_order_and_hold_any_float() {
    fn a(frame: u32, at: IVec2) -> DVec4 {
        let at = at.rem_euclid(SIZE.as_ivec2());
        match frame.checked_sub(1) {
            None => ((at.as_dvec2() + 0.5) * 30.0).extend(0.0).extend(-200.0),
            Some(last) => a(last, at - ivec2(2, 1)) + 0.25 * b(last, at),
        }
    }
    fn b(frame: u32, at: IVec2) -> DVec4 {
        -a(frame, at + IVec2::Y)
    }
    let (stage, mut gpu) = (project(), gpu());
    // Its buffers start when it does, whatever the frame's number.
    for age in 0..4 {
        let actual = run(&mut gpu, &graph(at_frame(10 + age), &blank(SIZE), &[&stage]));
        assert_near(&actual, 1.0, &format!("frame {age}"), |at| {
            let shown = 0.5 + 1e-3 * b(age, ivec2(at.x as i32, (SIZE.y - 1 - at.y) as i32));
            dvec4(shown.x, shown.y, shown.w, 1.0)
        });
    }
}

#[test]
fn a_buffers_last_mipmap_is_its_mean() {
    let text = r#"{"renderpass": [
        {"type": "buffer", "name": "Buffer A", "inputs": [], "outputs": [{"id": "4dXGR8"}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(p * p / 100.0, -8, 0); }"},
        {"type": "image", "name": "Image", "outputs": [],
         "inputs": [{"id": "4dXGR8", "type": "buffer", "channel": 0, "sampler": {"filter": "mipmap"}}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = abs(textureLod(iChannel0, p, 9.0)) / vec4(1, 1, 10, 1); }"}
    ]}"#;
    let g = graph(at_frame(0), &blank(uvec2(16, 8)), &[&shader("mean.json", text)]);
    // The mean of the squares of n pixel centres.
    let mean = |n: f64| (n * n / 3.0 - 1.0 / 12.0) / 100.0;
    assert_near(&run(&mut gpu(), &g), 1.0, "mean", |_| dvec4(mean(16.0), mean(8.0), 0.8, 1.0));
}

const ISF: &str = r#"/*{
    "ISFVSN": "2",
    "INPUTS": [
        { "NAME": "inputImage", "TYPE": "image" },
        { "NAME": "shrink", "TYPE": "float", "DEFAULT": 2, "MIN": 1, "MAX": 8 }
    ],
    "IMPORTED": { "stamp": { "PATH": "stamp.png" } },
    "PASSES": [
        { "TARGET": "small", "WIDTH": "$WIDTH / $shrink", "HEIGHT": "floor($HEIGHT / 2.0)" },
        { "TARGET": "sum", "PERSISTENT": true, "FLOAT": true },
        { "TARGET": "clipped", "PERSISTENT": true },
        {}
    ]
}*/
void main() {
    vec2 at = floor(gl_FragCoord.xy);
    if (PASSINDEX == 0) gl_FragColor = vec4((at + 1.0) / RENDERSIZE, 0.0, 1.0);
    if (PASSINDEX == 1) gl_FragColor = IMG_THIS_PIXEL(sum) + IMG_THIS_PIXEL(inputImage);
    if (PASSINDEX == 2) gl_FragColor = IMG_THIS_PIXEL(clipped) + IMG_THIS_PIXEL(inputImage);
    if (PASSINDEX == 3) {
        vec2 cell = floor(at * IMG_SIZE(small) / RENDERSIZE + 0.01) + 0.5;
        vec2 place = IMG_PIXEL(small, cell).xy;
        float stamped = IMG_PIXEL(stamp, mod(at, IMG_SIZE(stamp)) + 0.5).r;
        gl_FragColor = vec4(IMG_THIS_PIXEL(sum).g / 4.0, IMG_THIS_PIXEL(clipped).g / 2.0, (place.x + 2.0 * place.y + stamped) / 4.0, 1.0);
    }
}"#;

#[test]
fn isf_passes_have_their_sizes_formats_and_imported_pictures() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/dialects/second.png", folder.path().join("stamp.png")).unwrap();
    fs::write(folder.path().join("passes.fs"), ISF).unwrap();
    let mut stage = Stage::load(folder.path().join("passes.fs")).unwrap();
    assert!(stage.files().contains(&folder.path().join("stamp.png")), "{:?}", stage.files());
    stage.set("shrink", "4").unwrap();

    let (input, stamp, mut gpu) = (picture("opaque.png"), picture("second.png"), gpu());
    let small = input.size() / uvec2(4, 2);
    for frame in 0..3 {
        let actual = run(&mut gpu, &graph(at_frame(frame), &input, &[&stage]));
        assert_near(&actual, 1.0, &format!("frame {frame}"), |at| {
            let upwards = |at: UVec2, size: UVec2| uvec2(at.x, size.y - 1 - at.y);
            let home = upwards(at, input.size());
            let place = (home / uvec2(4, 2) + 1).as_dvec2() / small.as_dvec2();
            let stamped = f64::from(stamp.get(upwards(home % stamp.size(), stamp.size())).x);
            let sum = f64::from(frame + 1) * f64::from(input.get(at).y);
            dvec4(sum / 4.0, sum.min(1.0) / 2.0, (place.x + 2.0 * place.y + stamped) / 4.0, 1.0)
        });
    }
    let wide = shader("wide.fs", &COUNTER.replace("true", r#"true, "WIDTH": "$WIDTH * 1000""#));
    let error = graph(at_frame(0), &input, &[&wide]).check().unwrap_err().to_string();
    assert!(error.contains("wide: buffer `count`") && error.contains("48000x32"), "{error}");

    fs::remove_file(folder.path().join("stamp.png")).unwrap();
    let error = Stage::load(folder.path().join("passes.fs")).unwrap_err().to_string();
    assert!(error.contains("stamp.png"), "{error}");
}

#[test]
fn history_follows_the_clock_the_size_and_the_view() {
    let (counter, mut gpu) = (shader("counter.fs", COUNTER), gpu());
    let mut count = |view, frame, width, stages: &[&Stage]| {
        let g = graph(Settings { view, ..at_frame(frame) }, &blank(uvec2(width, 4)), stages);
        assert!(Plan::new(&g).is_ok() && g.has_history());
        let [count, index, ..] = *run(&mut gpu, &g).bytes() else { unreachable!() };
        assert_eq!(count, index + 1, "the frame's number is the history's age");
        count
    };
    assert_eq!([0, 1, 2].map(|frame| count(0, frame, 4, &[&counter])), [1, 2, 3]);
    assert_eq!([2, 2, 3].map(|frame| count(0, frame, 4, &[&counter])), [3, 3, 4], "paused");
    assert_eq!(
        [(1, 4), (0, 4), (1, 5)].map(|(view, frame)| count(view, frame, 4, &[&counter])),
        [1, 5, 2]
    );
    assert_eq!([1, 2].map(|frame| count(0, frame, 4, &[&counter])), [1, 2], "rewound");
    assert_eq!([3, 4].map(|frame| count(0, frame, 5, &[&counter])), [1, 2], "resized");
    assert_eq!(
        [5, 6].map(|frame| count(0, frame, 5, &[&counter, &counter.clone()])),
        [1, 2],
        "twice"
    );
}

/// The site draws to two textures in turn, and clears neither.
#[test]
fn a_discarded_pixel_keeps_what_was_drawn_two_frames_earlier() {
    let text = r#"{"renderpass": [
        {"type": "buffer", "name": "Buffer A", "inputs": [], "outputs": [{"id": "4dXGR8"}],
         "code": "void wait() { if (iFrame > 2) discard; } void mainImage(out vec4 c, vec2 p) { wait(); c = vec4(iFrame + 1) / 255.0; }"},
        {"type": "image", "name": "Image", "outputs": [],
         "inputs": [{"id": "4dXGR8", "type": "buffer", "channel": 0}],
         "code": "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0); }"}
    ]}"#;
    let (stage, mut gpu) = (shader("discard.json", text), gpu());
    let red = |frame| run(&mut gpu, &graph(at_frame(frame), &blank(SIZE), &[&stage])).bytes()[0];
    assert_eq!([0, 1, 2, 3, 4, 4, 5].map(red), [1, 2, 3, 2, 3, 3, 2]);
}
