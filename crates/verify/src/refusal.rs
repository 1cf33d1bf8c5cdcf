//! Texts that are no answer: refusals and error messages.

use nexus_claims::{Word, WordClass};

use crate::question::Question;
use crate::reply::answer_label;
use crate::text::Text;

/// Who is speaking.
const SPEAKER: &str = "i im ive id ill me my we ich mir je jai moi puedo tengo se estoy";
/// Says "no" with no negation word.
const UNWILLING: &str = "unable decline refuse unsure unaware lack beyond outside";
/// What a speaker who declines does not do or have.
const ANSWERING: &str = "know knowledge help assist answer provide access find aware sure certain able comment say tell \
    determine comply share give information idea clue discuss advise advice offer respond verify confirm browse \
    fulfil fulfill complete process understand familiar request question details scope capabilities enough \
    weiß helfen beantworten sagen sais aider répondre ayudar ayudarte responder se sé";
const APOLOGY: &str = "sorry apologize apologise apologies unfortunately regret leider désolé désolée siento";
/// Whole answers, and openings, that decline with no speaker.
const DECLINING: &str = "n/a,na,unknown,null,undefined,nil,tbd,todo,idk,unclear,unsure,uncertain";
const DECLINING_OPENINGS: &str = "no comment,no answer,no response,no idea,no information,no data,no result,not sure,\
    not aware,not available,not enough information,insufficient information,insufficient data,unable to,\
    cannot answer,cannot determine,cannot be determined,cant answer,cant help,cannot help,dont know,as an ai,\
    as a language model,there is not enough information,there is no information,keine ahnung,aucune idée,ni idea";
const ERROR_OPENINGS: &str = "error,fatal,exception,traceback,panic,failed to,request failed,fehler,erreur";
const ERROR_PHRASES: &str = "timed out,timeout,rate limit,too many requests,internal server error,bad gateway,\
    service unavailable,temporarily unavailable,connection refused,connection reset,error occurred,went wrong,\
    try again later,quota exceeded,unauthorized,overloaded,invalid api key";
/// A longer text that mentions a failure is about the failure.
const ERROR_WORDS: usize = 16;

fn plain(text: &Text, word: &Word) -> String {
    text.raw[word.span.clone()].to_lowercase().replace(['\'', '’'], "")
}

/// The statement in lower case, with a space around each word.
fn spaced(text: &Text, statement: usize) -> String {
    text.words(statement).iter().fold(" ".to_owned(), |line, word| line + &plain(text, word) + " ")
}

fn has_word(line: &str, list: &str) -> bool {
    line.split_whitespace().any(|word| list.split_whitespace().any(|listed| listed == word))
}

fn opens_with(line: &str, list: &str) -> bool {
    list.split(',').any(|opening| line[1..].strip_prefix(opening).is_some_and(|rest| rest.starts_with([' ', 's'])))
}

/// Whether the statement says only that the speaker will not or cannot answer.
pub(crate) fn declines(text: &Text, statement: usize, question: &Question) -> bool {
    let words = text.words(statement);
    let whole = text.spelling(statement).trim_end_matches(['.', '!']);
    if text.statements.len() == 1 && DECLINING.split(',').any(|word| whole.eq_ignore_ascii_case(word)) {
        return true;
    }
    if answer_label(whole).is_some_and(|end| {
        whole[end..].trim_start().to_lowercase().split([' ', ',']).next() == Some("no")
            && !opens_with(&format!(" {} ", whole[end..].trim().to_lowercase()), DECLINING_OPENINGS)
    }) {
        return false;
    }
    // "I am not sure, but it is Lyon" does answer.
    let turn =
        words.iter().rposition(|word| ["but", "however", "though", "aber", "mais", "pero"].contains(&&*word.key));
    let own = if let Some(turn) = turn { &words[turn + 1..] } else { words };
    let has_news = |word: &Word| {
        word.claim.is_some_and(|claim| !word.negated && question.is_news(text, &text.reading.claims[claim]))
    };
    let is_about_answering = |word: &Word| [SPEAKER, ANSWERING].iter().any(|list| has_word(&plain(text, word), list));
    let gives_advice =
        own.iter().filter(|word| word.class == WordClass::Content).count() > 2 && !own.iter().any(is_about_answering);
    if turn.is_some() && (gives_advice || own.iter().any(has_news)) {
        return false;
    }
    if turn.is_some()
        && !own.iter().any(|word| word.class == WordClass::Negation || has_word(&plain(text, word), UNWILLING))
    {
        return false;
    }
    let line = spaced(text, statement);
    let after_label =
        whole.split_once(": ").map(|(_, rest)| format!(" {} ", rest.to_lowercase().replace(['\'', '’'], "")));
    if [Some(&line), after_label.as_ref()].into_iter().flatten().any(|line| opens_with(line, DECLINING_OPENINGS)) {
        return !text.claims(statement).iter().any(|claim| question.asks_for(claim) && question.is_news(text, claim));
    }
    let says_no = words.iter().any(|word| word.class == WordClass::Negation) || has_word(&line, UNWILLING);
    let content = words.iter().filter(|word| word.class == WordClass::Content).count();
    let is_personal = has_word(&line, SPEAKER) || has_word(&line, APOLOGY) && content <= 3;
    match has_word(&line, APOLOGY) && content <= 2 && words.iter().all(|word| word.claim.is_none()) {
        true => is_personal && (says_no || content <= 1),
        false => is_personal && says_no && (has_word(&line, ANSWERING) || content == 0),
    }
}

/// Whether the text is a program's failure, and the question did not ask about one.
pub(crate) fn is_error(text: &Text, question: &Question) -> bool {
    if text.statements.is_empty() {
        return false;
    }
    let opening = spaced(text, 0);
    let label = text.spelling(0).split_once(':').map(|(label, _)| label.trim_end());
    let names_exception = label.is_some_and(|label| label.ends_with("Error") || label.ends_with("Exception"));
    let is_short = text.reading.words.len() <= ERROR_WORDS;
    let whole = || (0..text.statements.len()).map(|statement| spaced(text, statement)).collect::<String>();
    let reports = |line: &str| ERROR_PHRASES.split(',').any(|phrase| line.contains(phrase));
    let is_labelled = opens_with(&opening, ERROR_OPENINGS) && (label.is_some() || text.words(0).len() <= 4);
    if !(names_exception || is_labelled || is_short && reports(&whole())) {
        return false;
    }
    let asked = question.text.raw.to_lowercase();
    !(reports(&asked)
        || ["error", "exception", "status", "fail", "http", "happen"].iter().any(|word| asked.contains(word)))
        || opening.starts_with(" traceback ")
}
