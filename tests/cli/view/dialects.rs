//! Other engines' shaders in the window.

use super::support::Viewer;
use crate::support::Folder;

/// Red is where the mouse was dragged to, green where it went down, and blue counts frames.
const PROJECT: &str = r#"{"renderpass": [
    {"type": "buffer", "name": "Buffer A", "outputs": [{"id": "4dXGR8"}],
     "inputs": [{"id": "4dXGR8", "type": "buffer", "channel": 0, "sampler": {"filter": "nearest"}}],
     "code": "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + 10.0; }"},
    {"type": "image", "name": "Image", "outputs": [],
     "inputs": [{"id": "4dXGR8", "type": "buffer", "channel": 0, "sampler": {"filter": "nearest"}}],
     "code": "void mainImage(out vec4 c, vec2 p) { c = vec4(iMouse.y, abs(iMouse.z), texture(iChannel0, p).x, 0) / 255.0; }"}
]}"#;

#[test]
fn a_shader_follows_the_pointer_and_its_buffers_follow_the_clock() {
    let folder = Folder::new();
    folder.write("project.json", PROJECT);
    let mut viewer = Viewer::open(&folder, "-e project.json");
    viewer.bare(200, 150);
    viewer.until("the first frame", |screen| screen.at(5, 5) == [0, 0, 10]);
    viewer.drag([40, 20], [120, 50]);
    viewer.until("the drag, still paused", |screen| screen.at(5, 5) == [100, 40, 10]);
    viewer.keys("period");
    viewer.keys("period");
    viewer.until("the third frame", |screen| screen.at(5, 5)[2] == 30);
    viewer.keys("Home");
    viewer.until("a new start", |screen| screen.at(5, 5)[2] == 10);
    viewer.quit();
}
