//! XMP. Properties are cut out of the text, so that all the others stay exactly as they were.

use std::ops::Range;

use roxmltree::{Document, Error};

/// The limit on nesting. The XML parser is recursive, so deeper elements could overflow the stack.
const MAX_DEPTH: usize = 100;
const MAX_UNDECLARED_PREFIXES: usize = 16;

const PLACES: [&str; 8] = [
    "city",
    "state",
    "country",
    "countrycode",
    "location",
    "sublocation",
    "locationcreated",
    "locationshown",
];

/// Parts of the namespaces that describe gain maps, depth maps and other attachments.
const ATTACHMENTS: [&str; 6] = [
    "hdr-gain-map",
    "HDRGainMap",
    "photos/1.0/container",
    "photos/1.0/depthmap",
    "photos/1.0/image",
    "photos/1.0/audio",
];

/// A packet that is known to parse.
#[derive(Clone, Debug)]
pub struct Xmp(String);

/// An element or an attribute.
pub struct Property<'a> {
    namespace: &'a str,
    name: &'a str,
    value: &'a str,
    range: Range<usize>,
}

impl Xmp {
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text = str::from_utf8(bytes).ok()?;
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0' || c == '\u{feff}');
        visit(text, |_| ()).map(|()| Self(text.into()))
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub fn orientation(&self) -> Option<u32> {
        let mut found = None;
        visit(&self.0, |property| {
            if property.namespace.contains("tiff") && property.name == "Orientation" {
                found = found.or(property.value.trim().parse().ok());
            }
        });
        found
    }

    /// Removes the properties that `unwanted` selects, and returns whether there were any.
    pub fn remove(&mut self, unwanted: impl Fn(&Property) -> bool) -> bool {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        visit(&self.0, |property| {
            let is_inside_last = ranges.last().is_some_and(|last| property.range.start < last.end);
            if !is_inside_last && unwanted(&property) {
                ranges.push(property.range);
            }
        });
        let (mut kept, mut from) = (String::new(), 0);
        for range in &ranges {
            kept += &self.0[from..range.start];
            from = range.end;
        }
        self.0 = kept + &self.0[from..];
        !ranges.is_empty()
    }

    /// Takes in the descriptions of a JPEG's extended packet, and says whether it could.
    pub fn merge(&mut self, extension: &Self) -> bool {
        let merged = || {
            let (_, rest) = extension.0.split_once("<rdf:RDF")?;
            let descriptions = rest.split_once('>')?.1.rsplit_once("</rdf:RDF>")?.0;
            let (before, after) = self.0.rsplit_once("</rdf:RDF>")?;
            Self::parse(format!("{before}{descriptions}</rdf:RDF>{after}").as_bytes())
        };
        merged().map(|merged| *self = merged).is_some()
    }

    /// Removes the spaces that let an editor change the packet without moving it.
    pub fn remove_padding(&mut self) {
        if let Some((before, after)) = self.0.rsplit_once("<?xpacket end") {
            self.0 = format!("{}<?xpacket end{after}", before.trim_end());
        }
    }
}

impl Property<'_> {
    pub fn is_location(&self) -> bool {
        names_location(self.name)
    }

    pub fn is_thumbnail(&self) -> bool {
        matches!(self.name, "Thumbnails" | "PageInfo") || self.namespace.contains("/g/img/")
    }

    /// Whether the property embeds a second picture or a sound, such as a portrait's depth map.
    pub fn is_attachment(&self) -> bool {
        self.name == "Data" && self.is_about_attachment()
    }

    /// Whether the property describes the input's stored pixels or an attachment, and so is wrong for an
    /// output.
    pub fn is_stale(&self) -> bool {
        match self.name {
            "Orientation" | "ImageWidth" | "ImageLength" | "ImageHeight" => {
                self.namespace.contains("tiff")
            }
            "PixelXDimension" | "PixelYDimension" | "HasExtendedXMP" => true,
            name if name.starts_with("MotionPhoto") || name.starts_with("MicroVideo") => true,
            _ => self.is_about_attachment(),
        }
    }

    pub fn names_color_space(&self) -> bool {
        matches!(self.name, "ICCProfile" | "ColorSpace" | "ColorMode")
    }

    fn is_about_attachment(&self) -> bool {
        ATTACHMENTS.iter().any(|part| self.namespace.contains(part))
    }
}

/// Whether a property, a keyword or an attribute of this name says where a picture was taken.
pub fn names_location(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.rsplit([':', '/', '.']).next().unwrap_or_default();
    // DJI's cameras write "Longtitude".
    let coordinates = ["latitude", "longitude", "longtitude", "altitude"];
    name.starts_with("gps")
        || PLACES.contains(&name)
        || coordinates.iter().any(|c| name.contains(c))
}

/// Calls `see` for each property in document order. Returns `None` if the text is not acceptable XML.
fn visit(text: &str, mut see: impl FnMut(Property)) -> Option<()> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.trim_end().ends_with("/>") {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return None;
        }
    }
    // Common readers tolerate undeclared namespace prefixes. To match them, wrap the packet in an element
    // that declares each missing prefix, and parse again.
    let mut declarations = String::new();
    for _ in 0..MAX_UNDECLARED_PREFIXES {
        let (opening, closing) = match declarations.as_str() {
            "" => (String::new(), ""),
            all => (format!("<packet{all}>"), "</packet>"),
        };
        let whole = format!("{opening}{text}{closing}");
        let document = match Document::parse(&whole) {
            Ok(document) => document,
            Err(Error::UnknownNamespace(prefix, _)) => {
                declarations += &format!(" xmlns:{prefix}='{prefix}'");
                continue;
            }
            Err(_) => return None,
        };
        let mut show = |namespace: Option<&str>, name: &str, value: &str, range: Range<usize>| {
            if range.start >= opening.len() && range.end <= opening.len() + text.len() {
                let range = range.start - opening.len()..range.end - opening.len();
                see(Property { namespace: namespace.unwrap_or_default(), name, value, range });
            }
        };
        for node in document.descendants().filter(roxmltree::Node::is_element) {
            let name = node.tag_name();
            show(name.namespace(), name.name(), node.text().unwrap_or_default(), node.range());
            node.attributes().for_each(|a| show(a.namespace(), a.name(), a.value(), a.range()));
        }
        return Some(());
    }
    None
}
