//! The classes and ids that a page's own style sheets hide or strike out, as word processors write them on export.

use std::collections::HashSet;

use super::words::Pattern;

pub(super) static HIDING: Pattern = Pattern::new(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden|line-through");
static SHOWING: Pattern = Pattern::new(r"(?i)display\s*:|visibility\s*:");
static SHEET: Pattern = Pattern::new(r"(?is)<style([^>]*)>(.*?)</style");
static COMMENT: Pattern = Pattern::new(r"(?s)/\*.*?\*/|<!--|-->");
/// A class or an id, as in `.old` and `#note`.
static NAME: Pattern = Pattern::new(r"[.#][A-Za-z0-9_-]+");
static ONE_NAME: Pattern = Pattern::new(r"^[A-Za-z0-9]*[.#][A-Za-z0-9_-]+$");

/// Selectors such as `.old` and `span.old`.
#[derive(Default)]
pub(super) struct Hidden(HashSet<String>);

impl Hidden {
    /// What another rule may show, such as a tab once it is opened, is not hidden.
    pub fn read(page: &str) -> Self {
        let (mut hidden, mut shown) = (HashSet::new(), HashSet::new());
        for sheet in SHEET.captures_iter(page) {
            let is_for_paper = sheet[1].contains("print");
            let mut depth = 0_usize;
            for piece in COMMENT.replace_all(&sheet[2], "").split('}') {
                depth += piece.matches('{').count();
                let mut parts = piece.rsplit('{');
                if let (Some(declarations), Some(head)) = (parts.next(), parts.next()) {
                    // An `@import` before the rule ends in a semicolon.
                    let selectors = head.rsplit(';').next().unwrap_or_default();
                    if !HIDING.is_match(declarations) && SHOWING.is_match(declarations) {
                        shown.extend(NAME.find_iter(selectors).map(|name| name.as_str().to_owned()));
                    } else if HIDING.is_match(declarations) && depth == 1 && !is_for_paper {
                        let plain = selectors.split(',').map(str::trim).filter(|own| ONE_NAME.is_match(own));
                        hidden.extend(plain.map(str::to_owned));
                    }
                }
                depth = depth.saturating_sub(1);
            }
        }
        hidden.retain(|selector| NAME.find(selector).is_some_and(|name| !shown.contains(name.as_str())));
        Self(hidden)
    }

    pub fn has(&self, tag: &str, classes: &str, id: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let mut names = classes.split_whitespace().map(|class| format!(".{class}")).chain([format!("#{id}")]);
        names.any(|name| self.0.contains(&name) || self.0.contains(&format!("{tag}{name}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_always_hidden_counts() {
        let hidden = Hidden::read(
            "<style>@import url(a.css);.old,span.c3{color:#000;text-decoration:line-through} /* .note{display:none} */
             #draft { display: none } .tab { display: none } .tab.open { display: block }
             @media print { .menu { display: none } } nav .item { display: none } .last{visibility:hidden}</style>
             <style media='print'>.screen { display: none }</style>",
        );
        for (tag, classes, id) in [("p", "big old", ""), ("span", "c3", ""), ("p", "", "draft"), ("p", "last", "")] {
            assert!(hidden.has(tag, classes, id), "{classes}{id}");
        }
        for class in ["c3", "note", "tab", "menu", "item", "screen", "draft"] {
            assert!(!hidden.has("p", class, ""), "{class}");
        }
    }
}
