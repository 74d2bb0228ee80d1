//! Installs the libraries, and builds programs against them.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub const CRATE: &str = env!("CARGO_MANIFEST_DIR");
pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
pub const WARNINGS: &str = "-Wall -Wextra -Wpedantic -Werror";

/// The two ways to link, as `docs/c-api.md` gives them.
pub const SHARED: &str = "$(pkg-config --cflags --libs vkfx vulkan)";
pub const STATIC: &str =
    "-l:libvkfx.a -Wl,--as-needed $(pkg-config --static --cflags --libs vkfx vulkan)";

/// A shell in the repository's root.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(ROOT);
    command
}

/// The output of a command that must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{command:?}: {}\n{out}{err}", output.status);
    out.into()
}

/// A folder with the libraries installed in it.
pub struct Prefix(TempDir);

impl Prefix {
    pub fn new() -> Self {
        let prefix = Self(TempDir::new().unwrap());
        // Cargo builds the libraries beside the test.
        let built = env::current_exe().unwrap().with_file_name("");
        run(Command::new(format!("{CRATE}/install")).arg("--from").arg(built).arg(prefix.path("")));
        prefix
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Builds a C file along with the example's host. The command runs it in this folder.
    pub fn build(&self, source: &str, link: &str) -> Command {
        let line = format!(
            r#"cc -std=c11 {WARNINGS} -Iexamples/c {source} examples/c/host.c {link} -o "$OUTPUT""#
        );
        let program = self.path("program");
        run(shell(&line)
            .env("PKG_CONFIG_PATH", self.path("lib/pkgconfig"))
            .env("OUTPUT", &program));

        let mut command = Command::new(program);
        command.current_dir(self.path(""));
        // Without this, newer layers find no hazard between dispatches.
        command.env("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1");
        if link == SHARED {
            let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
            let folders = [self.path("lib")].into_iter().chain(env::split_paths(&inherited));
            command.env("LD_LIBRARY_PATH", env::join_paths(folders).unwrap());
        }
        command
    }
}
