//! Users' text in XML and HTML.

use crate::terminal::inert;

/// Each report has this near its start, by which a later run knows it from a document.
pub const GENERATOR: &str = r#""nexus verify""#;

/// `text` as it may stand in an element or an attribute. XML has no way to write most control characters.
pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
