//! What a question asks for, which decides what is critical in an answer.

use nexus_claims::{Claim, Kind, Language, Word};

use crate::text::{Term, Terms, Text, claim_term};

/// A longer query is shown to the model by its asking sentence alone.
const PROMPT_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Asks {
    Amount,
    Date,
    YesOrNo,
    /// One thing: who, where, which, what is.
    Thing,
    /// Why, how, what are: every part of the answer matters.
    Explanation,
    /// No question but a task, such as a summary: every part matters, and none comes first.
    Task,
}

/// The openings of questions, in folded spelling. The earliest in the sentence wins, and of those the first listed.
const CUES: [(Asks, &str); 4] = [
    (
        Asks::Amount,
        "how many,how much,how long,how old,how far,how tall,how high,how deep,how fast,how heavy,what percentage,\
         what percent,what fraction,what proportion,what age,what number,what amount,calculate,compute,\
         wie viel,wie viele,wieviel,wie hoch,wie lange,wie alt,wie weit,combien,cuanto,cuantos,cuanta,cuantas",
    ),
    (Asks::Date, "when,what year,which year,what date,which date,what time,wann,quand,cuando"),
    (Asks::Explanation, "why,how,what are,what were,what happens,warum,wie,pourquoi,comment,por que,como"),
    (
        Asks::Thing,
        "who,whom,whose,where,which,what,whats,wer,wo,welche,welcher,welches,qui,quel,quelle,quien,cual,donde",
    ),
];

const AUXILIARIES: [&str; 18] = [
    "is", "are", "was", "were", "do", "does", "did", "can", "could", "will", "would", "should", "may", "must", "has",
    "have", "ist", "est",
];

/// The words that open a task.
const ORDERS: &str = "summarise summarize summary describe explain write list compare analyse analyze review translate \
    extract outline draft give provide tell create generate report assess evaluate rewrite please";

pub(crate) struct Question<'a> {
    pub text: Text<'a>,
    pub asks: Asks,
    /// Every term of the query: what an answer can repeat without saying anything.
    pub given: Terms,
    /// The terms of the asking sentence.
    pub topic: Terms,
    asking: Option<usize>,
}

impl<'a> Question<'a> {
    pub fn read(query: impl Into<std::borrow::Cow<'a, str>>, language: Language) -> Self {
        let text = Text::read(query.into(), language);
        let count = text.statements.len();
        let marked = (0..count).rev().find(|&statement| text.spelling(statement).contains('?'));
        let ends = [count.checked_sub(1), (count > 0).then_some(0)];
        let cued = |statement: usize| Some((statement, asks(&text, statement, marked == Some(statement))?));
        let (asking, asks) = match marked.into_iter().chain(ends.into_iter().flatten()).find_map(cued) {
            Some((statement, asks)) => (Some(statement), asks),
            None => (ends[1], if is_search_phrase(&text) { Asks::Thing } else { Asks::Task }),
        };
        let given = text.reading.words.iter().filter_map(|word| text.term(word)).collect();
        let topic = asking.map(|statement| text.terms(statement).clone()).unwrap_or_default();
        Self { text, asks, given, topic, asking }
    }

    /// Whether one thing is asked for, so that the rest of an answer is side remarks.
    pub fn is_narrow(&self) -> bool {
        !matches!(self.asks, Asks::Explanation | Asks::Task)
    }

    /// Whether `claim` is of the sort that is asked for.
    pub fn asks_for(&self, claim: &Claim) -> bool {
        match self.asks {
            Asks::Amount => claim.amount().is_some() && !claim.is_ordinal(),
            Asks::Date => matches!(claim.kind(), Kind::Date | Kind::Time),
            _ => false,
        }
    }

    pub fn is_new(&self, term: Term) -> bool {
        !self.given.has(term)
    }

    /// Whether its own words can be the answer, as in a choice or a statement to confirm.
    pub fn offers_answers(&self) -> bool {
        matches!(self.asks, Asks::YesOrNo | Asks::Task) || ["or", "oder", "ou", "o"].iter().any(|or| self.uses(or))
    }

    /// Whether the asking sentence has this word.
    pub fn uses(&self, key: &str) -> bool {
        self.asking.is_some_and(|statement| self.text.words(statement).iter().any(|word| &*word.key == key))
    }

