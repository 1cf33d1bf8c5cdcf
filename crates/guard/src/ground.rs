//! Turns what an actor says that it relies on into symbols that exist.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use nexus_surface::{Kind, Language, Symbol};

use crate::code::{self, Lookup, View};
use crate::{Reference, Scanned, Weight};

const NEAR_NAMES: usize = 5;
/// A phrase that this many symbols answer to names none of them.
const TOO_COMMON: usize = 4;
const PHRASE_WORDS: usize = 6;

fn symbols(scan: &[Scanned]) -> impl Iterator<Item = (&str, &Symbol)> {
    scan.iter().flat_map(|file| {
        file.surface.iter().flat_map(|surface| &surface.symbols).map(|symbol| (file.path.as_str(), symbol))
    })
}

/// The symbols that a reference stands for: itself, or all that its file exports. `scan` is only asked for on a miss.
pub(crate) fn ground<'s>(
    view: &dyn View,
    wanted: &Reference,
    scan: &dyn Fn() -> &'s [Scanned],
) -> Result<Vec<Reference>> {
    let Reference { path, symbol } = wanted;
    let is_source = Language::of(path).is_some() && !view.text(path).is_empty();
    let Some(name) = symbol else {
        if !is_source {
            bail!("{wanted} is no source file. Name a symbol as PATH#SYMBOL");
        }
        return match &view.source(path).surface {
            Ok(surface) => Ok(surface
                .symbols
                .iter()
                .filter(|symbol| symbol.is_public && symbol.kind != Kind::Method)
                .map(|symbol| Reference::to(path, &symbol.name))
                .collect()),
            Err(cause) => bail!("{path} does not parse ({cause}), so nothing in it can be pinned"),
        };
    };
    for spelling in [name.clone(), name.replace("::", ".")].iter().filter(|_| is_source) {
        match code::find(view, path, spelling) {
            Lookup::Found(_) => return Ok(vec![Reference::to(path, spelling)]),
            Lookup::Unparsed(path, cause) => bail!("{path} does not parse ({cause}), so `{name}` cannot be pinned"),
            Lookup::Missing => {}
        }
    }
    let defined = symbols(scan()).filter(|(_, symbol)| symbol.kind != Kind::Reexport);
    let wanted_name = name.to_lowercase();
    let nearness = |(file, symbol): (&str, &Symbol)| {
        let own = symbol.name.to_lowercase();
        let alike = [&own, own.rsplit('.').next().unwrap_or_default()].map(|own| {
            strsim::normalized_damerau_levenshtein(own, &wanted_name).max(strsim::sorensen_dice(own, &wanted_name))
        });
        (alike[0].max(alike[1] - 0.01) + if file == path { 0.25 } else { 0.0 }, Reference::to(file, &symbol.name))
    };
    let mut near: Vec<_> = defined.map(nearness).filter(|(score, _)| *score >= 0.45).collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    let exact: Vec<_> = near.iter().map(|(_, found)| found).filter(|found| found.symbol == *symbol).collect();
    let names: Vec<_> = near.iter().take(NEAR_NAMES).map(|(_, found)| found.to_string()).collect();
    let hint =
        if names.is_empty() { "see `nexus scan`".to_owned() } else { format!("near names: {}", names.join(", ")) };
    match exact[..] {
        [only] if path.is_empty() => Ok(vec![only.clone()]),
        [_, _, ..] if path.is_empty() => bail!("several files have `{name}`; {hint}"),
        _ if path.is_empty() => bail!("there is no symbol `{name}`; {hint}"),
        _ if !is_source => bail!("there is no source file {path}; {hint}"),
        _ => bail!("{path} has no symbol `{name}`; {hint}"),
    }
}

