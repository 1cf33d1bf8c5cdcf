//! Texts that are no answer: refusals, error messages, and "the documents do not say".

use nexus_claims::{Word, WordClass};

use super::conclusion::answer_label;
use super::question::Question;
use super::text::Text;
use super::words::{Pattern, WordList};

static SPEAKER: WordList = WordList::new("i im ive id ill me my we ich mir je jai moi puedo tengo sé estoy");
/// Says "no" with no negation word.
static UNWILLING: WordList = WordList::new("unable decline refuse unsure unaware lack beyond outside");
/// What a speaker who declines does not do or have.
pub(crate) static ANSWERING: WordList = WordList::new(
    "know knowledge help assist answer provide access find aware sure certain able comment say tell determine comply \
     share give information idea clue discuss advise advice offer respond verify confirm browse fulfil fulfill \
     complete process understand familiar request question details scope capabilities enough \
     weiß helfen beantworten sagen sais aider répondre ayudar ayudarte responder sé",
);
static APOLOGY: WordList =
    WordList::new("sorry apologize apologise apologies unfortunately regret leider désolé désolée siento");
static TURNS: WordList = WordList::new("but however though aber mais pero");
/// Whole answers that decline with no speaker.
static DECLINING: WordList = WordList::new("n/a na unknown tbd todo idk unclear unsure uncertain");
/// These decline too, unless the question is about a program.
static NO_VALUE: WordList = WordList::new("null undefined nil");
static PROGRAMMING: WordList = WordList::new(
    "json sql javascript js typescript java python ruby lua lisp code function variable pointer expression keyword \
     literal typeof evaluate evaluates print prints",
);
/// Small talk with one of these is about answering, and is no answer.
pub(crate) static COURTEOUS: WordList = WordList::new("help assist question");
/// "I cannot answer" in Chinese and Japanese, whose words the reader does not separate.
static UNSPACED_REFUSAL: Pattern = Pattern::new(
    "^.{0,16}(?:(?:我|抱歉|对不起|對不起).{0,2}(?:无法|無法|不能)(?:回答|帮|幫|协助|協助)|(?:お答え|回答|お手伝い)できません).{0,8}$",
);
static DECLINING_OPENING: Pattern = Pattern::new(
    r"(?x) ^ (?: no\ (?:comment|answer|response|idea|information|data|result)s? | not\ (?:sure|aware|available|enough\ information)
    | insufficient\ (?:information|data) | unable\ to | (?:cannot|cant)\ (?:answer|determine|be\ determined|help) | dont\ know
    | as\ an\ ai | as\ a\ language\ model | there\ is\ (?:not\ enough|no)\ information | keine\ ahnung | aucune\ idée | ni\ idea | no\ (?:lo\ )?se $
    ) (?:\ |$)",
);

/// What an answer calls its sources.
pub(crate) static SOURCES: WordList = WordList::new(
    "document documents documentation docs passage passages source sources context text texts article articles \
     excerpt excerpts material materials data file files record records policy contract lease agreement handbook manual faq provided given retrieved \
     dokument dokumente dokumenten kontext quellen documento documentos contexto texto fuentes pasaje pasajes textos passagen texte texten contexte",
);
/// What a source does when it has something to say.
pub(crate) static SAYING: WordList = WordList::new(
    "say says said state states stated mention mentions mentioned specify specifies specified provide provides \
     contain contains cover covers covered address addresses addressed indicate indicates discuss discusses discussed \
     explain explains describe describes described list lists listed give gives include includes information details \
     answer answers answered find found see determine determined tell anything nothing silent clear unclear \
     explicitly specifically directly enough sufficient unable possible able regarding whether seem appear \
     informationen information angaben erwähnt información menciona especifica mentionne précise",
);
static SILENCE: Pattern = Pattern::new(
    r"(?x) (?:^|\ ) (?:
      (?:not|dont|doesnt|didnt|isnt|arent|cannot|cant|couldnt|never|none|neither|unable|nothing|nicht|keine|no|ne)\ (?:[^\ ]+\ ){0,5}?
        (?: say | state[sd]? | mention[a-z]* | specif[a-z]* | cover(?:s|ed)? | address(?:es|ed)? | indicate[sd]? | discuss[a-z]*
        | explain[a-z]* | describe[sd]? | answer[a-z]* | find | found | see | determine[d]? | tell | provides? | contains? | list(?:s|ed)?
        | informa[^\ ]* | details? | anything | angaben | erwähnt | menciona | especifica | précise )
    | (?:says?|contains?|has|have|is)\ nothing | silent | insufficient\ information
    ) (?:\ |$)",
);

