//! What a question asks for, which decides what is critical in an answer.

use nexus_claims::{Claim, Kind, Language, Word};

use super::terms::{Term, Terms, claim_term};
use super::text::Text;
use super::words::{AUXILIARIES, Pattern, WordList, as_clause, is_past_and_participle};
use super::{choice, conclusion};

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

/// The words that open a task.
static ORDERS: WordList = WordList::new(
    "summarise summarize summary describe explain write list compare analyse analyze review translate extract outline \
     draft give provide tell create generate report assess evaluate rewrite please",
);
/// The nouns that make "what is the …" a question for a figure.
static MEASURES: WordList = WordList::new(
    "amount total sum ratio margin cost price fee rate number percentage percent average value balance revenue \
     income profit spending expenditure expense growth change difference probability",
);
static TRUE_OR_FALSE: Pattern = Pattern::new(r"(?i)^\s*(?:true or false|yes or no|is it true that)[:,?]?\s*");

pub(crate) struct Question {
    pub text: Text,
    pub asks: Asks,
    /// Every term of the query: what an answer can repeat without saying anything.
    pub given: Terms,
    /// The terms of the asking sentence.
    pub topic: Terms,
    /// The options of a multiple-choice question.
    pub options: Vec<Text>,
    /// The power of ten that it wants figures in: "in USD millions".
    pub scale: Option<u32>,
    asking: Option<usize>,
}

impl Question {
    pub fn read(query: &str, language: Language) -> Self {
        // The options are answers, so an answer that gives one does not just repeat the question.
        let (options, stem_end) = choice::options(query, language).unwrap_or((Vec::new(), query.len()));
        let is_choice = query[..stem_end].contains('?') || options.len() > 2;
        let (options, stem) = if is_choice { (options, &query[..stem_end]) } else { (Vec::new(), query) };
        let text = Text::read(stem.to_owned(), language);

        let count = text.statements.len();
        let (first, last) = ((count > 0).then_some(0), count.checked_sub(1));
        let marked = (0..count).rev().find(|&statement| text.spelling(statement).contains(['?', '？']));
        let cued = |statement: usize| Some((statement, asks(&text, statement, marked == Some(statement))?));
        let (asking, asks) = match [marked, last, first].into_iter().flatten().find_map(cued) {
            _ if TRUE_OR_FALSE.is_match(stem) => (last, Asks::YesOrNo),
            Some((statement, asks)) => (Some(statement), asks),
            None if is_choice || is_search_phrase(&text) => (first, Asks::Thing),
            None => (first, Asks::Task),
        };
        let given = text.terms_of(&text.reading.words);
        let topic = asking.map(|statement| text.terms(statement).clone()).unwrap_or_default();
        Self { asks, given, topic, options, scale: conclusion::stated_scale(query), asking, text }
    }

    /// The words of the asking sentence.
    pub fn words(&self) -> &[Word] {
        self.asking.map_or(&[], |statement| self.text.words(statement))
    }

    /// The terms that say what the question is about, without those that only ask: "long" in "how long".
    pub fn subject(&self) -> Terms {
        let words = self.words();
        let follows_how = |at: usize| at > 0 && &*words[at - 1].key == "how";
        let is_asking = |at: usize| follows_how(at) || ["true", "false"].contains(&&*self.text.lower(&words[at]));
        self.text.terms_of((0..words.len()).filter(|&at| !is_asking(at)).map(|at| &words[at]))
    }

    /// Whether the answer may be a figure that was worked out.
    pub fn wants_figure(&self) -> bool {
        self.asks == Asks::Amount
            || self.asks == Asks::Thing && (self.scale.is_some() || self.text.has_any(self.words(), &MEASURES))
    }

