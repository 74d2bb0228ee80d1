//! A shader's module, as a program holds it.

use std::collections::HashSet;

use miniz_oxide::{deflate, inflate};

use super::{HEADER_WORDS, Op, instructions};

/// The SPIR-V of a kernel or a step.
#[derive(Debug)]
pub enum ShaderCode {
    /// Built into the executable, as [`deflate`](Self::deflate) wrote it. SPIR-V shrinks to about a quarter,
    /// and inflating it takes far less time than building a pipeline from it.
    Deflated(&'static [u8]),
    /// Loaded at run time.
    Words(Vec<u32>),
}

impl ShaderCode {
    /// Compresses a module, for a build script to embed.
    pub fn deflate(words: &[u32]) -> Vec<u8> {
        // Most words are small, and postcard writes those in one or two bytes.
        let bytes =
            postcard::to_allocvec(&without_local_names(words)).expect("words are plain data");
        deflate::compress_to_vec(&bytes, deflate::CompressionLevel::BestCompression as u8)
    }

    /// The module's words.
    pub fn words(&self) -> Vec<u32> {
        match self {
            Self::Deflated(bytes) => {
                let bytes =
                    inflate::decompress_to_vec(bytes).expect("the build script deflated it");
                postcard::from_bytes(&bytes).expect("the build script encoded it")
            }
            Self::Words(words) => words.clone(),
        }
    }
}

/// The module without the debug names of its functions' variables and parameters. The other names must stay,
/// because the linker matches types and globals by them.
fn without_local_names(module: &[u32]) -> Vec<u32> {
    let locals: HashSet<u32> = instructions(module)
        .skip_while(|&(op, _)| op != Op::Function)
        .filter(|(op, _)| matches!(op, Op::Variable | Op::FunctionParameter))
        .map(|(_, words)| words[2])
        .collect();
    let kept =
        instructions(module).filter(|&(op, words)| op != Op::Name || !locals.contains(&words[1]));
    module[..HEADER_WORDS].iter().chain(kept.flat_map(|(_, words)| words)).copied().collect()
}