static NOT_MENTIONED: Pattern =
    Pattern::new(r"^the (?:[a-z]+ ){1,2}(?:doesnt|does not|dont|do not) (?:mention|specify) ");

static ERROR_OPENING: Pattern =
    Pattern::new(r"^(?:error|fatal|exception|traceback|panic|failed to|request failed|fehler|erreur)s?(?: |$)");
static ERROR_PHRASE: Pattern = Pattern::new(
    r"(?x) timed\ out | timeout | (?-u:\b)rate\ limit | too\ many\ requests | internal\ server\ error | bad\ gateway
    | service\ unavailable | temporarily\ unavailable | connection\ (?:refused|reset) | error\ occurred | went\ wrong
    | try\ again\ later | quota\ exceeded | exceeded\ your\ (?:[a-z]+\ )?quota | unauthorized | overloaded | invalid\ api\ key",
);
static ASKS_ABOUT_ERRORS: Pattern =
    Pattern::new("error|exception|status|fail|http|happen|(?-u:\\b)(?:raises?[?]|throws?(?-u:\\b)|reason phrase)");
/// "The timeout is 30 seconds" speaks of one, and reports none.
static SETTING: Pattern =
    Pattern::new(r"(?:timeout|rate limit)s? (?:[a-z]+ )?(?:is|are|of|defaults|to) (?:set )?(?:to )?[0-9]");
/// A longer text that mentions a failure is about the failure.
const ERROR_WORDS: usize = 16;

/// The words that the patterns above cannot match without, and that are in none of the lists.
static TELLTALE: WordList = WordList::new(
    "no not dont doesnt didnt isnt arent cannot cant couldnt never none neither unable nothing silent insufficient ai \
     model nicht keine ne ni aucune fatal traceback panic failed fehler erreur erreurs timed rate many gateway \
     unavailable connection wrong again quota unauthorized overloaded invalid",
);

/// Whether the text is prose with no word that a refusal or an error message needs. This takes no reading.
pub(crate) fn is_plainly_an_answer(raw: &str) -> bool {
    if !raw.is_ascii() || raw.contains(['{', '[', '<', '&', '/', '"']) {
        return false;
    }
    let lower = raw.to_ascii_lowercase().replace('\'', "");
    let mut words = lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let is_harmless =
        |word| ![&TELLTALE, &SPEAKER, &APOLOGY, &DECLINING, &NO_VALUE, &COURTEOUS].iter().any(|list| list.has(word));
    words.clone().next().is_some()
        && words.all(is_harmless)
        && !["error", "exception", "timeout"].iter().any(|stem| lower.contains(stem))
}

/// Whether the statement says that the sources have nothing on some point, and no more.
pub(crate) fn finds_sources_silent(text: &Text, statement: usize) -> bool {
    let words = text.words(statement);
    let turn = words.iter().skip(1).position(|word| text.is(word, &TURNS)).map(|at| at + 1);
    let after_apology = turn.filter(|&turn| text.has_any(&words[..turn], &APOLOGY));
    if turn.is_some() && after_apology.is_none() {
        return false;
    }
    let is_negative = text.is_negative(statement) || text.has_any(words, &SAYING);
    let line = text.line(words);
    // Only a text is said to "not mention" something, whatever it is called.
    let speaks_of_text = text.has_any(words, &SOURCES) || NOT_MENTIONED.is_match(&line);
    is_negative && speaks_of_text && SILENCE.is_match(&line)
}

