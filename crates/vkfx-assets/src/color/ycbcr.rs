//! How video stores colour: as a plane of luma and two of chroma.

/// How Y′CbCr samples relate to the R′G′B′ values of a [`ColorSpace`](super::ColorSpace).
///
/// Each plane is a picture of its own, in a [`Format`](crate::Format) with one channel, or with two
/// where Cb and Cr are interleaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct YCbCr {
    /// How luma is mixed from red, green and blue.
    pub matrix: YCbCrMatrix,
    /// Which codes are in use.
    pub range: CodeRange,
}

/// The standard that gives the weights of red, green and blue in luma.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum YCbCrMatrix {
    /// Standard-definition video, and JPEG.
    Bt601,
    /// High-definition video.
    Bt709,
}

impl YCbCrMatrix {
    /// The weights of red and blue, which the standards call Kr and Kb. Green has the rest.
    pub const fn luma_weights(self) -> [f32; 2] {
        match self {
            Self::Bt601 => [0.299, 0.114],
            Self::Bt709 => [0.2126, 0.0722],
        }
    }
}

/// The integer codes that a signal spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CodeRange {
    /// In 8 bits, 16 to 235 for luma and 16 to 240 for chroma.
    Limited,
    /// Every code.
    Full,
}

impl CodeRange {
    /// The 8-bit code of black.
    pub const fn black(self) -> f32 {
        if matches!(self, Self::Limited) { 16.0 } else { 0.0 }
    }

    /// The share of all 8-bit codes that luma spans, and the share that chroma spans.
    pub const fn spans(self) -> [f32; 2] {
        if matches!(self, Self::Limited) { [219.0 / 255.0, 224.0 / 255.0] } else { [1.0; 2] }
    }
}
