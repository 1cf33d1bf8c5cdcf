//! The offline checker.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Anchored, FORMAT, Pack, Proven, Seal, links, sealed_bytes, v05};
use crate::tree::{self, Claim};
use crate::{Checkpoint, Cosignature, Envelope, KEYS_TRACE, KeyHistory, Result, Trust, invalid, json};

/// How one check went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It holds.
    Ok,
    /// It does not, so the pack is not verified.
    Failed,
    /// It needs something that was not given or could not be reached. The pack does not rest on it.
    Unchecked,
}

/// One check of a pack.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// What was checked.
    pub name: &'static str,
    /// How it went.
    pub status: Outcome,
    /// What was found.
    pub detail: String,
}

/// What the checker found.
#[derive(Debug, Default)]
pub struct Report {
    /// The checks, in the order that they ran.
    pub checks: Vec<Check>,
    /// The envelopes of the trace, in order. They mean something only if the pack is verified.
    pub envelopes: Vec<Envelope>,
    /// The pack, if it is one of ours and could be read.
    pub pack: Option<Pack>,
}

impl Report {
    /// Whether the pack is verified.
    pub fn is_verified(&self) -> bool {
        !self.checks.is_empty() && self.checks.iter().all(|check| check.status != Outcome::Failed)
    }

    /// Records a check that holds with this detail, or fails for this cause.
    pub fn add(&mut self, name: &'static str, result: Result<String>) {
        let status = if result.is_ok() { Outcome::Ok } else { Outcome::Failed };
        self.checks.push(Check { name, status, detail: result.unwrap_or_else(|cause| cause.0) });
    }

    /// Records a check that the later ones need the result of.
    pub(super) fn need<T>(
        &mut self,
        name: &'static str,
        result: Result<T>,
        detail: impl Fn(&T) -> String,
    ) -> Option<T> {
        self.add(name, result.as_ref().map(detail).map_err(Clone::clone));
        result.ok()
    }
}

/// Checks a pack, ours or of version 0.5. Fails only if `text` is no pack at all.
pub fn check(text: &str, trust: &Trust) -> Result<Report> {
    let members = json::members(text).map_err(|cause| invalid(format!("not a pack: {cause}")))?;
    let has = |name: &str| members.iter().any(|(key, _)| key == name);
    let mut report = Report::default();
    if has("format") || has("seal") || has("checkpoint") {
        check_ours(text, trust, &mut report);
    } else {
        require!(has("entries") || has("inclusionProofs"), "not a pack: it has no entries");
        v05::check(text, trust, &mut report);
    }
    Ok(report)
}

fn read(text: &str) -> Result<(Pack, Seal)> {
    #[derive(Deserialize)]
    struct Outline {
        format: String,
        seal: Seal,
    }
    let Outline { format, seal } = serde_json::from_str(text)?;
    require!(format == FORMAT, "the format is `{format}`, and this version of Nexus reads `{FORMAT}`");
    Ok((serde_json::from_str(text)?, seal))
}

fn check_ours(text: &str, trust: &Trust, report: &mut Report) -> Option<()> {
    let (pack, seal) = report.need("format", read(text), |_| FORMAT.to_owned())?;
    let history = KeyHistory::replay(seal.kid.did(), pack.key_history.iter().map(|proven| &proven.entry));
    let history = report.need("keys", history, |history| match history.keys().count() {
        1 => "the log has had one key, which its DID spells out".to_owned(),
        count => format!("the log has had {count} keys, each endorsed by the one before"),
    })?;
    let (kid, key) = history.current();
    report.add("trust", history.trusted_by(trust).map(|kid| format!("{kid} is in the trust file")));

    let is_sealed = sealed_bytes(text).map(|bytes| seal.kid == *kid && key.verifies_base64(&bytes, &seal.value));
    report.add(
        "seal",
        is_sealed.and_then(|is_sealed| {
            require!(is_sealed, "the pack was changed after it was signed");
            Ok("nothing was added, changed or left out since the export".to_owned())
        }),
    );
    let checkpoint = Checkpoint::open(&pack.checkpoint, [key]).and_then(|checkpoint| {
        require!(checkpoint.origin == history.did(), "the checkpoint is of another log");
        Ok(checkpoint)
    });
    let tree = report.need("checkpoint", checkpoint, |tree| format!("a signed tree of {} entries", tree.size))?;

    report.envelopes = pack.entries.iter().map(|proven| proven.entry.envelope.clone()).collect();
    report.add("inclusion", inclusion(&pack, &tree));
    report.add("trace", trace(&pack));
    report.add("signatures", signatures(&pack, &history, trust));
    report.add("links", links::check(&report.envelopes));
    if !pack.disclosures.is_empty() {
        report.add("content", disclosures(&pack));
    }
    if !pack.anchors.is_empty() {
        report.add("consistency", consistency(&pack, &tree, &history));
        pack.anchors
            .iter()
            .filter(|anchored| anchored.is_witness())
            .for_each(|anchored| witness(anchored, trust, report));
    }
    report.pack = Some(pack);
    Some(())
}

