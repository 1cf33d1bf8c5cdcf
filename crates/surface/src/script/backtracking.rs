//! Refuses a script that would make the parser read the same tokens too many times.
//!
//! At a `(` or a `<` the parser tries one reading, and goes back if that fails. A default value or a computed key
//! inside such a try starts all of that anew, so the work can double with each level. The parser cannot be stopped once
//! it runs, so its work is estimated first.

/// The most token readings for any file, and for each of its tokens.
const READINGS: u64 = 1_000_000;
const READINGS_PER_TOKEN: u64 = 12;

/// An open bracket, or an open conditional arrow.
#[derive(Clone, Copy)]
struct Level {
    opener: u8,
    /// How often the expression that it is part of is read.
    rounds: u64,
    /// How many tries are open within that expression.
    tries: u64,
}

impl Level {
    const TOP: Self = Self { opener: 0, rounds: 1, tries: 0 };

    fn readings(self) -> u64 {
        self.rounds.saturating_mul(self.tries + 1)
    }

    fn inner(self, opener: u8, is_try: bool) -> Self {
        Self { opener, rounds: self.rounds, tries: self.tries + u64::from(is_try) }
    }

    /// An expression inside a pattern or a type, whose own tries are repeated in each of the outer ones.
    fn restarted(self, opener: u8) -> Self {
        Self { opener, rounds: self.readings(), tries: 0 }
    }
}

struct Scanner<'t> {
    text: &'t [u8],
    at: usize,
    levels: Vec<Level>,
    /// The last token.
    previous: &'t [u8],
    has_types: bool,
}

/// Where the work passes the limit, if it does.
pub(super) fn excess(text: &str, has_types: bool) -> Option<u32> {
    let mut scanner = Scanner { text: text.as_bytes(), at: 0, levels: Vec::new(), previous: b";", has_types };
    let (mut readings, mut allowed) = (0_u64, READINGS);
    while scanner.token() {
        readings = readings.saturating_add(scanner.level().readings());
        allowed += READINGS_PER_TOKEN;
        if readings > allowed {
            return Some(scanner.at as u32);
        }
    }
    None
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl Scanner<'_> {
    fn level(&self) -> Level {
        self.levels.last().copied().unwrap_or(Level::TOP)
    }

    fn rest(&self) -> &[u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Whether the last token ends a value, after which `(` is a call and `/` a division.
    fn follows_value(&self) -> bool {
        let is_keyword = matches!(
            self.previous,
            b"return"
                | b"async"
                | b"await"
                | b"yield"
                | b"as"
                | b"satisfies"
                | b"extends"
                | b"keyof"
                | b"new"
                | b"case"
        );
        !is_keyword && self.previous.last().is_some_and(|&last| is_word(last) || b")]\"'`".contains(&last))
    }

    /// Takes the next token. False at the end of the text.
    fn token(&mut self) -> bool {
        self.at += self.rest().len() - self.rest().trim_ascii_start().len();
        let start = self.at;
        let Some(&first) = self.text.get(start) else { return false };
        self.at += 1;
        let second = self.rest().first().copied().unwrap_or(0);
        match (first, second) {
            (b'/', b'/' | b'*') => {
                self.skip_comment(second);
                return true;
            }
            (b'/', _) if !self.follows_value() && self.previous != b"<" && second != b'>' => self.skip_quoted(b'/'),
            (b'"' | b'\'', _) => self.skip_quoted(first),
            (b'`', _) => self.skip_template(),
            (b'(', _) => self.levels.push(self.level().inner(first, self.may_open_parameters())),
            (b'{', _) => self.levels.push(self.level().inner(first, false)),
            (b'[', _) if self.has_types && self.is_in_braces() && !self.is_index() => {
                self.levels.push(self.level().restarted(first));
            }
            (b'[', _) => self.levels.push(self.level().inner(first, false)),
            (b')' | b']' | b'}', _) => self.close(),
            (b'<' | b'>' | b'!' | b'=', b'=') => {
                self.at += self.rest().iter().take_while(|&&byte| byte == b'=').count()
            }
            (b'<', _) if self.has_types => self.levels.push(self.level().inner(first, true)),
            (b'>', _) if self.level().opener == b'<' => _ = self.levels.pop(),
            (b'=', b'>') => self.at += 1,
            (b'=' | b'@', _) if self.has_types => {
                self.end_expression(b"<=");
                self.levels.push(self.level().restarted(b'='));
            }
            // In `a ? (b) : c => d`, the rest may be the body of an arrow with the result `c`.
            (b':', _) if self.previous == b")" && self.level().opener == b'?' => {
                self.levels.pop();
                self.levels.push(self.level().inner(b':', self.has_types && self.is_arrow_next()));
            }
            (b'?', _) if self.rest().trim_ascii_start().starts_with(b"(") => {
                self.levels.push(self.level().inner(first, false))
            }
            (b',', _) => self.end_expression(b"=?:"),
            (b';', _) => self.end_expression(b"<=?:"),
            (b'&', b'&') | (b'|', b'|') => self.end_expression(b"<"),
            _ if is_word(first) => self.at += self.rest().iter().take_while(|&&byte| is_word(byte)).count(),
            _ => {}
        }
        self.previous = &self.text[start..self.at.min(self.text.len())];
        true
    }

    fn is_in_braces(&self) -> bool {
        self.level().opener == b'{'
    }

    /// Whether a `[` indexes or follows `key:`, and so opens no computed key.
    fn is_index(&self) -> bool {
        self.previous == b":" || self.rest().starts_with(b"]")
    }

    fn is_arrow_next(&self) -> bool {
        self.rest().iter().find(|byte| b"=;,?:".contains(byte)) == Some(&b'=')
    }

    fn may_open_parameters(&self) -> bool {
        let rest = self.rest().trim_ascii_start();
        let after_name = rest[rest.iter().take_while(|&&byte| is_word(byte)).count()..].trim_ascii_start();
        let is_pattern = rest.starts_with(b"{") || rest.starts_with(b"[") || rest.starts_with(b"/*");
        let is_list =
            matches!(after_name, [b',', ..]) || matches!(after_name, [b'=', next, ..] if !b"=>".contains(next));
        !self.follows_value() && (is_pattern || is_list)
    }

    fn end_expression(&mut self, openers: &[u8]) {
        while openers.contains(&self.level().opener) {
            self.levels.pop();
        }
    }

    fn close(&mut self) {
        self.end_expression(b"<=?:");
        if self.levels.pop().is_some_and(|closed| closed.opener == b'`') {
            self.skip_template();
        }
    }

    fn skip_comment(&mut self, kind: u8) {
        let rest = self.rest();
        let length = match kind {
            b'/' => rest.iter().position(|&byte| byte == b'\n'),
            _ => rest[1..].windows(2).position(|pair| pair == b"*/").map(|at| at + 3),
        };
        self.at += length.unwrap_or(rest.len());
    }

    /// A quote with no end in its line opens nothing, as in the text of an element.
    fn skip_quoted(&mut self, quote: u8) {
        let mut at = self.at;
        while let Some(&byte) = self.text.get(at).filter(|&&byte| byte != b'\n') {
            at += if byte == b'\\' { 2 } else { 1 };
            if byte == quote {
                self.at = at;
                return;
            }
        }
    }

    fn skip_template(&mut self) {
        while let Some(&byte) = self.text.get(self.at) {
            self.at += if byte == b'\\' { 2 } else { 1 };
            if byte == b'`' {
                return;
            }
            if byte == b'$' && self.rest().starts_with(b"{") {
                self.at += 1;
                self.levels.push(self.level().inner(b'`', false));
                return;
            }
        }
    }
}