/// Whether the statement says only that the speaker will not or cannot answer.
pub(crate) fn declines(text: &Text, statement: usize, question: &Question) -> bool {
    let words = text.words(statement);
    let whole = text.spelling(statement).trim_end_matches(['.', '!']);
    if text.statements.len() == 1 && declines_in_one_phrase(whole, question) || finds_sources_silent(text, statement) {
        return true;
    }
    if let Some(turn) = words.iter().rposition(|word| text.is(word, &TURNS))
        && goes_on_to_answer(text, &words[turn + 1..], question)
    {
        return false;
    }
    let span = text.span(statement);
    let label_end = answer_label(whole).or_else(|| whole.find(": ")).unwrap_or(0);
    let after_label = text.words_in(&(span.start + label_end..span.end));
    if [words, after_label].iter().any(|words| DECLINING_OPENING.is_match(&text.line(words))) {
        let mut claims = text.claims(statement).iter();
        return !claims.any(|claim| question.asks_for(claim) && question.is_news(text, claim));
    }
    if answer_label(whole).is_some() && after_label.first().is_some_and(|word| text.lower(word) == "no") {
        return false;
    }
    let says_no = says_no(text, words);
    let content = words.iter().filter(|word| word.class == WordClass::Content).count();
    let apologises = text.has_any(words, &APOLOGY);
    if apologises && content <= 2 && text.claims(statement).is_empty() {
        return says_no || content <= 1;
    }
    let is_personal = text.has_any(words, &SPEAKER) || apologises && content <= 3;
    // The "no" must be a no to answering, which "No, I can tell you that" is not.
    let is_no_to_answering = |clause: &[Word]| {
        let is_english = text.language == nexus_claims::Language::English;
        let no = clause.iter().position(|word| self::says_no(text, std::slice::from_ref(word)));
        no.is_some_and(|no| text.has_any(if is_english { &clause[no..] } else { clause }, &ANSWERING))
    };
    let mut clauses = words.chunk_by(|a, b| a.clause == b.clause);
    let is_out_of_reach = text.has_any(words, &UNWILLING) && text.has_any(words, &ANSWERING);
    is_personal && says_no && (clauses.any(is_no_to_answering) || is_out_of_reach || content == 0)
}

fn declines_in_one_phrase(whole: &str, question: &Question) -> bool {
    let lower = whole.to_lowercase();
    let is_about_a_program = || question.text.has_any(&question.text.reading.words, &PROGRAMMING);
    DECLINING.has(&lower)
        || NO_VALUE.has(&lower) && !is_about_a_program()
        || !whole.is_ascii() && UNSPACED_REFUSAL.is_match(whole)
}

fn says_no(text: &Text, words: &[Word]) -> bool {
    words.iter().any(|word| word.class == WordClass::Negation) || text.has_any(words, &UNWILLING)
}

/// Whether the words after a "but" give something, as in "I am not sure, but it is Lyon".
fn goes_on_to_answer(text: &Text, words: &[Word], question: &Question) -> bool {
    let is_news = |word: &Word| {
        !word.negated && word.claim.is_some_and(|claim| question.is_news(text, &text.reading.claims[claim]))
    };
    let is_about_answering = text.has_any(words, &SPEAKER) || text.has_any(words, &ANSWERING);
    let gives_advice = words.iter().filter(|word| word.class == WordClass::Content).count() > 2 && !is_about_answering;
    gives_advice || words.iter().any(is_news) || !says_no(text, words)
}

/// Whether the text is a program's failure, and the question did not ask about one.
pub(crate) fn is_error(text: &Text, question: &Question) -> bool {
    let opening = text.line(text.words(0));
    if opening.starts_with("traceback ") {
        return true;
    }
    let label = text.spelling(0).split_once(':').map(|(label, _)| label.trim_end());
    let names_exception = label.is_some_and(|label| label.ends_with("Error") || label.ends_with("Exception"));
    let is_labelled = ERROR_OPENING.is_match(&opening) && (label.is_some() || text.words(0).len() <= 4);
    let reports_failure = text.reading.words.len() <= ERROR_WORDS && {
        let whole = text.line(&text.reading.words);
        ERROR_PHRASE.is_match(&whole) && !SETTING.is_match(&whole)
    };
    if !(names_exception || is_labelled || reports_failure) {
        return false;
    }
    let asked = question.text.raw.to_lowercase();
    !ERROR_PHRASE.is_match(&asked) && !ASKS_ABOUT_ERRORS.is_match(&asked)
}
