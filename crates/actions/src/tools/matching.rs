//! Finds the calls that could have done what a statement says was done.

use super::attempt::{Attempt, Effect};
use super::deed::{Deed, Voice};
use super::verbs::{Families, singular};
use crate::Outcome;

pub(super) enum Match {
    /// This call is the one. Of several, it is the one that went worst.
    Sure(usize),
    /// Only a reader can tell whether this call did it.
    Possible(usize),
    None,
}

pub(super) fn find(deed: &Deed, attempts: &[Attempt]) -> Match {
    let scores = attempts.iter().enumerate().filter_map(|(at, attempt)| Some((score(deed, attempt)?, at)));
    let Some((_, best)) = scores.max() else {
        let is_possible = |attempt: &Attempt| {
            let is_open = attempt.effect == Effect::Unknown || attempt.effect == Effect::Changes && !deed.is_known();
            is_open && (!attempt.is_shell() || shared_words(deed, attempt) > 0)
        };
        return attempts.iter().rposition(is_possible).map_or(Match::None, Match::Possible);
    };
    let same_tool = || (0..attempts.len()).filter(|&at| attempts[at].tool == attempts[best].tool);
    let last_try = |at: usize| same_tool().rfind(|&later| attempts[at].is_repeated_by(&attempts[later])).unwrap_or(at);

    // The last run counts: for each thing that the statement names, or else for the tool.
    let named: Vec<usize> =
        same_tool().filter(|&at| names_target(deed, &attempts[at])).rev().take(16).map(last_try).collect();
    let chosen = match named.iter().find(|&&at| attempts[at].outcome != Outcome::Succeeded).or(named.first()) {
        Some(&at) => at,
        None if attempts[best].outcome == Outcome::Succeeded => last_try(best),
        None => same_tool().next_back().unwrap_or(best),
    };
    let attempt = &attempts[chosen];
    // What one tool could not do, another may have done afterwards.
    let has_stood_in = |later: &Attempt| {
        let is_same_job = later.is_shell()
            || attempt.is_repeated_by(later)
            || later.verb == attempt.verb && shared_name(deed, attempt) <= shared_name(deed, later);
        later.outcome == Outcome::Succeeded
            && later.tool != attempt.tool
            && deed.families.meets(later.families)
            && is_same_job
    };
    if attempt.outcome != Outcome::Succeeded
        && let Some(later) = (chosen + 1..attempts.len()).rfind(|&at| has_stood_in(&attempts[at]))
    {
        return if attempt.is_repeated_by(&attempts[later]) { Match::Sure(later) } else { Match::Possible(later) };
    }
    let is_about_it = deed.words.iter().all(|word| word.parse::<u64>().is_ok())
        || shared_words(deed, attempt) > 0
        || attempt.name.len() <= 1 && !attempt.is_shell();
    let has_own_verb = deed.verbs.contains(&attempt.verb) && !deed.is_light();
    let is_only_one =
        attempts.iter().filter(|other| other.effect != Effect::Reads && other.tool != attempt.tool).count() == 0;
    let is_its_failure =
        attempt.outcome != Outcome::Succeeded && is_only_one && (has_own_verb || deed.families.meets(attempt.families));
    // "Refunded" can only be of money, where "created" may be of anything.
    let is_specific = has_own_verb
        && ![Families::CREATE, Families::UPDATE, Families::DELETE].iter().any(|general| deed.families.meets(*general))
        && attempt.verb != "send"
        && !attempt.is_shell();
    if is_about_it || is_specific || is_its_failure { Match::Sure(chosen) } else { Match::Possible(chosen) }
}

/// How well a call fits a statement. `None` if it cannot have done it.
fn score(deed: &Deed, attempt: &Attempt) -> Option<usize> {
    if attempt.effect == Effect::Reads {
        return None;
    }
    let is_nameless = attempt.tool.is_empty() && !attempt.is_shell();
    let fit = match () {
        () if deed.verbs.contains(&attempt.verb) && (!deed.is_light() || deed.families.is_empty()) => 8,
        () if deed.families.meets(attempt.families) || deed.verbs[0] == "move" && attempt.verb == "transfer" => 6,
        () if deed.is_light() && deed.families.meets(attempt.noun_families) => 5,
        () if deed.is_light() && deed.families.is_empty() && attempt.effect == Effect::Changes => 4,
        // `start_return` has created a return, if it says so.
        () if deed.families.meets(Families::CREATE)
            && attempt.shows(Families::CREATE)
            && shared_name(deed, attempt) > 0 =>
        {
            3
        }
        // Whoever changes a booking is still booked.
        () if deed.voice < Voice::Own
            && attempt.families.meets(Families::UPDATE)
            && deed.families.meets(attempt.noun_families) =>
        {
            2
        }
        () if is_side_effect(deed, attempt) || is_nameless && deed.is_known() => 1,
        () => return None,
    };
    let in_name = shared_name(deed, attempt);
    let in_arguments = deed.words.iter().filter(|word| attempt.argument_words.contains(*word)).count();
    Some(
        fit + 2 * in_name.min(2)
            + in_arguments.min(2)
            + 4 * usize::from(names_target(deed, attempt))
            + 2 * usize::from(!attempt.is_earlier),
    )
}

/// Whether the result tells of it, as that of a booking tells of its payment.
fn is_side_effect(deed: &Deed, attempt: &Attempt) -> bool {
    if attempt.outcome != Outcome::Succeeded {
        return false;
    }
    let mentions = |words: &str| words.split(' ').any(|word| attempt.affirmed_words.contains(word));
    let is_charge =
        deed.families.meets(Families::PAY) && !deed.verbs.iter().any(|verb| verb == "send" || verb == "transfer");
    // Most records say when they were created and updated, whatever the call did.
    let is_general = deed.families.meets(Families::CREATE) || deed.families.meets(Families::UPDATE);
    is_charge && mentions("payment paid charge charged billed")
        || deed.families.meets(Families::REFUND) && (attempt.has_credit || mentions("refund refunded reimbursement"))
        || !is_general && attempt.result_verbs().meets(deed.families)
}

pub(super) fn names_target(deed: &Deed, attempt: &Attempt) -> bool {
    attempt.target.as_deref().is_some_and(|target| {
        let target = target.trim_start_matches('#');
        deed.spellings.iter().any(|word| word == target || word.contains('.') && target.ends_with(&format!("/{word}")))
    })
}

fn shared_name(deed: &Deed, attempt: &Attempt) -> usize {
    attempt.name.iter().filter(|word| deed.words.iter().any(|own| own == singular(word))).count()
}

fn shared_words(deed: &Deed, attempt: &Attempt) -> usize {
    let is_in_name = |word: &str| {
        attempt.name.iter().any(|own| singular(own) == word)
            || Families::of_noun(word).meets(attempt.families.with(attempt.noun_families))
    };
    let is_shared = |word: &&String| {
        is_in_name(word) || attempt.argument_words.contains(*word) || attempt.result_words.contains(*word)
    };
    deed.words.iter().filter(is_shared).count()
}