fn inclusion(pack: &Pack, tree: &Checkpoint) -> Result<String> {
    for Proven { entry, proof } in pack.entries.iter().chain(&pack.key_history) {
        tree::check(Claim::Includes(entry.index), entry.hash()?, proof, tree)?;
    }
    Ok("every entry is in that tree".to_owned())
}

fn trace(pack: &Pack) -> Result<String> {
    require!(!pack.entries.is_empty(), "the pack has no entries");
    for (entries, trace_id) in [(&pack.entries, &*pack.trace_id), (&pack.key_history, KEYS_TRACE)] {
        require!(entries.is_sorted_by(|a, b| a.entry.index < b.entry.index), "the entries are out of order");
        let mut earlier = HashSet::new();
        for Proven { entry, .. } in entries {
            require!(entry.envelope.header.trace_id == trace_id, "entry {} is of another trace", entry.index);
            require!(
                entry.parents.iter().all(|parent| earlier.contains(parent)),
                "a parent of entry {} is missing",
                entry.index
            );
            earlier.insert(entry.hash()?);
        }
    }
    Ok(format!("every entry is of {}, and follows its parents", pack.trace_id))
}

fn signatures(pack: &Pack, history: &KeyHistory, trust: &Trust) -> Result<String> {
    for Proven { entry, .. } in &pack.entries {
        entry.envelope.verify(|kid| history.key_at(kid, entry.index, trust))?;
    }
    Ok("every envelope is signed by this log, or by a key in the trust file".to_owned())
}

fn disclosures(pack: &Pack) -> Result<String> {
    let envelopes: HashMap<_, _> =
        pack.entries.iter().map(|proven| (proven.entry.index, &proven.entry.envelope)).collect();
    for disclosure in &pack.disclosures {
        let committed = envelopes.get(&disclosure.index).and_then(|envelope| disclosure.part.commitment_in(envelope));
        let matches = committed == Some(disclosure.content()?.commitment());
        require!(matches, "the content disclosed for entry {} is not what was signed", disclosure.index);
    }
    Ok("all disclosed content is what was signed".to_owned())
}

fn witness(anchored: &Anchored, trust: &Trust, report: &mut Report) {
    let cosignature = Cosignature::deserialize(&anchored.anchor);
    if let Ok(Cosignature { kid, .. }) = &cosignature
        && trust.key(kid).is_err()
    {
        return report.checks.push(Check {
            name: "witness",
            status: Outcome::Unchecked,
            detail: format!("{kid} is not in the trust file"),
        });
    }
    let check = || {
        let cosignature = cosignature?;
        cosignature.verify(&Checkpoint::read_unsigned(&anchored.checkpoint)?, &trust.key(&cosignature.kid)?)?;
        Ok(format!("{} has seen this history of the log, and no other", cosignature.kid))
    };
    report.add("witness", check());
}

fn consistency(pack: &Pack, tree: &Checkpoint, history: &KeyHistory) -> Result<String> {
    for anchored in &pack.anchors {
        let earlier = Checkpoint::open(&anchored.checkpoint, history.keys().map(|(_, key)| key))?;
        let has_all = pack.entries.iter().all(|proven| proven.entry.index < earlier.size);
        require!(earlier.origin == tree.origin && has_all, "an anchored checkpoint does not have these entries");
        tree::check(Claim::Extends(earlier.size), earlier.root, &anchored.proof, tree)?;
    }
    Ok("each anchored checkpoint has these entries, and the log extends it".to_owned())
}