    /// What a "yes" would assert: "You can return a gift card." for "Can I return a gift card?"
    pub fn as_statement(&self) -> Option<String> {
        let statement = self.asking.filter(|_| self.asks == Asks::YesOrNo)?;
        let sentence = self.text.spelling(statement).trim_end_matches(['?', '.', ' ']);
        if TRUE_OR_FALSE.is_match(&self.text.raw) {
            return Some(capitalised(&TRUE_OR_FALSE.replace(sentence, "")) + ".");
        }
        let mut words = sentence.splitn(3, ' ');
        let (verb, subject, rest) = (words.next()?.to_lowercase(), words.next()?, words.next().unwrap_or_default());
        // Where a longer subject ends cannot be told, and the model reads the sentence well enough with no verb.
        let statement = match subject.to_lowercase().as_str() {
            "i" => format!("you {} {rest}", if verb == "am" { "are" } else { &verb }),
            "you" => return Some(format!("We {verb} {rest}.")),
            "we" | "it" | "he" | "she" | "they" | "there" | "this" | "that" => format!("{subject} {verb} {rest}"),
            _ if ["do", "does", "did"].contains(&verb.as_str()) => format!("{subject} {rest}"),
            _ => match rest.split_once(" be ") {
                Some((subject_end, predicate)) => format!("{subject} {subject_end} {verb} be {predicate}"),
                None => as_passive(subject, &verb, rest).unwrap_or_else(|| format!("{subject} {rest}")),
            },
        };
        Some(capitalised(&in_second_person(&statement)) + ".")
    }

    /// What a "no" would assert.
    pub fn as_denial(&self) -> Option<String> {
        Some(format!("It is not true that {}", as_clause(&self.as_statement()?)))
    }

    /// What a bare `reply` asserts: "The fee is $5." for "What is the fee?" The grammar is rough, and a model reads past it.
    pub fn with_reply(&self, reply: &str) -> Option<String> {
        static ASKING: Pattern = Pattern::new(
            r"(?ix) ^ (?: (?:in|on|at|by|to|for)\ )? (?<cue> how\ [a-z]+ | what | which | who | when | where )
            (?: (?<noun> (?:\ [^\ ]+){0,3}? ) \ (?<verb> is | are | was | were | do | does | did | can | will | must | should ) )?
            \ (?<rest> .+ ) $",
        );
        let sentence = self.text.spelling(self.asking?).trim_end_matches(['?', '.', ' ']);
        let found = ASKING.captures(sentence).filter(|_| self.is_narrow())?;
        let part = |name: &str| found.name(name).map_or("", |part| part.as_str().trim());
        let (noun, verb, rest) = (part("noun"), part("verb"), in_second_person(part("rest")));
        let reply = reply.trim_end_matches(['.', '!']);
        let statement = match verb {
            "" => format!("{reply} {rest}"),
            "is" | "are" | "was" | "were" if noun.is_empty() => format!("{rest} {verb} {reply}"),
            "is" | "are" | "was" | "were" => format!("{reply} {noun} {verb} {rest}"),
            _ if reply.contains(noun) => format!("{rest} {reply}"),
            _ => format!("{rest} {reply} {noun}"),
        };
        Some(capitalised(&statement) + ".")
    }

    /// What the user says of their own case before asking, as an answer would repeat it: "You bought it in May."
    pub fn circumstances(&self) -> Option<String> {
        let asking = self.text.span(self.asking.filter(|_| self.asks != Asks::Task)?);
        let before = self.text.raw[..asking.start].trim();
        let is_told = !before.is_empty() && before.len() <= PROMPT_BYTES && !before.contains('?');
        is_told.then(|| capitalised(&in_second_person(before)))
    }

    /// Whether one thing is asked for, so that the rest of an answer is side remarks.
    pub fn is_narrow(&self) -> bool {
        !matches!(self.asks, Asks::Explanation | Asks::Task)
    }

    /// Whether it asks for advice or for examples, where answers can differ and all be right.
    pub fn is_open(&self) -> bool {
        static OPEN: Pattern = Pattern::new(
            r"(?:^| )(?:(?:what|how) (?:should|can|could|might)|(?:are|name|list|give) (?:some|a few|examples)|an example|what are (?:people|ways|things))(?: |$)",
        );
        OPEN.is_match(&self.text.line(self.words()))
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
        matches!(self.asks, Asks::YesOrNo | Asks::Task)
            || !self.options.is_empty()
            || ["or", "oder", "ou", "o"].iter().any(|or| self.uses(or))
    }

