//! Colours as users write them, and the sRGB curve.

use std::fmt;

use glam::Vec4;

/// An sRGB colour with straight alpha. Red, green and blue may exceed 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub Vec4);

impl Color {
    /// An opaque colour.
    pub const fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self::rgba(red, green, blue, 1.0)
    }

    /// A colour with straight alpha.
    pub const fn rgba(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self(Vec4::new(red, green, blue, alpha))
    }

    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        let rgba = match digits.len() {
            6 => number << 8 | 0xff,
            8 => number,
            _ => return None,
        };
        Some(Self(Vec4::from(rgba.to_be_bytes().map(|code| f32::from(code) / 255.0))))
    }

    /// The colour that has this linear light and straight alpha. It is the inverse of
    /// [`linear`](Self::linear).
    pub fn from_linear(light: Vec4) -> Self {
        // The curve's rounding would otherwise put white one step below 1.
        let encode = |light| if light == 1.0 { light } else { encode_srgb(light) };
        Self(light.truncate().map(encode).extend(light.w))
    }

    /// The colour in linear light, with its alpha still straight.
    pub fn linear(self) -> Vec4 {
        self.0.truncate().map(decode_srgb).extend(self.0.w)
    }
}

/// Decodes an sRGB value to linear light. The curve's linear segment continues below zero.
pub fn decode_srgb(value: f32) -> f32 {
    if value <= 0.040_45 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// The inverse of [`decode_srgb`].
pub fn encode_srgb(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// Prints as hexadecimal if that is exact, and otherwise as `r,g,b,a`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b, a] = self.0.to_array().map(|c| (c * 255.0).round() as u8);
        let alpha = if a == u8::MAX { String::new() } else { format!("{a:02x}") };
        let hex = format!("#{r:02x}{g:02x}{b:02x}{alpha}");
        if Self::from_hex(&hex) == Some(*self) {
            return f.write_str(&hex);
        }
        write!(f, "{},{},{},{}", self.0.x, self.0.y, self.0.z, self.0.w)
    }
}
