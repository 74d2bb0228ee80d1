//! What an output takes over from its input, and what it says of the rest.

use std::io::Cursor;

use jpeg_encoder::ColorType;
use tiff::tags::Tag;
use vkfx::glam::uvec2;

use crate::support::{Folder, fail, notes, succeed};
use crate::tagged::{self, CREDITS, MAKER_NOTE, MAKER_NOTE_OFFSET, PLACE, contains, find};

fn with_photograph() -> Folder {
    let folder = Folder::new();
    folder.write("a.jpg", tagged::photograph());
    folder
}

#[test]
fn credits_survive_every_format_and_location_and_thumbnails_do_not() {
    let folder = with_photograph();
    let said = notes(&mut folder.command("render -i a.jpg -o b.png"));
    assert_eq!(said, ["not carried over from a.jpg: location, thumbnail"]);
    assert_eq!(notes(&mut folder.command("render -i b.png -o c.tif")), [""; 0]);
    assert_eq!(notes(&mut folder.command("render -i c.tif -o d.jpg")), [""; 0]);
    let said = notes(&mut folder.command("render -i d.jpg -o e.webp"));
    assert_eq!(said, ["not carried over from d.jpg: IPTC"]);
    // PNG has its IPTC in hexadecimal, which the files made from it prove.
    for (name, credits) in [("b.png", 2), ("c.tif", 3), ("d.jpg", 3), ("e.webp", 2)] {
        let file = folder.bytes(name);
        assert!(CREDITS[..credits].iter().all(|credit| contains(&file, credit)), "{name}");
        for gone in [PLACE, "the old look", "Orientation"] {
            assert!(!contains(&file, gone), "{name}: {gone}");
        }
        assert_eq!(folder.read(name).size(), uvec2(16, 24), "{name}");
    }
}

#[test]
fn density_and_dimensions_turn_with_the_picture() {
    let folder = with_photograph();
    for name in ["b.png", "b.tif", "b.jpg"] {
        succeed(&mut folder.command(&format!("render -i a.jpg -o {name}")));
    }
    let reader = png::Decoder::new(Cursor::new(folder.bytes("b.png"))).read_info().unwrap();
    let density = reader.info().pixel_dims.unwrap();
    assert_eq!(
        [density.xppu, density.yppu],
        [150.0, 300.0].map(|n: f64| (n / 0.0254).round() as u32)
    );
    assert!(contains(&folder.bytes("b.jpg"), b"JFIF\0\x01\x02\x01\0\x96\x01\x2c"));

    let mut tiff = tiff::decoder::Decoder::new(Cursor::new(folder.bytes("b.tif"))).unwrap();
    assert_eq!(
        tiff.get_tag(Tag::YResolution).unwrap(),
        tiff::decoder::ifd::Value::Rational(300, 1)
    );
    assert!(tiff.find_tag(Tag::Orientation).unwrap().is_none());
    let pointer = tiff.get_tag(Tag::ExifDirectory).unwrap().into_ifd_pointer().unwrap();
    let exif = tiff.read_directory(pointer).unwrap();
    let sides = [0xa002, 0xa003]
        .map(|tag| tiff.read_directory_tags(&exif).get_tag_u32(Tag::Unknown(tag)).unwrap());
    assert_eq!(sides, [16, 24]);
}

#[test]
fn location_stays_in_place_or_on_request_and_none_is_none() {
    let folder = with_photograph();
    succeed(&mut folder.command("render -i a.jpg --metadata all -o all.jpg"));
    assert_eq!(notes(&mut folder.command("render -i a.jpg --metadata none -o none.jpg")), [""; 0]);
    succeed(&mut folder.command("render -i a.jpg -o ./a.jpg"));
    for file in ["all.jpg", "a.jpg"].map(|name| folder.bytes(name)) {
        assert_eq!(file.windows(PLACE.len()).filter(|found| *found == PLACE.as_bytes()).count(), 3);
        assert!(!contains(&file, "the old look"));
        assert_eq!(
            find(&file, MAKER_NOTE).unwrap() - find(&file, "MM\0*").unwrap(),
            MAKER_NOTE_OFFSET
        );
    }
    assert!(!CREDITS.iter().any(|credit| contains(&folder.bytes("none.jpg"), credit)));
}

#[test]
fn batches_and_sequences_keep_metadata() {
    let folder = with_photograph();
    succeed(&mut folder.command("render -i a.jpg -o out/"));
    let said = notes(&mut folder.command("render -i a.jpg --duration 2 --fps 1 -o out/%d.jpg"));
    assert_eq!(said.len(), 1, "{said:?}");
    for file in ["out/a.jpg", "out/0.jpg", "out/1.jpg"].map(|name| folder.bytes(name)) {
        assert!(contains(&file, CREDITS[0]) && !contains(&file, PLACE));
    }
}

