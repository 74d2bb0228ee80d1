//! GIF in.

use gif::{ColorOutput, DecodeOptions, DisposalMethod, MemoryLimit};
use glam::UVec2;
use vkfx_assets::Layout;

use super::canvas::{Disposal, Patch};
use super::{DEFAULT_DELAY, Extra, Outline, Patches, Source, append, array, cut_short};
use crate::{Problem, pixels};

const EXTENSION: u8 = 0x21;
const IMAGE: u8 = 0x2c;
const TRAILER: u8 = 0x3b;
const GRAPHIC_CONTROL: u8 = 0xf9;
const COMMENT: u8 = 0xfe;

/// The `gif` crate passes over comments and most other extensions, so the blocks are walked here.
pub(super) fn outline(mut source: Source) -> Result<Outline, Problem> {
    let [.., w0, w1, h0, h1, flags, _, _] = array::<13>(&mut source)?;
    skip_palette(&mut source, flags)?;
    let mut outline = Outline {
        size: UVec2::new(u16::from_le_bytes([w0, w1]).into(), u16::from_le_bytes([h0, h1]).into()),
        layout: Layout::SRGB8,
        delays: Vec::new(),
        plays: 1,
        extras: Vec::new(),
        unread: Vec::new(),
    };
    let mut centiseconds = 0;
    loop {
        match array(&mut source)? {
            [TRAILER] => return Ok(outline),
            [IMAGE] => {
                let [.., flags] = array::<9>(&mut source)?;
                skip_palette(&mut source, flags)?;
                let [_code_size] = array(&mut source)?;
                sub_blocks(&mut source, &mut Vec::new())?;
                // Players stretch a delay below 2 centiseconds.
                let delay = std::mem::take(&mut centiseconds);
                outline.delays.push(if delay < 2 {
                    DEFAULT_DELAY
                } else {
                    f64::from(delay) / 100.0
                });
            }
            [EXTENSION] => {
                let [label] = array(&mut source)?;
                let mut bytes = vec![EXTENSION, label];
                sub_blocks(&mut source, &mut bytes)?;
                let (name, data) = (bytes.get(3..14).unwrap_or_default(), bytes.get(14..));
                let label = match (label, name, data) {
                    (GRAPHIC_CONTROL, ..) => {
                        let delay = bytes.get(4..).and_then(<[u8]>::first_chunk);
                        centiseconds = delay.map_or(0, |&delay| u16::from_le_bytes(delay));
                        continue;
                    }
                    (_, b"NETSCAPE2.0" | b"ANIMEXTS1.0", Some(&[3, 1, low, high, ..])) => {
                        let repeats = u32::from(u16::from_le_bytes([low, high]));
                        outline.plays = if repeats == 0 { 0 } else { repeats + 1 };
                        continue;
                    }
                    (COMMENT, ..) => "comment",
                    (_, b"XMP DataXMP", _) => "XMP",
                    _ => "GIF extensions",
                };
                outline.extras.push(Extra { label, may_locate: label == "XMP", bytes });
            }
            _ => return Err(Problem::undecodable("it has a block of no known kind")),
        }
    }
}

fn skip_palette(source: &mut Source, flags: u8) -> std::io::Result<()> {
    source.seek_relative(if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) })
}

/// Appends sub-blocks, each of which starts with its length, up to the empty one that ends them.
fn sub_blocks(source: &mut Source, bytes: &mut Vec<u8>) -> std::io::Result<()> {
    loop {
        let [length] = array(source)?;
        bytes.push(length);
        if length == 0 {
            return Ok(());
        }
        append(source, length.into(), bytes)?;
    }
}

pub(super) fn patches(source: Source) -> Result<Patches, Problem> {
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    // The size of each patch is checked below.
    options.set_memory_limit(MemoryLimit::Unlimited);
    let mut decoder = options.read_info(source).map_err(Problem::undecodable)?;
    Ok(Box::new(move || {
        let frame =
            decoder.next_frame_info().map_err(Problem::undecodable)?.ok_or_else(cut_short)?;
        let corner = UVec2::new(frame.left.into(), frame.top.into());
        let size = UVec2::new(frame.width.into(), frame.height.into());
        let disposal = match frame.dispose {
            DisposalMethod::Any | DisposalMethod::Keep => Disposal::Keep,
            DisposalMethod::Background => Disposal::Clear,
            DisposalMethod::Previous => Disposal::Restore,
        };
        let mut pixels = Vec::new();
        if size.min_element() > 0 {
            pixels = pixels::zeroed(4 * pixels::count(size)?)?;
            decoder.read_into_buffer(&mut pixels).map_err(Problem::undecodable)?;
        }
        Ok(Patch { corner, size, pixels, blends: true, disposal })
    }))
}
