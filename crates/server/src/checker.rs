//! The pack checker for browsers, which `scripts/checker.py` builds from the evidence crate.
//!
//! It is one page that works offline. The dashboard runs the same worker and program, so they are taken out of that page.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// One HTML file that checks a pack, with no network.
pub const PAGE: &str = include_str!("../checker.html");

/// The WebAssembly.
pub(crate) static PROGRAM: LazyLock<Vec<u8>> =
    LazyLock::new(|| BASE64_STANDARD.decode(embedded("program")).unwrap_or_default());

/// The script that runs the program on a file.
pub(crate) static WORKER: LazyLock<&str> = LazyLock::new(|| embedded("worker"));

fn embedded(id: &str) -> &'static str {
    let (_, rest) = PAGE.split_once(&format!(r#"<script type="text/plain" id="{id}">"#)).unwrap_or_default();
    rest.split_once("</script>").unwrap_or_default().0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_the_program_and_the_worker() {
        assert!(PROGRAM.starts_with(b"\0asm"));
        assert!(WORKER.contains("onmessage"));
    }
}
