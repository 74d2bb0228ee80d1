//! What the Vulkan layer costs a game, with sharpening, FXAA and a LUT, beside vkBasalt if that is installed.
//!
//! `cargo bench --bench layer` prints the table. The game is the testkit's, whose swapchain is made of plain
//! images, so no display is needed. Each cost is the difference from a run without a layer.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use vkfx::ash::vk;
use vkfx::{Bitmap, Format, Layout, media};
use vkfx_testkit::game::{Game, Played, play};

const CHAIN: &str = "-e sharpen -e fxaa -e lut file=look.cube";
const VKBASALT_CHAIN: &str = "effects = cas:fxaa:lut\nlutFile = look.cube\n";
/// The name and the format of each, and whether the game asks for transfer usage.
const SWAPCHAINS: [(&str, Format, bool); 3] = [
    ("UNORM", Format::Bgra8, true),
    ("SRGB", Format::Bgra8Srgb, false),
    ("SRGB with transfers", Format::Bgra8Srgb, true),
];

/// Times a game with the layer, with vkBasalt and with neither.
#[derive(Parser)]
struct Args {
    /// The swapchain's sizes
    #[arg(long, value_delimiter = ',', default_value = "1080p,4K")]
    sizes: Vec<String>,
    /// How many frames each run presents
    #[arg(long, default_value_t = 10_000)]
    frames: u32,
    /// The command whose layer is timed
    #[arg(long, default_value = env!("CARGO_BIN_EXE_vkfx"))]
    vkfx: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

struct Bench<'a> {
    folder: &'a Path,
    vkfx: PathBuf,
    game: Game,
    frames: u32,
}

impl Bench<'_> {
    fn vkfx(&self, words: &str) -> Command {
        let mut command = Command::new(&self.vkfx);
        command.args(words.split(' ')).current_dir(self.folder);
        command
    }

    fn output_of(&self, words: &str) -> Result<Vec<u8>> {
        let output = self.vkfx(words).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }

    fn play(&self, command: &mut Command, frame: &Bitmap, transfers: bool) -> Played {
        command.current_dir(self.folder).arg(format!("frames={}", self.frames));
        // A real game's thread has been at work just before it presents, and not asleep.
        command.arg("poll=1").arg(format!("transfers={}", u8::from(transfers)));
        command.arg(format!("also_format={}", vk::Format::B8G8R8A8_UNORM.as_raw()));
        self.game.present(command, frame, vk::ColorSpaceKHR::SRGB_NONLINEAR);
        play(command)
    }

    fn rows(&self, size: &str) -> Result<()> {
        self.output_of(&format!("render --size {size} -e ray-march -e tonemap -o scene.png"))?;
        let profile =
            self.output_of(&format!("profile -i scene.png {CHAIN} --format srgb8 --json"))?;
        let profile: Value = serde_json::from_slice(&profile)?;
        let time = |path| profile.pointer(path).and_then(Value::as_f64).context("no time");
        let (own, copy) = (time("/total/median_us")?, time("/copy_us")?);
        println!(
            "\n{size} on {}: the chain alone takes {own:.1} µs, and F {copy:.1} µs.",
            profile["device"]
        );
        println!(
            "\n| Swapchain | Layer | Passes | GPU, µs | CPU, µs | Growth of the heap, bytes | Of allocations |"
        );
        println!("|---|---|--:|--:|--:|--:|--:|");

        let scene = media::read(self.folder.join("scene.png"))?.bitmap;
        for (name, format, transfers) in SWAPCHAINS {
            let layout = Layout::of_render_target(format);
            let frame = Bitmap::from_fn(scene.size(), layout, |pixel| scene.get(pixel));
            let alone =
                self.play(&mut Command::new(self.game.program()), &frame, transfers).figures;
            let mut ours = self.vkfx(&format!("run {CHAIN} --"));
            ours.arg(self.game.program());
            let mut theirs = Command::new(self.game.program());
            theirs.envs([("ENABLE_VKBASALT", "1"), ("VKBASALT_CONFIG_FILE", "vkBasalt.conf")]);
            for (layer, mut command) in [("vkfx", ours), ("vkBasalt", theirs)] {
                command.env_remove("DISPLAY");
                let Played { figures, messages } = self.play(&mut command, &frame, transfers);
                if figures["passes"] == 0.0 {
                    println!("| {name} | {layer} did not run | {} |", messages.trim());
                    continue;
                }
                let [gpu, cpu] = ["gap_us", "present_us"].map(|it| figures[it] - alone[it]);
                let [heap, allocations] = ["heap", "allocations"]
                    .map(|it| figures[&format!("late_{it}")] - figures[&format!("early_{it}")]);
                let passes = figures["passes"];
                println!(
                    "| {name} | {layer} | {passes} | {gpu:.1} | {cpu:.1} | {heap} | {allocations} |"
                );
            }
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let Args { sizes, frames, vkfx, .. } = Args::parse();
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("look.cube"), include_str!("../examples/teal-orange.cube"))?;
    fs::write(folder.join("vkBasalt.conf"), VKBASALT_CHAIN)?;
    let bench = Bench { folder, vkfx: vkfx.canonicalize()?, game: Game::build(folder), frames };
    sizes.iter().try_for_each(|size| bench.rows(size))
}