/// The words of a name or a sentence, in lower case: `getUserByID` is `get user by id`.
pub(crate) fn words(text: &str) -> Vec<String> {
    let (mut words, letters) = (vec![String::new()], text.chars().collect::<Vec<_>>());
    for (at, letter) in letters.iter().enumerate() {
        let is_hump = at > 0
            && letter.is_uppercase()
            && (letters[at - 1].is_lowercase() || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        if !letter.is_alphanumeric() || is_hump {
            words.push(String::new());
        }
        words
            .last_mut()
            .into_iter()
            .filter(|_| letter.is_alphanumeric())
            .for_each(|word| word.extend(letter.to_lowercase()));
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The symbols that a description names: as code spells them, or in plain words, which weighs less.
pub fn named_in(description: &str, scan: &[Scanned]) -> Vec<(Reference, Weight)> {
    let said = words(description);
    let phrases: BTreeSet<_> = (1..=PHRASE_WORDS).flat_map(|length| said.windows(length)).map(<[_]>::concat).collect();
    let spelled: BTreeSet<_> = description
        .split(|c: char| !c.is_alphanumeric() && !"_$.".contains(c))
        .map(|word| word.trim_matches('.'))
        .collect();
    let mut matches = BTreeMap::<_, Vec<_>>::new();
    for (path, symbol) in symbols(scan).filter(|(_, symbol)| !matches!(symbol.kind, Kind::Reexport | Kind::Test)) {
        let own = symbol.name.rsplit('.').next().unwrap_or_default();
        let is_compound = |name: &str| words(name).len() > 1;
        let is_marked =
            |name: &str| description.contains(&format!("`{name}`")) || description.contains(&format!("{name}("));
        let is_code = |name: &str| {
            spelled.contains(name)
                && (is_compound(name)
                    || is_marked(name)
                    || name.starts_with(char::is_uppercase) && !description.starts_with(name))
        };
        let weight = match symbol.kind {
            Kind::Route => symbol.name.split_once(' ').and_then(|(_, route)| {
                let is_said = |text: &str| {
                    description.match_indices(text).any(|(at, _)| {
                        !description[at + text.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '/')
                    })
                };
                [(&*symbol.name, Weight::Medium), (route, Weight::Low)]
                    .into_iter()
                    .find(|(text, _)| route.len() > 1 && is_said(text))
                    .map(|(_, weight)| weight)
            }),
            _ if is_code(&symbol.name) || is_code(own) && (is_compound(own) || is_marked(own)) => Some(Weight::Medium),
            _ => {
                let is_said = |name: &str| phrases.contains(&words(name).concat());
                let is_plain = is_said(&symbol.name) && own.len() > 3 || is_compound(own) && is_said(own);
                (symbol.is_public && is_plain).then_some(Weight::Low)
            }
        };
        let key = if symbol.kind == Kind::Route {
            symbol.name.split(' ').nth(1).unwrap_or_default().to_owned()
        } else {
            words(own).concat()
        };
        if let Some(weight) = weight {
            matches.entry(key).or_default().push((Reference::to(path, &symbol.name), weight));
        }
    }
    let choose = |mut rivals: Vec<(Reference, Weight)>| {
        let rank = |(found, weight): &(Reference, Weight)| {
            (
                description.contains(&found.path),
                *weight,
                found.symbol.as_deref().is_some_and(|name| spelled.contains(name)),
            )
        };
        let best = rivals.iter().map(rank).max();
        rivals.retain(|rival| Some(rank(rival)) == best);
        if rivals.len() < TOO_COMMON { rivals } else { Vec::new() }
    };
    matches.into_values().flat_map(choose).collect()
}

/// The public symbols that share most words with a description, for a model to choose from.
pub fn candidates(description: &str, scan: &[Scanned], count: usize) -> Vec<Reference> {
    let stems =
        |text: &str| words(text).into_iter().map(|word| word.chars().take(5).collect()).collect::<BTreeSet<String>>();
    let said = stems(description);
    let public = symbols(scan).filter(|(_, symbol)| symbol.is_public && symbol.kind != Kind::Reexport);
    let score =
        |path: &str, name: &str| 2 * stems(name).intersection(&said).count() + stems(path).intersection(&said).count();
    let mut scored: Vec<_> =
        public.map(|(path, symbol)| (std::cmp::Reverse(score(path, &symbol.name)), path, &symbol.name)).collect();
    scored.sort_unstable();
    scored.into_iter().take(count).map(|(_, path, name)| Reference::to(path, name)).collect()
}
