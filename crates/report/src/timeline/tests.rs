use nexus_evidence::Digest;
use nexus_evidence::body::{Acceptance, Decision, Execution, Intent, Settlement, Status};
use nexus_store::{Logged, Store, Tx, new_trace_id};
use serde_json::{from_value, json};

use super::*;

const HASH: Digest = Digest([0; 32]);

fn store() -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("home")).unwrap();
    (folder, store)
}

/// Logs a call as far as its acceptance.
fn admit(tx: &mut Tx, agent: &str, tool: &str, decision: Decision) -> Result<Logged> {
    let trace_id = new_trace_id();
    let intent = json!({
        "expires_at": "2100-01-01T00:00:00.000Z",
        "initiator": { "did": "did:example:agent", "name": agent },
        "target": { "did": "did:example:tool", "tool_name": tool },
        "payload": { "args_hash": HASH, "nonce": "1" },
    });
    let intent = tx.record(&trace_id, &from_value::<Intent>(intent).unwrap(), &[])?;
    let acceptance = json!({ "intent_hash": HASH, "decision": decision, "policy_eval_hash": HASH, "cost": "0.1" });
    tx.record(&trace_id, &from_value::<Acceptance>(acceptance).unwrap(), &[&intent])
}

fn complete(tx: &mut Tx, acceptance: &Logged) -> Result<Logged> {
    let execution =
        Execution { intent_hash: HASH, status: Status::Completed, acceptance_hash: None, result: None, note: None };
    tx.record(&acceptance.envelope.header.trace_id, &execution, &[acceptance])
}

fn refuse_many(store: &mut Store, count: usize) {
    store.write(|tx| (0..count).try_for_each(|_| admit(tx, "clerk", "pay", Decision::Rejected).map(drop))).unwrap();
}

/// The outcomes of the calls that pass the filter, as `COUNT OUTCOME`.
fn outcomes(store: &mut Store, timeline: &mut Timeline, filter: &TimelineFilter) -> Vec<String> {
    let read = store.read(|log| {
        assert_eq!(timeline.catch_up(log, &|_| None, || true)?, 0);
        let tally = timeline.find(log, filter, None, 1)?.tally;
        let counts = tally.outcomes.get("call").into_iter().flatten();
        Ok::<_, Error>(counts.map(|(outcome, count)| format!("{count} {outcome}")).collect())
    });
    read.unwrap()
}

#[test]
fn words_match_in_any_order_and_an_id_finds_its_call() {
    let (_folder, mut store) = store();
    let refusal = store.write(|tx| {
        let accepted = admit(tx, "Clerk", "transfer", Decision::Accepted)?;
        complete(tx, &accepted)?;
        admit(tx, "scout", "search", Decision::Accepted)?;
        admit(tx, "scout", "transfer", Decision::Rejected)
    });
    let trace_id = refusal.unwrap().envelope.header.trace_id;
    let mut timeline = Timeline::default();
    let mut search = |words: &str| {
        outcomes(&mut store, &mut timeline, &TimelineFilter { words: words.to_owned(), ..TimelineFilter::default() })
    };
    assert_eq!(search("TRANSFER clerk"), ["1 completed"]);
    assert_eq!(search("clerk calls transfer"), ["1 completed"]);
    assert_eq!(search("refused"), ["1 refused"]);
    assert_eq!(search("scout"), ["1 refused", "1 running"]);
    assert_eq!(search(&trace_id), ["1 refused"]);
    assert!(search(&format!("clerk {trace_id}")).is_empty());
}

#[test]
fn a_call_that_ends_much_later_is_still_one_row() {
    let (_folder, mut store) = store();
    let (all, mut timeline) = (TimelineFilter::default(), Timeline::default());
    let accepted = store.write(|tx| admit(tx, "clerk", "pay", Decision::Accepted)).unwrap();
    refuse_many(&mut store, 600);
    assert_eq!(store.read(|log| timeline.catch_up(log, &|_| None, || false)).unwrap(), 1202 - STEP);
    assert_eq!(outcomes(&mut store, &mut timeline, &all), ["600 refused", "1 running"]);

    store.write(|tx| complete(tx, &accepted)).unwrap();
    for timeline in [&mut timeline, &mut Timeline::default()] {
        assert_eq!(outcomes(&mut store, timeline, &all), ["1 completed", "600 refused"]);
    }
}

#[test]
fn a_full_timeline_says_so() {
    let (_folder, mut store) = store();
    refuse_many(&mut store, 600);
    let mut timeline = Timeline::within(100 * ROW_BYTES);
    assert_eq!(outcomes(&mut store, &mut timeline, &TimelineFilter::default()), ["512 refused"]);
    assert!(timeline.full_since().is_some());
}

#[test]
fn a_search_says_when_an_id_is_in_too_many_entries() {
    let (_folder, mut store) = store();
    refuse_many(&mut store, 101);
    let mut timeline = Timeline::default();
    store.read(|log| timeline.catch_up(log, &|_| None, || true)).unwrap();
    for (words, may_miss_ids) in [(HASH.to_string(), true), ("clerk".to_owned(), false)] {
        let filter = TimelineFilter { words, ..TimelineFilter::default() };
        assert_eq!(store.read(|log| timeline.find(log, &filter, None, 1)).unwrap().may_miss_ids, may_miss_ids);
    }
}

#[test]
fn what_is_pruned_is_no_longer_counted() {
    let (_folder, mut store) = store();
    let (all, mut timeline) = (TimelineFilter::default(), Timeline::default());
    refuse_many(&mut store, 3);
    assert_eq!(outcomes(&mut store, &mut timeline, &all), ["3 refused"]);
    store.prune(Timestamp::now(), 4, HASH).unwrap();
    assert_eq!(outcomes(&mut store, &mut timeline, &all), ["1 refused"]);
}

#[test]
fn a_span_has_its_first_moment_and_not_its_last() {
    let (_folder, mut store) = store();
    let times =
        ["2026-03-01T00:00:00Z", "2026-03-02T00:00:00Z", "2026-03-03T00:00:00Z"].map(|time| time.parse().unwrap());
    for (time, kind) in times.into_iter().zip(["escrow_release", "clawback", "escrow_release"]) {
        let moves = json!([{ "kind": kind, "party": "atlas", "amount": 1e-6 }]);
        let step = json!({ "step": "released", "actor": "nexus", "facts": { "moves": moves } });
        let settlement = from_value::<Settlement>(step).unwrap();
        store.write_at(|| time, |tx| tx.record(&new_trace_id(), &settlement, &[])).unwrap();
    }
    let mut timeline = Timeline::default();
    store.read(|log| timeline.catch_up(log, &|_| None, || true)).unwrap();
    let paid: Vec<_> = timeline.tallies(&times).iter().map(|tally| tally.credits_paid.to_string()).collect();
    assert_eq!(paid, ["0.000001", "-0.000001"]);
    assert_eq!(Vec::from_iter(timeline.choices().agents), ["atlas"]);
}
