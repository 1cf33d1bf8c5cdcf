//! What the bytes of a text mean in one font, and how wide they are.

use std::collections::{BTreeMap, HashMap};

use lopdf::{Dictionary, Document, Encoding, Object};

use crate::UNPACKED_BYTES;

/// The standard fonts come without widths. A guess is enough to tell a space from a gap between columns.
const USUAL_WIDTH: f32 = 500.0;
const COURIER_WIDTH: f32 = 600.0;

pub(super) struct Font<'a> {
    /// `None` if nothing in the file says which letters the font's codes stand for.
    encoding: Option<Encoding<'a>>,
    pub code_bytes: usize,
    pub has_widths: bool,
    /// By the first code of each range: its last code, and their width.
    widths: BTreeMap<u32, (u32, f32)>,
    default_width: f32,
    /// From the unit of the widths to the size of the font.
    scale: f32,
    glyphs: HashMap<u32, Glyph>,
}

pub(super) struct Glyph {
    /// U+FFFD if it is not known.
    pub text: String,
    pub width: f32,
}

impl<'a> Font<'a> {
    pub fn read(font: &'a Dictionary, file: &'a Document) -> Self {
        let get = |dictionary: &'a Dictionary, key: &[u8]| dictionary.get_deref(key, file).ok();
        let list = |dictionary, key: &[u8]| get(dictionary, key).and_then(|list| list.as_array().ok());
        let number = |object: &Object| file.dereference(object).ok()?.1.as_float().ok();
        let name = |key: &[u8]| get(font, key).and_then(|name| name.as_name().ok()).unwrap_or_default();

        let mut read = Self {
            encoding: font.get_font_encoding_with_limit(file, UNPACKED_BYTES).ok(),
            code_bytes: 1,
            has_widths: true,
            widths: BTreeMap::new(),
            default_width: if name(b"BaseFont").starts_with(b"Courier") { COURIER_WIDTH } else { USUAL_WIDTH },
            scale: list(font, b"FontMatrix").and_then(|matrix| number(matrix.first()?)).unwrap_or(0.001),
            glyphs: HashMap::new(),
        };
        let descendant = list(font, b"DescendantFonts").and_then(|fonts| file.dereference(fonts.first()?).ok());
        let Some(descendant) = descendant.and_then(|(_, font)| font.as_dict().ok()) else {
            let first = get(font, b"FirstChar").and_then(number).unwrap_or_default();
            read.add_widths(first as u32, list(font, b"Widths").into_iter().flatten().filter_map(number));
            read.has_widths = !read.widths.is_empty();
            return read;
        };

        // The library falls back on a one-byte encoding, which would make up letters for two-byte codes.
        read.encoding.take_if(|encoding| matches!(encoding, Encoding::OneByteEncoding(_)));
        read.code_bytes = 2;
        read.default_width = get(descendant, b"DW").and_then(number).unwrap_or(1000.0);
        // Each entry is `first [width …]` or `first last width`.
        let mut entries = list(descendant, b"W").into_iter().flatten().filter_map(|entry| file.dereference(entry).ok());
        while let (Some(first), Some((_, second))) =
            (entries.next().and_then(|(_, first)| number(first)), entries.next())
        {
            if let Ok(widths) = second.as_array() {
                read.add_widths(first as u32, widths.iter().filter_map(number));
            } else if let Some((last, width)) = number(second).zip(entries.next().and_then(|(_, width)| number(width)))
            {
                read.widths.insert(first as u32, (last as u32, width));
            }
        }
        read
    }

    fn add_widths(&mut self, first: u32, widths: impl Iterator<Item = f32>) {
        self.widths.extend((first..u32::MAX).zip(widths).map(|(code, width)| (code, (code, width))));
    }

    pub fn glyph(&mut self, bytes: &[u8]) -> &Glyph {
        let code = bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
        self.glyphs.entry(code).or_insert_with(|| {
            let text = self.encoding.as_ref().and_then(|encoding| encoding.bytes_to_string(bytes).ok());
            let range = self.widths.range(..=code).next_back().filter(|(_, (last, _))| code <= *last);
            let width = range.map_or(self.default_width, |(_, &(_, width))| width);
            Glyph { text: spelled_out(&text.unwrap_or_default()), width: width * self.scale }
        })
    }
}

/// Ligatures as their letters, and what is no letter as U+FFFD.
fn spelled_out(text: &str) -> String {
    let mut spelled = String::new();
    for letter in text.chars() {
        match letter {
            'ﬀ' => spelled.push_str("ff"),
            'ﬁ' => spelled.push_str("fi"),
            'ﬂ' => spelled.push_str("fl"),
            'ﬃ' => spelled.push_str("ffi"),
            'ﬄ' => spelled.push_str("ffl"),
            // The bullets of Word's symbol fonts.
            '\u{f0a7}' | '\u{f0b7}' => spelled.push('•'),
            '\u{ad}' => spelled.push('-'),
            _ if letter.is_whitespace() => spelled.push(' '),
            _ if letter.is_control() => spelled.push(char::REPLACEMENT_CHARACTER),
            _ => spelled.push(letter),
        }
    }
    if spelled.is_empty() { char::REPLACEMENT_CHARACTER.to_string() } else { spelled }
}
