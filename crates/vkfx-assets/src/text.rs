//! Text files.

/// Decodes a text file in UTF-8, Latin-1, or UTF-16 with a byte-order mark. The mark is removed, and every
/// kind of line ending becomes `\n`.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let mut text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => bytes.utf8_chunks().fold(String::new(), |mut text, chunk| {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().copied().map(char::from));
            text
        }),
    };
    text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.replace('\r', "\n")
}
