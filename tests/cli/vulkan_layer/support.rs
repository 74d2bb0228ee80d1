//! Runs the testkit's game under `vkfx run`.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use vkfx::ash::vk;
use vkfx::glam::{DVec3, UVec2, Vec3, uvec2};
use vkfx::{Bitmap, Format, Layout};
use vkfx_testkit::game::{Game, Played, play};
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};
use vkfx_testkit::validation::Validation;

use crate::support::Folder;

pub static GAME: LazyLock<Game> =
    LazyLock::new(|| Game::build(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("game")));

pub const SIZE: UVec2 = uvec2(33, 17);
/// Mixes light half and half with pure red. That shows a wrong curve, white, gamut or order of channels.
pub const TINT: &str = "-e fill color=#ff0000 opacity=0.5 --dither off";
pub const TINT_PRESET: &str =
    "version = 2\ndither = false\n[[stage]]\neffect = 'fill'\ncolor = '#ff0000'\nopacity = 0.5\n";

/// Keeps a command from the layer that the developer has installed, and from their own folders.
pub fn at_home(folder: &Folder, mut command: Command) -> Command {
    command.current_dir(folder.path("")).env("HOME", folder.path("")).env_remove("VKFX_PRESET");
    command.env_remove("XDG_DATA_HOME").env_remove("XDG_CACHE_HOME");
    command
}

/// A game, with the frame that it presents.
pub struct Rig {
    pub folder: Folder,
    pub frame: Bitmap,
    space: vk::ColorSpaceKHR,
}

impl Rig {
    pub fn new() -> Self {
        Self::with(Format::Bgra8Srgb, vk::ColorSpaceKHR::SRGB_NONLINEAR)
    }

    pub fn with(format: Format, space: vk::ColorSpaceKHR) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let noise = |_| Vec3::from_array([(); 3].map(|()| 0.1 + 0.7 * random.f32())).extend(1.0);
        let frame = Bitmap::from_fn(SIZE, Layout::of_render_target(format), noise);
        Self { folder: Folder::new(), frame, space }
    }

    /// Adds the game's frame and options to a command that ends in the game.
    pub fn game(&self, command: Command, options: &str) -> Command {
        let mut command = at_home(&self.folder, command);
        GAME.present(&mut command, &self.frame, self.space);
        command.args(options.split_whitespace());
        command
    }

    /// `vkfx run CHAIN -- game OPTIONS`
    pub fn command(&self, chain: &str, options: &str) -> Command {
        let mut command = self.folder.command(&format!("run {chain} --"));
        command.arg(GAME.program());
        self.game(command, options)
    }

    /// Plays with validation below the layer, which must find nothing.
    #[track_caller]
    pub fn play(&self, chain: &str, options: &str) -> Played {
        let mut command = self.command(chain, options);
        let validation = if options.contains("present_family") {
            Validation::of_several_queues(&mut command)
        } else {
            Validation::of(&mut command)
        };
        let played = play(&mut command);
        validation.assert_clean();
        played
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert!(self.folder.bytes("shown-0") == self.frame.bytes(), "the frame has changed");
    }

    /// Checks each stored value that a window showed against a function of the frame's.
    #[track_caller]
    pub fn assert_shown(&self, window: u32, tolerance: f64, expected: impl Fn(DVec3) -> DVec3) {
        let bytes = self.folder.bytes(&format!("shown-{window}"));
        let shown = Bitmap::filled(SIZE, self.frame.layout(), |it| it.copy_from_slice(&bytes));
        let color = |value: vkfx::glam::Vec4| value.truncate().as_dvec3();
        for (drawn, shown) in self.frame.values().zip(shown.unwrap().values()) {
            let (expected, shown) = (expected(color(drawn)), color(shown));
            let layout = self.frame.layout();
            assert!(shown.abs_diff_eq(expected, tolerance), "{layout:?}: {shown}, not {expected}");
        }
    }

    #[track_caller]
    pub fn assert_tinted(&self, window: u32) {
        self.assert_shown(window, 1.0 / 255.0, tinted_srgb);
    }
}

pub fn tinted_srgb(stored: DVec3) -> DVec3 {
    stored.map(srgb_to_linear).midpoint(DVec3::X).map(linear_to_srgb)
}
