//! Markdown, colour codes and citation marks, which carry no claim.

/// The length of the heading, quote, bullet or list marker that `line` starts with, or of all of it if it is a
/// code fence or a rule.
pub(super) fn line_marker(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let run = |accept: fn(&u8) -> bool| bytes.iter().take_while(|byte| accept(byte)).count();
    let spaced = |length: usize| matches!(bytes.get(length), Some(b' ' | b'\t')).then_some(length);
    match *bytes.first()? {
        b'`' | b'~' if line.starts_with("```") || line.starts_with("~~~") => {
            Some(3 + bytes[3..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count())
        }
        b'#' => spaced(run(|byte| *byte == b'#')),
        b'>' => spaced(1).filter(|_| !bytes.get(2).is_some_and(u8::is_ascii_digit)),
        b'-' | b'*' | b'+' | b'|' | b'=' | b':' => {
            let rule = run(|byte| b"-*|=: \t".contains(byte));
            let whole_line = matches!(bytes.get(rule), None | Some(b'\n' | b'\r'));
            if whole_line { Some(rule) } else { spaced(1).filter(|_| b"-*+".contains(&bytes[0])) }
        }
        b'0'..=b'9' => {
            let digits = run(u8::is_ascii_digit);
            let closed = digits <= 2 && matches!(bytes.get(digits), Some(b'.' | b')'));
            let has_text =
                || !matches!(line[digits + 1..].trim_start_matches(' ').bytes().next(), None | Some(b'\n' | b'\r'));
            spaced(digits + 1).filter(|_| closed && has_text())
        }
        _ => line.chars().next().filter(|first| "•◦▪‣·–—".contains(*first)).and_then(|first| spaced(first.len_utf8())),
    }
}

/// The length of the terminal colour code that `rest` starts with.
pub(super) fn colour_code(rest: &[u8]) -> Option<usize> {
    let parameters = rest.strip_prefix(b"\x1b[")?;
    let length = parameters.iter().take(24).position(|byte| !byte.is_ascii_digit() && *byte != b';')?;
    (parameters[length] == b'm').then_some(length + 3)
}

/// The length of the citation that `rest` starts with: `[1]`, `[^2]`, `[1][2]` one at a time.
pub(super) fn citation(rest: &[u8]) -> Option<usize> {
    let close = rest.iter().take(8).position(|&byte| byte == b']')?;
    let digits = rest[1..close].iter().filter(|byte| byte.is_ascii_digit()).count();
    let only_number = rest[1..close].iter().all(|byte| byte.is_ascii_digit() || *byte == b'^');
    (only_number && (1..=2).contains(&digits)).then_some(close + 1)
}

/// The length of the footnote digits that `rest` starts with, when it directly follows a word: `Holt1.`
///
/// Footnotes count up from 1, so other digits are only taken for one once the text has had its first.
pub(super) fn footnote(rest: &[u8], had_footnote: bool) -> Option<usize> {
    let length = rest.iter().take(5).take_while(|byte| byte.is_ascii_digit()).count();
    let digits = &rest[..length];
    let plausible = (had_footnote || digits.first() == Some(&b'1')) && digits.is_sorted_by(|a, b| a < b);
    let closes = matches!(rest.get(length), Some(b'.' | b',' | b';'))
        && !rest.get(length + 1).is_some_and(u8::is_ascii_alphanumeric);
    (length > 0 && plausible && closes).then_some(length)
}
