//! The offline checker.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use serde::{Deserialize, Serialize};

use super::{Anchored, FORMAT, Pack, Proven, Seal, links, period, sealed_bytes, v05};
use crate::body::Verdict;
use crate::calls::Call;
use crate::tree::{self, Claim};
use crate::{Checkpoint, Cosignature, Envelope, KEYS_TRACE, KeyHistory, Result, Trust, invalid, json};

const TRACE_PACK_BYTES: u64 = 512 << 20;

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
    /// What happened in the period, if it is a period's pack. It means something only if the pack is verified.
    pub period: Option<period::Summary>,
    /// The anchors that only whoever can reach their service can confirm.
    pub anchors: Vec<Anchored>,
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

/// Checks a pack of a trace or of a period, ours or of version 0.5. Fails only if `text` is no pack at all.
pub fn check(text: &str, trust: &Trust) -> Result<Report> {
    if period::is_start_of_pack(text.as_bytes()) {
        return Ok(period::check(text.as_bytes(), trust, &mut |_| {}));
    }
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

/// As [`check`], for a pack of any size. A period's pack is checked as it is read, and `visit` gets its calls.
pub fn check_stream(mut pack: impl Read, trust: &Trust, visit: &mut dyn FnMut(Call)) -> Result<Report> {
    let unreadable = |cause: std::io::Error| invalid(format!("the pack cannot be read: {cause}"));
    let mut bytes = Vec::new();
    pack.by_ref().take(period::START_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    if period::is_start_of_pack(&bytes) {
        return Ok(period::check(bytes.chain(pack), trust, visit));
    }
    pack.take(TRACE_PACK_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    require!((bytes.len() as u64) < TRACE_PACK_BYTES, "the pack of a trace has at most {} MiB", TRACE_PACK_BYTES >> 20);
    check(str::from_utf8(&bytes).map_err(|_| invalid("not a pack: it is not UTF-8 text"))?, trust)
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

/// What both kinds of pack say of the log that they come from.
pub(super) struct Origin<'a> {
    pub format: &'a str,
    /// The JSON object that has the seal.
    pub sealed: &'a str,
    pub seal: &'a Seal,
    pub key_history: &'a [Proven],
    pub checkpoint: &'a str,
}

/// Checks the keys, the trust in them, the seal and the checkpoint.
pub(super) fn check_origin(origin: &Origin, trust: &Trust, report: &mut Report) -> Option<(KeyHistory, Checkpoint)> {
    let seal = origin.seal;
    let history = KeyHistory::replay(seal.kid.did(), origin.key_history.iter().map(|proven| &proven.entry));
    let history = report.need("keys", history, |history| match history.keys().count() {
        1 => "the log has had one key, which its DID spells out".to_owned(),
        count => format!("the log has had {count} keys, each endorsed by the one before"),
    })?;
    let (kid, key) = history.current();
    report.add("trust", history.trusted_by(trust).map(|kid| format!("{kid} is in the trust file")));

    let check_seal = || {
        let bytes = sealed_bytes(origin.format, origin.sealed)?;
        require!(
            seal.kid == *kid && key.verifies_base64(&bytes, &seal.value),
            "the pack was changed after it was signed"
        );
        Ok("what the seal covers is as it was exported".to_owned())
    };
    report.add("seal", check_seal());
    let checkpoint = Checkpoint::open(origin.checkpoint, [key]).and_then(|checkpoint| {
        require!(checkpoint.origin == history.did(), "the checkpoint is of another log");
        Ok(checkpoint)
    });
    let tree = report.need("checkpoint", checkpoint, |tree| format!("a signed tree of {} entries", tree.size))?;
    Some((history, tree))
}

fn check_ours(text: &str, trust: &Trust, report: &mut Report) -> Option<()> {
    let (pack, seal) = report.need("format", read(text), |_| FORMAT.to_owned())?;
    let origin = Origin {
        format: FORMAT,
        sealed: text,
        seal: &seal,
        key_history: &pack.key_history,
        checkpoint: &pack.checkpoint,
    };
    let (history, tree) = check_origin(&origin, trust, report)?;

    report.envelopes = pack.entries.iter().map(|proven| proven.entry.envelope.clone()).collect();
    report.add("inclusion", inclusion(&pack.entries, &tree).and_then(|_| inclusion(&pack.key_history, &tree)));
    report.add("trace", trace(&pack));
    report.add("signatures", signatures(&pack, &history, trust));
    report.add("links", links::check(&report.envelopes));
    if !pack.disclosures.is_empty() {
        report.add("content", disclosures(&pack));
    }
    let end = pack.entries.iter().map(|proven| proven.entry.index.saturating_add(1)).max().unwrap_or_default();
    check_anchors(&pack.anchors, end, (&history, &tree), trust, report);
    report.pack = Some(pack);
    Some(())
}

/// Each anchor must be of a checkpoint that has the first `end` entries.
pub(super) fn check_anchors(
    anchors: &[Anchored],
    end: u64,
    (history, tree): (&KeyHistory, &Checkpoint),
    trust: &Trust,
    report: &mut Report,
) {
    if anchors.is_empty() {
        return;
    }
    report.add("consistency", consistency(anchors, end, tree, history));
    for anchored in anchors {
        if anchored.is_witness() {
            witness(anchored, trust, report);
        } else {
            report.anchors.push(anchored.clone());
        }
    }
}

pub(super) fn inclusion(entries: &[Proven], tree: &Checkpoint) -> Result<String> {
    for Proven { entry, proof } in entries {
        tree::check(Claim::Includes(entry.index), entry.hash()?, proof, tree)?;
    }
    Ok("every entry is in that tree".to_owned())
}

fn trace(pack: &Pack) -> Result<String> {
    require!(!pack.entries.is_empty(), "the pack has no entries");
    let own = pack.entries.iter().filter(|proven| proven.entry.envelope.header.trace_id == pack.trace_id);
    let verdicts = own.filter_map(|proven| proven.entry.envelope.body::<Verdict>().ok());
    let mut traces: HashSet<String> = verdicts.flat_map(|verdict| verdict.calls.unwrap_or_default()).collect();
    let of_calls = if traces.is_empty() { "" } else { " or of a call that its verdict rests on" };
    traces.insert(pack.trace_id.clone());
    for (entries, traces) in [(&pack.entries, traces), (&pack.key_history, HashSet::from([KEYS_TRACE.to_owned()]))] {
        require!(entries.is_sorted_by(|a, b| a.entry.index < b.entry.index), "the entries are out of order");
        let mut earlier = HashSet::new();
        for Proven { entry, .. } in entries {
            require!(traces.contains(&entry.envelope.header.trace_id), "entry {} is of another trace", entry.index);
            require!(
                entry.parents.iter().all(|parent| earlier.contains(parent)),
                "a parent of entry {} is missing",
                entry.index
            );
            earlier.insert(entry.hash()?);
        }
    }
    Ok(format!("every entry is of {}{of_calls}, and follows its parents", pack.trace_id))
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
        disclosure.check(envelopes.get(&disclosure.index).copied())?;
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

fn consistency(anchors: &[Anchored], end: u64, tree: &Checkpoint, history: &KeyHistory) -> Result<String> {
    for anchored in anchors {
        let earlier = Checkpoint::open(&anchored.checkpoint, history.keys().map(|(_, key)| key))?;
        let has_all = end <= earlier.size;
        require!(earlier.origin == tree.origin && has_all, "an anchored checkpoint does not have these entries");
        tree::check(Claim::Extends(earlier.size), earlier.root, &anchored.proof, tree)?;
    }
    Ok("each anchored checkpoint has these entries, and the log extends it".to_owned())
}
