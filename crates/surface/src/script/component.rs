//! The scripts inside Vue and Svelte components.

/// A component's scripts, with all else blanked so that every byte keeps its place.
pub(super) struct Scripts {
    pub text: String,
    /// A file's ending for their language.
    pub ending: &'static str,
}

pub(super) fn scripts(component: &str) -> Scripts {
    let mut scripts = Scripts { text: String::with_capacity(component.len()), ending: "js" };
    let mut rest = component;
    while let Some((attributes, start)) = next_script(rest) {
        if attributes.contains("tsx") {
            scripts.ending = "tsx";
        } else if ["\"ts\"", "'ts'", "=ts", "typescript"].iter().any(|sign| attributes.contains(sign)) {
            scripts.ending = "ts";
        }
        let end = rest[start..].find("</script").map_or(rest.len(), |length| start + length);
        // Data, such as JSON-LD, is no code.
        let code_start = if attributes.contains("json") { end } else { start };
        blank(&rest[..code_start], &mut scripts.text);
        scripts.text.push_str(&rest[code_start..end]);
        rest = &rest[end..];
    }
    blank(rest, &mut scripts.text);
    scripts
}

/// The attributes of the next `<script>` outside comments, and where its code starts.
fn next_script(text: &str) -> Option<(&str, usize)> {
    let mut from = 0;
    loop {
        from += text[from..].find('<')?;
        let tag = &text[from..];
        if tag.starts_with("<!--") {
            from += tag.find("-->")?;
        } else if tag.strip_prefix("<script").is_some_and(|rest| rest.starts_with(['>', ' ', '\n', '\t'])) {
            let length = tag_length(tag)?;
            return Some((&tag[..length], from + length));
        } else {
            from += 1;
        }
    }
}

/// A `>` in quotes, as in `generic="T extends List<U>"`, does not end a tag.
fn tag_length(tag: &str) -> Option<usize> {
    let mut quote = None;
    for (at, letter) in tag.char_indices() {
        match (quote, letter) {
            (None, '>') => return Some(at + 1),
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => {}
        }
    }
    None
}

fn blank(text: &str, blanked: &mut String) {
    blanked.extend(text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
}
