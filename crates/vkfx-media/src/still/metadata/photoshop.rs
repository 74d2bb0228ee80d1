//! Photoshop's image resources, one of which holds the IPTC captions and credits.

const IPTC: u16 = 0x0404;
/// A checksum, with which editors notice that another program has changed the IPTC.
const IPTC_DIGEST: u16 = 0x0425;
const THUMBNAILS: [u16; 2] = [0x0409, 0x040c];
/// Resources that duplicate the colour profile, the EXIF and the XMP. They are dropped, because they would
/// retain what is removed from the originals.
const COPIES: [u16; 4] = [0x040f, 0x0422, 0x0423, 0x0424];

/// Datasets of IPTC's application record: the places, and the preview.
const PLACES: [u8; 7] = [26, 27, 90, 92, 95, 100, 101];
const PREVIEW: [u8; 3] = [200, 201, 202];

#[derive(Clone, Debug)]
struct Resource {
    id: u16,
    /// The name as stored: a length byte, the text and padding.
    name: Vec<u8>,
    data: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Resources(Vec<Resource>);

impl Resources {
    /// Adds a block of resources, or bare IPTC. Returns `None` if part of it is unreadable.
    pub fn add(&mut self, mut bytes: &[u8]) -> Option<()> {
        if bytes.starts_with(&[0x1c]) {
            return self.insert(Resource { id: IPTC, name: vec![0; 2], data: bytes.into() });
        }
        while !is_padding(bytes) {
            bytes = bytes.strip_prefix(b"8BIM")?;
            let id = u16::from_be_bytes(bytes.split_off(..2)?.try_into().ok()?);
            let name = bytes.split_off(..(usize::from(*bytes.first()?) + 2) & !1)?.into();
            let length = u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize;
            let data = bytes.split_off(..length)?.into();
            bytes = bytes.get(length % 2..).unwrap_or_default();
            self.insert(Resource { id, name, data })?;
        }
        Some(())
    }

    fn insert(&mut self, resource: Resource) -> Option<()> {
        let earlier = self.0.iter_mut().find(|earlier| earlier.id == IPTC);
        match (resource.id, datasets(&resource.data), earlier) {
            (IPTC, Some(sets), Some(earlier)) => earlier.data = sets.concat(),
            // A TIFF has its IPTC twice, and ImageMagick cuts one copy short.
            (IPTC, None, Some(_)) => {}
            (IPTC, None, None) => return None,
            (id, ..) if COPIES.contains(&id) => {}
            _ => self.0.push(resource),
        }
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iptc(&self) -> Option<&[u8]> {
        self.0.iter().find(|resource| resource.id == IPTC).map(|resource| &resource.data[..])
    }

    /// Removes the IPTC location datasets, and returns whether there were any.
    pub fn remove_location(&mut self) -> bool {
        self.remove_datasets(&PLACES)
    }

    /// Removes thumbnails and previews, and returns whether there were any.
    pub fn remove_thumbnails(&mut self) -> bool {
        let removed = self.0.extract_if(.., |resource| THUMBNAILS.contains(&resource.id)).count();
        self.remove_datasets(&PREVIEW) || removed > 0
    }

    fn remove_datasets(&mut self, numbers: &[u8]) -> bool {
        let Some(iptc) = self.0.iter_mut().find(|resource| resource.id == IPTC) else {
            return false;
        };
        let mut kept = datasets(&iptc.data).unwrap_or_default();
        if kept.extract_if(.., |set| set[1] == 2 && numbers.contains(&set[2])).count() == 0 {
            return false;
        }
        iptc.data = kept.concat();
        self.0.retain(|resource| resource.id != IPTC_DIGEST);
        true
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let block = |Resource { id, name, data }: &Resource| {
            let (length, padding) = ((data.len() as u32).to_be_bytes(), &[0][..data.len() % 2]);
            [&b"8BIM"[..], &id.to_be_bytes(), name, &length, data, padding].concat()
        };
        self.0.iter().flat_map(block).collect()
    }
}

fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// Splits IPTC data into datasets, each with its marker, record and dataset numbers, length and value.
fn datasets(mut bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut all = Vec::new();
    while !is_padding(bytes) {
        let &[0x1c, _, _, high, low, ref rest @ ..] = bytes else { return None };
        let mut length = usize::from(u16::from_be_bytes([high & 0x7f, low]));
        if high >= 0x80 {
            // In an extended dataset, the length field gives the number of bytes that hold the real length.
            let digits = rest.get(..length).filter(|digits| digits.len() <= 4)?;
            length += digits.iter().fold(0, |sum, &digit| sum << 8 | usize::from(digit));
        }
        all.push(bytes.split_off(..5 + length)?);
    }
    Some(all)
}
