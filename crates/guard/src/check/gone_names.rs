//! Uses that no index shows: a word of a schema, a route in a string, and the parameters of the function that is edited.

use std::collections::{BTreeSet, HashSet};

use nexus_surface::{Hash, Kind, Language, words};

use super::stale_uses::may_not_fit;
use super::{Check, Findings, routes};
use crate::code::View;
use crate::plan::{Claim, Reach};
use crate::state::NameKind;
use crate::text::Text;
use crate::write::Write;
use crate::{Code, Finding, lines};

/// The most words of one write that are looked up, and the most that are kept of one file.
const LOOKED_UP: usize = 400;
const KEPT: usize = 20_000;
/// Words of the formats themselves, and of code, which name nothing.
const KEYWORDS: &str = "add all alter and array async await bigint bool boolean bytes case check class column const create \
    date def default delete description double drop else enum exists export false float for foreign from func function \
    import index input insert int int32 int64 integer into items json key let map message new none not null number object \
    optional primary properties public query references repeated required return returns rpc select self service set \
    string table text the this timestamp true type unique update uuid value values var varchar where with";

fn all_words(text: &str) -> impl Iterator<Item = &str> {
    let is_name = |word: &&str| word.len() > 2 && word.len() < 80 && !word.starts_with(|c: char| c.is_ascii_digit());
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_name)
}

/// Generated clients spell `user_id` as `userId`, and SQL ignores case.
fn folded(word: &str) -> String {
    word.replace('_', "").to_lowercase()
}

/// The names in a file that is not code. In prose and plain data, only a word of several parts is taken for one.
pub fn names_in(path: &str, text: &str) -> BTreeSet<String> {
    let ending = path.rsplit('.').next().unwrap_or_default();
    let is_schema = match ending {
        "sql" | "proto" | "graphql" | "graphqls" | "gql" | "prisma" | "thrift" | "avsc" | "xsd" => true,
        "json" | "yaml" | "yml" => {
            ["openapi", "swagger", "asyncapi", "json-schema"].iter().any(|sign| text.contains(sign))
        }
        "lock" | "svg" | "csv" | "log" | "map" => return BTreeSet::new(),
        _ => false,
    };
    let keywords: HashSet<_> = KEYWORDS.split(' ').collect();
    let is_compound = |word: &str| {
        word.trim_matches('_').contains('_')
            || word.as_bytes().windows(2).any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase())
    };
    let is_comment =
        |line: &&str| ["--", "//", "#", "description:", "summary:"].iter().any(|it| line.trim_start().starts_with(it));
    let words = text.lines().filter(|line| !is_schema || !is_comment(line)).flat_map(all_words);
    let names = words.filter(|word| is_schema || is_compound(word)).map(folded);
    names.filter(|name| !keywords.contains(name.as_str())).take(KEPT).collect()
}

impl Check<'_, '_> {
    pub(super) fn gone_names(&self, write: &Write, findings: &mut Findings) {
        let new_code = write.new_lines().join("\n");
        let mut seen = HashSet::new();
        for word in all_words(&new_code).filter(|word| seen.insert(*word)).take(LOOKED_UP) {
            for path in self.pins.files_with(NameKind::Word, &folded(word)) {
                findings.all.extend(self.gone_word(word, &path, write));
            }
        }
        let Some(language) = Language::of(&write.path) else { return };
        let mut claims = self.edited_functions(write);
        for line in write.new_lines().into_iter().filter(|line| line.contains('/')) {
            for address in words::of(language, line).into_iter().filter(|word| word.is_string) {
                claims.extend(self.called_routes(address.text, line));
            }
        }
        for claim in claims {
            let drift = self.drift(&claim);
            findings.all.extend(self.overlaps(&claim, &drift.current));
            for finding in drift.findings {
                let uses_gone_word = |word: &str| {
                    let has = |code: &Option<String>| code.iter().any(|code| all_words(code).any(|own| own == word));
                    has(&finding.before) && !has(&finding.after) && !KEYWORDS.split(' ').any(|keyword| keyword == word)
                };
                let is_unproven =
                    finding.code == Code::ContractChanged && !seen.iter().any(|word| uses_gone_word(word));
                findings.all.push(if is_unproven { may_not_fit(finding) } else { finding });
            }
            if claim.path != write.path {
                findings.files.insert(claim.path.clone());
                findings.claims.push(claim);
            }
        }
    }

    fn gone_word(&self, word: &str, path: &str, write: &Write) -> Option<Finding> {
        let (versions, current) = (self.pins.versions(path), self.worktree.disk.text(path));
        let name = folded(word);
        let line_with = |text: &Text| {
            text.lines().find(|line| all_words(line).any(|own| folded(own) == name)).map(|line| line.trim().to_owned())
        };
        let old = versions.iter().filter(|old| **old != current).find(|old| line_with(old).is_some())?;
        let has = |text: &Text| all_words(text).any(|own| own == word);
        let is_respelled = has(old) && !has(&current) && !path.ends_with(".sql");
        if line_with(&current).is_some() && !is_respelled {
            return None;
        }
        let before = line_with(old)?;
        let (old_lines, new_lines) = (lines::split(old), lines::split(&current));
        let hunks = lines::diff(&old_lines, &new_lines);
        let replaced =
            hunks.into_iter().find(|(gone, _)| old_lines[gone.clone()].iter().any(|line| line.trim() == before));
        let after = replaced.map(|(_, added)| new_lines[added].join("\n")).unwrap_or_default();
        let blame = self.blame(path, None, &|text| line_with(text).map(Hash::of));
        let message =
            format!("`{word}` is no longer in {path}, where this actor read it. This write to {} uses it.", write.path);
        Some(
            Finding::new(Code::NameGone, path, Some(word), message, ())
                .by(&blame.to_string())
                .showing(&before, after.trim()),
        )
    }

    fn called_routes(&self, address: &str, line: &str) -> Vec<Claim> {
        let mut paths = BTreeSet::new();
        for segment in routes::fixed_segments(address) {
            paths.extend(self.pins.files_with(NameKind::Route, segment));
        }
        let mut claims = Vec::new();
        for path in paths.iter().filter(|path| self.pins.text(path) != self.worktree.disk.text(path)) {
            if let Ok(surface) = &self.pins.source(path).surface {
                let called = routes::called(surface, address, line);
                claims.extend(called.iter().map(|route| self.claim(path, &route.name, Reach::Types)));
            }
        }
        claims
    }

    /// Whoever edits a function's body relies on its parameters.
    fn edited_functions(&self, write: &Write) -> Vec<Claim> {
        let is_quiet = write.believed == write.before && self.is_quiet(&write.path);
        if is_quiet || self.then.text(&write.path) != write.expected {
            return Vec::new();
        }
        let (source, parts) = (self.then.source(&write.path), lines::new_spans(&write.believed, &write.expected));
        let symbols = source.surface.iter().flat_map(|surface| &surface.symbols);
        let edited = symbols.filter(|symbol| {
            let next = parts.partition_point(|part| part.end <= symbol.span.0);
            matches!(symbol.kind, Kind::Function | Kind::Method)
                && parts.get(next).is_some_and(|part| part.start < symbol.span.1)
        });
        edited.take(super::MOST_SYMBOLS).map(|symbol| self.claim(&write.path, &symbol.name, Reach::Own)).collect()
    }
}
