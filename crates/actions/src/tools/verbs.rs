//! Verbs that change something, in families. An agent says "cancelled" of a tool that is called `delete_order`.

use crate::is_in;

/// A verb may be in several.
const FAMILIES: [&str; 21] = [
    "pay charge transfer wire bill debit deposit withdraw settle capture remit send",
    "refund credit reimburse repay compensate",
    "create add insert open file register generate write save store record log post raise draft invite enrol enroll \
     subscribe attach append provision",
    "book reserve rebook schedule order purchase buy create rent checkin",
    "update change modify edit set upgrade downgrade adjust switch move rename replace reschedule rebook correct fix add \
     remove patch assign reassign exchange extend renew reset enable disable mark label tag configure amend revise \
     increase decrease reduce raise lower save write rewrite refactor implement convert bump toggle turn upsert put \
     rotate scale resize",
    "delete remove cancel drop revoke void terminate erase purge clear archive unsubscribe close deactivate destroy \
     uninstall wipe trash",
    "send email mail notify message forward post share reply invite text deliver dispatch publish resend tweet comment",
    "deploy release publish ship launch promote roll",
    "run rerun execute start restart trigger launch reboot invoke resume",
    "stop pause suspend kill terminate halt freeze lock block disable silence mute snooze",
    "copy upload download export import sync duplicate clone backup restore",
    "escalate transfer hand forward route connect",
    "approve accept authorize authorise grant allow",
    "reject decline deny refuse",
    "unlock unblock unfreeze enable activate reactivate reopen restore",
    "close resolve",
    "merge rebase",
    "install upgrade",
    "revert undo rollback roll restore",
    "return exchange migrate sign sell cancel",
    "waive forgive",
];
/// These take their meaning from their object: "processed the refund", `make_payment`.
const LIGHT: &str = "process complete apply make issue confirm do finish perform handle place submit initiate finalize \
    finalise request queue arrange";
/// These are true as soon as something is under way.
const BEGINS: &str = "submit initiate request queue start trigger schedule raise file escalate";
const READS: &str = "get list search read find fetch query lookup look view show describe check calculate compute think \
    retrieve browse grep glob ls count inspect select verify validate preview estimate todo plan wait ask";
const IRREGULAR: [(&str, &str); 17] = [
    ("sent", "send"),
    ("resent", "resend"),
    ("paid", "pay"),
    ("made", "make"),
    ("done", "do"),
    ("wrote", "write"),
    ("written", "write"),
    ("rewrote", "rewrite"),
    ("bought", "buy"),
    ("sold", "sell"),
    ("ran", "run"),
    ("reran", "rerun"),
    ("withdrew", "withdraw"),
    ("withdrawn", "withdraw"),
    ("froze", "freeze"),
    ("frozen", "freeze"),
    ("undid", "undo"),
];

/// A set of families.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Families(u32);

impl Families {
    pub const PAY: Self = Self(1);
    pub const REFUND: Self = Self(1 << 1);
    pub const CREATE: Self = Self(1 << 2);
    pub const UPDATE: Self = Self(1 << 4);
    pub const DELETE: Self = Self(1 << 5);
    pub const STOP: Self = Self(1 << 9);
    pub const UNDO: Self = Self(1 << 18);

    pub fn of(verb: &str) -> Self {
        let own = FAMILIES.iter().enumerate().filter(|(_, verbs)| is_in(verb, verbs));
        Self(own.map(|(index, _)| 1 << index).sum())
    }

    /// Those of a noun that names an action: "refund", "cancellation", "payments".
    pub fn of_noun(noun: &str) -> Self {
        let noun = singular(noun);
        let stems =
            ["", "ment", "lation", "ation", "ion", "ing", "al"].into_iter().filter_map(|end| noun.strip_suffix(end));
        stems
            .filter_map(|stem| known(stem).or_else(|| known(&format!("{stem}e"))))
            .map(Self::of)
            .next()
            .unwrap_or_default()
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// The verb, if it is one that changes something.
pub(super) fn known(word: &str) -> Option<&'static str> {
    FAMILIES
        .iter()
        .chain([&LIGHT])
        .filter(|verbs| verbs.contains(word))
        .flat_map(|verbs| verbs.split(' '))
        .find(|verb| *verb == word)
}

/// The known verb of which `word` is the past tense or participle.
pub(crate) fn of_past(word: &str) -> Option<&'static str> {
    if let Some((_, verb)) = IRREGULAR.iter().find(|(past, _)| *past == word) {
        return Some(verb);
    }
    if is_in(word, "set reset put run") {
        return known(word);
    }
    stems_of_past(word).iter().find_map(|stem| known(stem))
}

/// Whether a word in lower case may be a verb in the past tense.
pub fn is_past_verb(word: &str) -> bool {
    of_past(word).is_some() || !stems_of_past(word).is_empty()
}

/// What a regular verb may have been before it got its "-ed".
pub(super) fn stems_of_past(word: &str) -> Vec<String> {
    // "need" and "proceed" are in the present.
    let is_present = word.ends_with("eed") && !is_in(word, "agreed freed guaranteed");
    let Some(stem) = word.strip_suffix("ed").filter(|_| !is_present).filter(|stem| stem.len() > 1 && stem.is_ascii())
    else {
        return Vec::new();
    };
    let shorter = &stem[..stem.len() - 1];
    let mut stems = vec![stem.to_owned(), format!("{stem}e")];
    if stem.ends_with('i') {
        stems.push(format!("{shorter}y"));
    } else if shorter.ends_with(&stem[shorter.len()..]) {
        stems.push(shorter.to_owned());
    }
    stems
}

pub(super) fn singular(noun: &str) -> &str {
    noun.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s')).unwrap_or(noun)
}

pub(super) fn is_light(verb: &str) -> bool {
    is_in(verb, LIGHT)
}

pub(super) fn only_begins(verb: &str) -> bool {
    is_in(verb, BEGINS)
}

pub(crate) fn is_verb(word: &str) -> bool {
    only_reads(word) || known(word).is_some()
}

pub(crate) fn only_reads(verb: &str) -> bool {
    is_in(verb, READS)
}

/// The words of a name or a value, in lower case: `cancelOrder` and `CANCEL_ORDER` are both "cancel order".
pub(super) fn split_name(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_alphanumeric() {
            if !previous.is_alphanumeric() || previous.is_lowercase() && letter.is_uppercase() {
                words.push(String::new());
            }
            if let Some(word) = words.last_mut() {
                word.extend(letter.to_lowercase());
            }
        }
        previous = letter;
    }
    words
}