#[test]
fn an_orientation_counts_in_every_form() {
    let folder = Folder::new();
    let (exif, xmp) =
        (tagged::exif(), [&b"XML:com.adobe.xmp\0\0\0\0\0"[..], &tagged::xmp()].concat());
    for chunk in [(b"eXIf", &exif[..]), (b"tEXt", &tagged::raw_profile(&exif)), (b"iTXt", &xmp)] {
        for chunks in [[&[chunk][..], &[]], [&[], &[chunk]]] {
            folder.write("a.png", tagged::png(&[1, 1, 1, 2, 2, 2], 8, chunks));
            assert_eq!((folder.read("a.png").size(), folder.codes("a.png")[0]), (uvec2(1, 2), 1));
        }
    }
}

#[test]
fn text_and_private_chunks_stay_in_a_png_and_are_named_elsewhere() {
    let folder = Folder::new();
    let chunks: [(&[u8; 4], &[u8]); 3] = [
        (b"tEXt", b"Author\0Somebody"),
        (b"tEXt", b"Comment\0A remark"),
        (b"prVt", b"private data"),
    ];
    folder.write("a.png", tagged::png(&[9; 3], 8, [&chunks[..1], &chunks[1..]]));
    assert_eq!(notes(&mut folder.command("render -i a.png -o a.png")), [""; 0]);
    assert!(
        chunks
            .iter()
            .all(|(kind, data)| contains(&folder.bytes("a.png"), [&kind[..], data].concat()))
    );
    let said = notes(&mut folder.command("render -i a.png -o a.jpg"));
    assert_eq!(said, ["not carried over from a.png: PNG text `Author`, PNG chunk `prVt`"]);
    assert!(contains(&folder.bytes("a.jpg"), b"\xff\xfe\0\x0aA remark"));
}

#[test]
fn what_cannot_be_carried_is_refused_in_place_and_named_elsewhere() {
    let folder = Folder::new();
    let mut pages = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut pages).unwrap();
    (0..2).for_each(|page| {
        encoder.write_image::<tiff::encoder::colortype::Gray8>(1, 1, &[page]).unwrap()
    });
    let plain = tagged::jpeg(ColorType::Rgba, &[]);
    let cases = [
        ("a.jpg", tagged::with_second_image(0x0002_0002), "other MPF images"),
        ("a.jpg", [&plain[..], b"\0\0\0\x18ftypmp42"].concat(), "motion photo"),
        ("a.jpg", tagged::jpeg(ColorType::Cmyk, &[]), "CMYK"),
        ("a.png", [&tagged::png(&[9; 3], 8, [&[], &[]])[..], b"an archive"].concat(), "data after"),
        ("a.tif", pages.into_inner(), "other pages"),
    ];
    for (name, file, lost) in cases {
        folder.write(name, &file);
        fail(
            &mut folder.command(&format!("render -i {name} --metadata none -o ./{name}")),
            1,
            lost,
        );
        assert!(folder.bytes(name) == file, "{lost}");
        let said = notes(&mut folder.command(&format!("render -i {name} -o b.png")));
        assert!(said.len() == 1 && said[0].contains(lost), "{said:?}");
    }

    // A camera's large preview is only a thumbnail.
    folder.write("a.jpg", tagged::with_second_image(0x0001_0001));
    let said = notes(&mut folder.command("render -i a.jpg -o a.jpg"));
    assert_eq!(said, ["not carried over from a.jpg: thumbnail"]);
}

#[test]
fn no_output_replaces_another_file_that_is_read_or_one_that_is_read_only() {
    let folder = with_photograph();
    let file = tagged::png(&[9; 6], 16, [&[], &[]]);
    folder.write("1.png", &file);
    for words in [
        "--depth 1.png -o 1.png",
        "-i a.jpg -e fill mask=1.png -o ./1.png",
        "-i 1.png --duration 1 -o %d.png",
        "-i 1.png --duration 1 -o new/../%d.png",
        "-i a.jpg -e fill mask=1.png --duration 1 -o %d.png",
    ] {
        fail(&mut folder.command(&format!("render {words}")), 2, "is one of the inputs");
    }
    let mut permissions = folder.path("1.png").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("1.png"), permissions).unwrap();
    for output in ["1.png", "%d.png --duration 1"] {
        fail(&mut folder.command(&format!("render -i a.jpg -o {output}")), 1, "read-only");
    }
    assert!(folder.bytes("1.png") == file && folder.names("") == ["1.png", "a.jpg"]);
}

#[test]
fn frames_left_over_from_a_longer_sequence_get_a_note() {
    let folder = Folder::new();
    let render = |seconds| {
        notes(
            &mut folder
                .command(&format!("render --size 3x3 --fps 1 --duration {seconds} -o %02d.png")),
        )
    };
    assert_eq!(render(4), [""; 0]);
    assert_eq!(
        render(2),
        ["the sequence ends at 01.png, but older frames remain after it: 02.png to 03.png"]
    );
}