    /// Whether `claim` says something that the question did not.
    pub fn is_news(&self, text: &Text, claim: &Claim) -> bool {
        match claim.kind() {
            Kind::Name => {
                text.reading.words[claim.words.clone()].iter().filter_map(|w| text.term(w)).any(|t| self.is_new(t))
            }
            _ => self.is_new(claim_term(claim)),
        }
    }

    /// The question as it is put before an answer for the model.
    pub fn prompt(&self) -> String {
        let whole = self.text.raw.trim();
        let asking = self.asking.filter(|_| whole.len() > PROMPT_BYTES).map_or(whole, |at| self.text.spelling(at));
        let mut letters = asking[..asking.floor_char_boundary(2 * PROMPT_BYTES)].chars();
        let mut prompt: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        if prompt.ends_with(char::is_alphanumeric) {
            prompt.push(if self.asks == Asks::Task { '.' } else { '?' });
        }
        if self.asks == Asks::Task { prompt } else { format!("Question: {prompt} Answer:") }
    }
}

/// Whether the query only names what is wanted, as in "boiling point of ethanol".
fn is_search_phrase(text: &Text) -> bool {
    let first = text.reading.words.first().map(|word| text.raw[word.span.clone()].to_lowercase());
    let is_order = first.is_none_or(|first| ORDERS.split_whitespace().any(|order| order == first));
    text.statements.len() == 1 && text.raw.trim_end().ends_with(char::is_alphanumeric) && !is_order
}

fn asks(text: &Text, statement: usize, has_mark: bool) -> Option<Asks> {
    let words = text.words(statement);
    let spelled = |word: &Word| text.raw[word.span.clone()].to_lowercase().replace(['á', 'à'], "a").replace('é', "e");
    let spellings: Vec<_> = words.iter().map(|word| spelled(word).replace(['\'', '’'], "")).collect();
    let cue_at = |at: usize| {
        let opens =
            |cue: &str| cue.split(' ').enumerate().all(|(n, part)| spellings.get(at + n).is_some_and(|s| s == part));
        CUES.iter().find(|(_, cues)| cues.split(',').any(opens)).map(|&(asks, _)| asks)
    };
    // A cue opens the sentence or a clause, perhaps after a preposition. Elsewhere "when" and "who" ask nothing.
    let opens_clause = |at: usize| at <= 1 || words[at - 2].clause != words[at].clause;
    let mut clause_cues = (0..words.len()).filter(|&at| opens_clause(at)).filter_map(|at| Some((at, cue_at(at)?)));
    let is_polar = spellings.first().is_some_and(|first| AUXILIARIES.contains(&first.as_str()));
    match clause_cues.next() {
        _ if is_polar => Some(if spellings.iter().any(|word| word == "or") { Asks::Thing } else { Asks::YesOrNo }),
        // "When it rains, how much ...?"
        Some((_, Asks::Date)) if let Some((_, later)) = clause_cues.next() => Some(later),
        Some((at, asks)) if has_mark || at <= 1 || asks == Asks::Amount => Some(asks),
        _ => {
            let inner = (0..words.len()).filter_map(cue_at).find(|&asks| asks == Asks::Amount);
            inner.or(has_mark.then_some(Asks::Thing))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_what_is_asked() {
        for (query, expected) in [
            ("How much is the deposit?", Asks::Amount),
            ("A tank holds 9 litres. When it is half full, how many litres are left?", Asks::Amount),
            ("in what year did the act pass", Asks::Date),
            ("Who signed the lease when it was renewed?", Asks::Thing),
            ("Is the drug safe in pregnancy?", Asks::YesOrNo),
            ("Is the office in Paris or Lyon?", Asks::Thing),
            ("Why did the build fail?", Asks::Explanation),
            ("Wie hoch ist die Gebühr?", Asks::Amount),
            ("¿Cuándo vence el contrato?", Asks::Date),
            ("Summarise the terms, which are attached.", Asks::Task),
            ("summarise the terms", Asks::Task),
            ("boiling point of ethanol", Asks::Thing),
            ("", Asks::Task),
        ] {
            assert_eq!(Question::read(query, Language::English).asks, expected, "{query}");
        }
    }
}