    /// Whether the asking sentence has this word.
    pub fn uses(&self, key: &str) -> bool {
        self.words().iter().any(|word| &*word.key == key)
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
        let mut prompt = capitalised(&asking[..asking.floor_char_boundary(2 * PROMPT_BYTES)]);
        if prompt.ends_with(char::is_alphanumeric) {
            prompt.push(if self.asks == Asks::Task { '.' } else { '?' });
        }
        if self.asks == Asks::Task { prompt } else { format!("Question: {prompt} Answer:") }
    }
}

fn in_second_person(text: &str) -> String {
    let turn = |word| match word {
        "I" | "me" | "We" | "we" => "you",
        "my" | "My" | "our" | "Our" => "your",
        "I'm" | "I’m" => "you are",
        "I've" | "I’ve" => "you have",
        "am" => "are",
        other => other,
    };
    text.split(' ').map(turn).collect::<Vec<_>>().join(" ")
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether the query only names what is wanted, as in "boiling point of ethanol".
fn is_search_phrase(text: &Text) -> bool {
    let is_order = text.reading.words.first().is_none_or(|first| text.is(first, &ORDERS));
    text.statements.len() == 1 && text.raw.trim_end().ends_with(char::is_alphanumeric) && !is_order
}

fn asks(text: &Text, statement: usize, has_mark: bool) -> Option<Asks> {
    let words = text.words(statement);
    let spellings: Vec<_> =
        words.iter().map(|word| text.lower(word).replace(['á', 'à'], "a").replace('é', "e")).collect();
    let cue_at = |at: usize| {
        let opens =
            |cue: &str| cue.split(' ').enumerate().all(|(n, part)| spellings.get(at + n).is_some_and(|s| s == part));
        CUES.iter().find(|(_, cues)| cues.split(',').any(opens)).map(|&(asks, _)| asks)
    };
    // A cue opens the sentence or a clause, perhaps after a preposition. Elsewhere "when" and "who" ask nothing.
    let opens_clause = |at: usize| at <= 1 || words[at - 2].clause != words[at].clause;
    let mut clause_cues = (0..words.len()).filter(|&at| opens_clause(at)).filter_map(|at| Some((at, cue_at(at)?)));
    let is_polar = spellings.first().is_some_and(|first| AUXILIARIES.has(first) || first == "am");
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

/// Puts the verb of "Was the firm paid a fee?" back in its place. With no verb, the firm would be the one who paid.
fn as_passive(subject: &str, verb: &str, rest: &str) -> Option<String> {
    static FORMS_OF_BE: WordList = WordList::new("is are was were");
    static OBJECT_STARTS: WordList = WordList::new("a an the any my our your his her its their");
    let words: Vec<&str> = rest.split(' ').collect();
    let starts_object = |word: &&str| OBJECT_STARTS.has(word) || word.contains(|letter: char| letter.is_ascii_digit());
    let reads_as_active = |at: &usize| {
        let is_participle = is_past_and_participle(words[*at]);
        let before = if *at == 0 { subject } else { words[at - 1] };
        is_participle && !OBJECT_STARTS.has(&before.to_lowercase()) && words.get(at + 1).is_none_or(starts_object)
    };
    let at = (0..words.len()).find(reads_as_active).filter(|_| FORMS_OF_BE.has(verb))?;
    Some([&[subject], &words[..at], &[verb], &words[at..]].concat().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passive_question_stays_passive() {
        for (query, expected) in [
            ("Was Curie awarded the Nobel Prize?", "Curie was awarded the Nobel Prize."),
            ("Were the tenants paid $500?", "The tenants were paid $500."),
            ("Was the new manager fired?", "The new manager was fired."),
            ("Is the fixed 5% rate fair?", "The fixed 5% rate fair."),
            ("Has the bank paid the fee?", "The bank paid the fee."),
        ] {
            assert_eq!(Question::read(query, Language::English).as_statement().as_deref(), Some(expected));
        }
    }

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
