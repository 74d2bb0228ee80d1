//! Small files with every kind of tag, put together byte by byte as the specifications say.

use jpeg_encoder::{ColorType, Encoder};

/// In every tag that says where a picture was taken.
pub const PLACE: &str = "Hidden Valley";
/// In every thumbnail.
pub const THUMBNAIL: &[u8] = b"\xff\xd8\xff\xdb the old look \xff\xd9";
/// One in each of EXIF, XMP and IPTC.
pub const CREDITS: [&str; 3] = ["Exif Artist", "Xmp Title", "Iptc Byline"];
pub const MAKER_NOTE: &[u8] = b"offsets inside";
pub const MAKER_NOTE_OFFSET: usize = 400;

pub fn contains(bytes: &[u8], part: impl AsRef<[u8]>) -> bool {
    find(bytes, part).is_some()
}

pub fn find(bytes: &[u8], part: impl AsRef<[u8]>) -> Option<usize> {
    bytes.windows(part.as_ref().len()).position(|found| found == part.as_ref())
}

/// Big-endian EXIF of a picture of 24 × 16 pixels at 300 × 150 to the inch that needs a quarter turn.
pub fn exif() -> Vec<u8> {
    let mut block = vec![0; 600];
    let mut put = |at: usize, bytes: &[u8]| block[at..][..bytes.len()].copy_from_slice(bytes);
    let directory = |fields: &[(u16, u16, usize, usize)], next: u32| {
        let field = |&(tag, kind, count, value): &(u16, u16, usize, usize)| {
            let numbers = [u32::from(tag) << 16 | u32::from(kind), count as u32, value as u32];
            numbers.map(u32::to_be_bytes).concat()
        };
        let table = Vec::from_iter(fields.iter().flat_map(field));
        [&(fields.len() as u16).to_be_bytes()[..], &table, &next.to_be_bytes()].concat()
    };
    put(0, b"MM\0*\0\0\0\x08");
    // The orientation is a LONG here, where the standard has a SHORT.
    let root = [
        (274, 4, 1, 6),
        (282, 5, 1, 300),
        (283, 5, 1, 308),
        (315, 2, 12, 320),
        (0x8769, 4, 1, 100),
        (0x8825, 4, 1, 160),
    ];
    put(8, &directory(&root, 200));
    let note = (0x927c, 7, MAKER_NOTE.len() + THUMBNAIL.len(), MAKER_NOTE_OFFSET);
    put(100, &directory(&[note, (0xa002, 4, 1, 24), (0xa003, 4, 1, 16)], 0));
    put(160, &directory(&[(0x1c, 7, PLACE.len(), 340)], 0));
    put(200, &directory(&[(513, 4, 1, 500), (514, 4, 1, THUMBNAIL.len())], 0));
    put(300, &[300, 1, 150, 1].map(u32::to_be_bytes).concat());
    put(320, CREDITS[0].as_bytes());
    put(340, PLACE.as_bytes());
    put(MAKER_NOTE_OFFSET, &[MAKER_NOTE, THUMBNAIL].concat());
    put(500, THUMBNAIL);
    block
}

pub fn xmp() -> Vec<u8> {
    let ns = "http://ns.adobe.com";
    format!(
        "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>\
         <rdf:Description xmlns:t='{ns}/tiff/1.0/' xmlns:e='{ns}/exif/1.0/' xmlns:a='{ns}/xap/1.0/' \
         t:Orientation='6' e:GPSAreaInformation='{PLACE}' a:Nickname='{}'>\
         <a:Thumbnails><rdf:Alt><rdf:li> the old look </rdf:li></rdf:Alt></a:Thumbnails>\
         </rdf:Description></rdf:RDF></x:xmpmeta>",
        CREDITS[1]
    )
    .into()
}

fn photoshop() -> Vec<u8> {
    let dataset =
        |number, text: &str| [&[0x1c, 2, number, 0, text.len() as u8], text.as_bytes()].concat();
    let resource = |id: u16, data: &[u8]| {
        let length = (data.len() as u32).to_be_bytes();
        [b"8BIM", &id.to_be_bytes()[..], &[0, 0], &length, data, &[0][..data.len() % 2]].concat()
    };
    let iptc = [dataset(80, CREDITS[2]), dataset(90, PLACE)].concat();
    [&b"Photoshop 3.0\0"[..], &resource(0x404, &iptc), &resource(0x40c, THUMBNAIL)].concat()
}

/// A grey JPEG of 24 × 16 pixels with these application segments.
pub fn jpeg(channels: ColorType, segments: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, 90);
    segments
        .iter()
        .for_each(|(number, data)| encoder.add_app_segment(*number, data.clone()).unwrap());
    encoder.encode(&[128; 24 * 16 * 4], 24, 16, channels).unwrap();
    file
}

/// A JPEG with EXIF, XMP and IPTC, each of which has a credit, a place and a thumbnail.
pub fn photograph() -> Vec<u8> {
    let xmp = [&b"http://ns.adobe.com/xap/1.0/\0"[..], &xmp()].concat();
    jpeg(ColorType::Rgba, &[(1, [&b"Exif\0\0"[..], &exif()].concat()), (1, xmp), (13, photoshop())])
}

/// A JPEG that is followed by another, of this type in the Multi-Picture Format.
pub fn with_second_image(kind: u32) -> Vec<u8> {
    let second = jpeg(ColorType::Rgba, &[]);
    let first = |offset: usize| {
        let head = b"MPF\0MM\0*\0\0\0\x08\0\x01\xb0\x02\0\x07\0\0\0\x20\0\0\0\x1a\0\0\0\0";
        let entries = [0x0003_0000, 0, 0, 0, kind, second.len() as u32, offset as u32, 0];
        jpeg(ColorType::Rgba, &[(2, [&head[..], &entries.map(u32::to_be_bytes).concat()].concat())])
    };
    let offset = first(0).len() - find(&first(0), "MM\0*").unwrap();
    [first(offset), second].concat()
}

/// A PNG of one row of RGB samples of 8 or 16 bits, with these chunks before and after its pixels.
pub fn png(samples: &[u8], bits: u8, [before, after]: [&[(&[u8; 4], &[u8])]; 2]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut file, (samples.len() * 8 / 3) as u32 / u32::from(bits), 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(png::BitDepth::from_u8(bits).unwrap());
    let mut writer = encoder.write_header().unwrap();
    let put = |writer: &mut png::Writer<_>, chunks: &[(&[u8; 4], &[u8])]| {
        chunks.iter().for_each(|&(&kind, data)| {
            writer.write_chunk(png::chunk::ChunkType(kind), data).unwrap()
        });
    };
    put(&mut writer, before);
    writer.write_image_data(samples).unwrap();
    put(&mut writer, after);
    writer.finish().unwrap();
    file
}

/// The text chunk in which ImageMagick stores EXIF.
pub fn raw_profile(exif: &[u8]) -> Vec<u8> {
    let digits = String::from_iter(exif.iter().map(|byte| format!("{byte:02x}")));
    format!("Raw profile type exif\0\nexif\n{:8}\n{digits}\n", exif.len()).into()
}
