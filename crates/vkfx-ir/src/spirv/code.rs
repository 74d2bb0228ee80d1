//! A shader's module, as a program holds it.

use miniz_oxide::{deflate, inflate};

/// The SPIR-V of a kernel or a step.
#[derive(Debug)]
pub enum ShaderCode {
    /// Built into the executable, as [`deflate`](Self::deflate) wrote it. SPIR-V shrinks to about a third,
    /// and inflating it takes far less time than building a pipeline from it.
    Deflated(&'static [u8]),
    /// Loaded at run time.
    Words(Vec<u32>),
}

impl ShaderCode {
    /// Compresses a module, for a build script to embed.
    pub fn deflate(words: &[u32]) -> Vec<u8> {
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        deflate::compress_to_vec(&bytes, deflate::CompressionLevel::DefaultLevel as u8)
    }

    /// The module's words.
    pub fn words(&self) -> Vec<u32> {
        match self {
            Self::Deflated(bytes) => {
                let bytes =
                    inflate::decompress_to_vec(bytes).expect("the build script deflated it");
                bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            }
            Self::Words(words) => words.clone(),
        }
    }
}
