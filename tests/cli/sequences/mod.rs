//! Numbered files and a renderer's buffers as inputs.

mod buffers;
mod numbering;

use exr::prelude::*;
use vkfx::glam::{Vec3, uvec2};

use crate::support::{Folder, succeed};

const SIZE: (usize, usize) = (8, 4);
/// An orthographic projection of one unit a pixel. It looks along -z, and its depth reaches 1 at 10 units.
const PROJECTION: [f32; 16] =
    [0.25, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, -0.1, 0.0, 0.0, 0.0, 0.0, 1.0];

/// The name of a file's part, and the name and value of each of its channels.
type Part<'a> = (Option<&'a str>, &'a [(&'a str, f32)]);

impl Folder {
    /// Writes an OpenEXR file, each of whose channels has one value.
    fn exr(&self, name: &str, channels: &[(&str, f32)]) {
        self.exr_parts(name, SIZE, &[(None, channels)]);
    }

    fn exr_parts(&self, name: &str, size: (usize, usize), parts: &[Part]) {
        let channel = |&(name, value): &(&str, f32)| {
            AnyChannel::new(name, FlatSamples::F32(vec![value; size.0 * size.1]))
        };
        let layers = parts.iter().map(|(name, channels)| {
            let attributes = name.map_or_else(LayerAttributes::default, LayerAttributes::named);
            let channels = AnyChannels::sort(channels.iter().map(channel).collect());
            Layer::new(size, attributes, Encoding::FAST_LOSSLESS, channels)
        });
        let image = Image::from_layers(ImageAttributes::with_size(size), Vec::from_iter(layers));
        image.write().non_parallel().to_file(self.path(name)).unwrap();
    }

    /// Writes `{name}_0001.exr` and so on, each as grey as `value` of its number.
    fn greys(&self, name: &str, numbers: impl IntoIterator<Item = u32>, value: fn(f32) -> f32) {
        for number in numbers {
            let channels = ["R", "G", "B"].map(|channel| (channel, value(number as f32)));
            self.exr(&format!("{name}_{number:04}.exr"), &channels);
        }
    }

    /// Writes a camera that stands at (x, y, 0). `more` holds further keys, each followed by a comma.
    fn camera(&self, name: &str, projection: [f32; 16], [x, y]: [f32; 2], more: &str) {
        let pose = format!("[1,0,0,0, 0,1,0,0, 0,0,1,0, {x},{y},0,1]");
        let keys = format!(r#""projection": {projection:?}, "camera_to_world": {pose}"#);
        self.write(name, format!(r#"{{{more} {keys}, "clip_y": "up", "clip_z": "0..1"}}"#));
    }

    /// Writes `show.glsl`, which draws the first channels of an image.
    fn shows(&self, image: &str) {
        let channels = match image {
            "depth" => "xxx",
            "motion" => "xyy",
            _ => "xyz",
        };
        let body = format!("return vec4(fetch({image}, pixel.index).{channels}, 1.0);");
        let function = format!("vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D {image})");
        self.write(
            "show.glsl",
            format!("/* vkfx\nimages = ['{image}']\n*/\n{function} {{ {body} }}"),
        );
    }

    #[track_caller]
    fn render(&self, words: &str) {
        succeed(&mut self.command(&format!("render {words}")));
    }

    #[track_caller]
    fn assert_color(&self, name: &str, expected: [f32; 3]) {
        let color = self.read(name).get(uvec2(3, 2)).truncate();
        assert!(color.abs_diff_eq(Vec3::from(expected), 1e-4), "{name}: {color} for {expected:?}");
    }
}

#[test]
fn a_still_of_ray_march_is_warmed_up_for_taa() {
    let folder = Folder::new();
    let render = |name: &str, words: &str| {
        succeed(&mut folder.command(&format!("render --time 3 {words} -o {name}")));
        folder.read(name)
    };
    let truth = render(
        "truth.exr",
        "--size 256x144 -e ray-march -e tonemap -e resize factor=0.25 method=area",
    );
    let error = |picture: vkfx::Bitmap| -> f32 {
        picture.values().zip(truth.values()).map(|(a, b)| a.distance_squared(b)).sum()
    };
    let aliased =
        error(render("aliased.exr", "--size 64x36 -e ray-march antialias=false -e tonemap"));
    let smooth = error(render("smooth.exr", "--size 64x36 -e ray-march -e taa -e tonemap"));
    assert!(smooth < 0.25 * aliased, "{smooth}, against {aliased} without antialiasing");
}
