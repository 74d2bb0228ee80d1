//! A Vulkan program for layers to act on, with a display of its own. Both are in C, in the `game` folder,
//! whose files list their options.

use std::collections::BTreeMap;
use std::fs;
use std::iter::zip;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use vkfx::Bitmap;
use vkfx::ash::vk;
use vkfx_build::glslang::{self, ShaderKind};

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../game/", $name)))),*]
    };
}

/// The folder in which the game has been built.
pub struct Game(PathBuf);

/// What a run of the game has printed.
pub struct Played {
    /// Its standard error, which is where layers speak.
    pub messages: String,
    pub figures: BTreeMap<String, f64>,
}

impl Game {
    pub fn build(folder: &Path) -> Self {
        fs::create_dir_all(folder).unwrap();
        for (name, text) in sources!["game.h", "game.c", "painter.c", "display.c", "display.json"] {
            fs::write(folder.join(name), text).unwrap();
        }
        let stages = [ShaderKind::Vertex, ShaderKind::Fragment];
        for (stage, (name, text)) in zip(stages, sources!["copy.vert", "copy.frag"]) {
            let words = glslang::compile(stage, text, true).unwrap();
            let list = String::from_iter(words.iter().map(|word| format!("{word},")));
            fs::write(folder.join(format!("{name}.inc")), list).unwrap();
        }
        let game = "-rdynamic game.c painter.c -o game -l:libvulkan.so.1";
        for words in [game, "-shared -fPIC display.c -o display.so"] {
            let mut cc = Command::new("cc");
            let output = cc.arg("-O1").args(words.split(' ')).current_dir(folder).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        Self(folder.into())
    }

    pub fn program(&self) -> PathBuf {
        self.0.join("game")
    }

    /// Makes a command that ends in the [`program`](Self::program) present this frame. The command must have
    /// a folder of its own.
    pub fn present(&self, command: &mut Command, frame: &Bitmap, space: vk::ColorSpaceKHR) {
        fs::write(command.get_current_dir().unwrap().join("frame"), frame.bytes()).unwrap();
        command.env("VK_ADD_LAYER_PATH", &self.0).args([
            format!("width={}", frame.size().x),
            format!("height={}", frame.size().y),
            format!("format={}", vk::Format::from(frame.layout().format).as_raw()),
            format!("space={}", space.as_raw()),
        ]);
    }
}

/// Runs the game, which must end well.
#[track_caller]
pub fn play(command: &mut Command) -> Played {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let messages = String::from_utf8_lossy(&stderr).into_owned();
    assert!(status.success(), "{command:?}: {status}: {messages}");
    let figure = |line: &str| {
        let (name, number) = line.split_once(' ')?;
        Some((name.into(), number.parse().ok()?))
    };
    let figures = String::from_utf8_lossy(&stdout).lines().filter_map(figure).collect();
    Played { messages, figures }
}
