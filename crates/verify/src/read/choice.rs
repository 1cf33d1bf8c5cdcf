//! Multiple choice: the options of a question, and the one that an answer picks.

use nexus_claims::{Claim, Language, Span};

use super::conclusion::answer_label;
use super::question::Question;
use super::text::Text;
use super::words::Pattern;

/// "A) ", "(A) ", "A. ", "A: " or "[A] ", at the start of a line or after a space.
static OPTION: Pattern = Pattern::new(r"(?:^|\s)(?:[-*] )?\**[(\[]?([A-Za-z])[).:\]]\**[ \t]+");

/// The ways to name the chosen letter. The last mention counts.
static NAMED: Pattern = Pattern::new(
    r"(?x)
      (?i: answer | choice | option | antwort | réponse | respuesta )
        (?: \ (?i: is | would\ be | must\ be | should\ be | ist | est | es ) (?:\ (?:therefore|thus|then))? | [*\ ]* : )
        [\s:*_$]* (?i: option\ | choice\ )? (?: \\boxed\{ )? (?: \\text\{ )? [*(\[]* (?<named> [A-Z] | [a-z]\) ) (?<after> [^A-Za-z0-9']|$ )
    | \\boxed\{ (?: \\text(?:bf)?\{ )? \(? (?<boxed> [A-Z] ) [)}]
    | (?i: choose | pick | select | go\ with | closest\ to | matches | corresponds\ to )\ (?i: option\ | choice\ | answer\ )
        [*(]* (?<picked> [A-Z] ) (?: [^A-Za-z0-9']|$ )
    | (?i: so | thus | therefore | hence | is ) [,:\ *]+ \( (?<last> [A-Za-z] ) \) [.*\s]* $
    | (?: ^ | [\s*(] ) (?<affirmed> [A-Z] ) [*)]* \ is\ (?:the\ )? (?: correct | right | best ) ",
);
static OPENING: Pattern = Pattern::new(r"^[\s*]*(?:(?i:option) )?[(\[]?([A-Za-z])(?:[).:\]]|\**\s*$|\**\n|\** [-–—] )");
static ANOTHER_LETTER: Pattern = Pattern::new(r"^[)*\]]*(?:,? (?:and|or|&) |, ?|/)[(*]*[A-Z](?:[)*.,]|$)");

pub(crate) struct Choice {
    /// The index of the option.
    pub option: usize,
    pub span: Span,
}

/// The texts of the options of `query`, from A on, and where the first one starts.
pub(crate) fn options(query: &str, language: Language) -> Option<(Vec<Text>, usize)> {
    let mut latest: Vec<Span> = Vec::new();
    let mut marks: Vec<Span> = Vec::new();
    for found in OPTION.captures_iter(query) {
        let position = usize::from(found[1].as_bytes()[0].to_ascii_lowercase() - b'a');
        let mark = found.get_match().range();
        let opens_line = |mark: &Span| mark.start == 0 || query[mark.clone()].starts_with('\n');
        // Options on lines of their own are not interrupted by a letter inside a line.
        if latest.first().is_some_and(opens_line) && !opens_line(&mark) && query[mark.end..].contains('\n') {
            continue;
        }
        if position == 0 {
            latest = vec![mark];
        } else if position == latest.len() {
            latest.push(mark);
            marks.clone_from(&latest);
        }
    }
    let start = marks.first()?.start;
    let option = |(at, mark): (usize, &Span)| {
        let end = marks.get(at + 1).map_or(query.len(), |next| next.start);
        let first_line = query[mark.end..end.max(mark.end)].lines().next().unwrap_or_default();
        Text::read_as(first_line.trim().to_owned(), language)
    };
    Some((marks.iter().enumerate().map(option).collect(), start))
}

/// The option that `text` picks by its letter, or by its words or figure in the statement `conclusion`.
pub(crate) fn find(text: &Text, conclusion: Option<usize>, question: &Question) -> Option<Choice> {
    let options = &question.options[..];
    if options.is_empty() {
        return None;
    }
    let Some(by_letter) = by_letter(&text.raw, options.len()) else {
        return conclusion.and_then(|statement| by_words(text, statement, question));
    };
    // "B) 401", where 401 is option A, picks nothing, and nor does "A or B".
    let rest = text.raw[by_letter.span.end..].lines().next().unwrap_or_default();
    let spelled = rest.trim_matches(|c: char| c.is_whitespace() || ").:]*".contains(c));
    let is_spelled = |option: &Text| option.raw.trim_end_matches('.').eq_ignore_ascii_case(spelled);
    let names_another = !is_spelled(&options[by_letter.option]) && options.iter().any(is_spelled);
    (!names_another && !ANOTHER_LETTER.is_match(rest)).then_some(by_letter)
}

fn by_letter(raw: &str, count: usize) -> Option<Choice> {
    let as_choice = |letter: regex::Match| {
        let option = usize::from(letter.as_str().as_bytes()[0].to_ascii_lowercase() - b'a');
        (option < count).then(|| Choice { option, span: letter.start()..letter.start() + 1 })
    };
    let named = NAMED.captures_iter(raw).filter_map(|found| {
        let letter =
            ["named", "boxed", "picked", "last", "affirmed"].into_iter().find_map(|group| found.name(group))?;
        // "The answer is A bird" and "The answer is I think B" name no option.
        let is_word = ["A", "I"].contains(&letter.as_str())
            && found.name("after").is_some_and(|after| after.as_str() == " ")
            && !["because", "since", "as ", "-", "(", "—"].iter().any(|next| raw[letter.end() + 1..].starts_with(next));
        if is_word { None } else { as_choice(letter) }
    });
    if let Some(choice) = named.last() {
        return Some(choice);
    }
    // An answer that goes through the options in turn does not pick the one that it opens with.
    let mut openings = raw.lines().filter(|line| OPENING.is_match(line));
    if openings.nth(1).is_some() {
        return None;
    }
    as_choice(OPENING.captures(raw)?.get(1)?)
}

fn by_words(text: &Text, statement: usize, question: &Question) -> Option<Choice> {
    /// With more words of its own, a sentence may only mention the option.
    const SPARE_TERMS: usize = 3;
    let options = &question.options;
    let last_figure = text.claims(statement).iter().rev().find(|claim| claim.is_figure() && !claim.negated);
    let is_figure = |option: &Text, stated: &Claim| match &option.reading.claims[..] {
        [only] => only.is_figure() && only.compare(stated).agrees(),
        _ => false,
    };
    let affirmed = text.terms_of(text.words(statement).iter().filter(|word| !word.negated));
    let is_given = |option: &Text| {
        let terms = option.terms_of(&option.reading.words);
        let is_in_words =
            !terms.is_empty() && affirmed.covers(&terms) && option.reading.words.iter().all(|w| !w.negated);
        match option.reading.claims.iter().filter(|claim| claim.is_figure()).count() {
            1 if terms.len() <= 3 => last_figure.is_some_and(|stated| is_figure(option, stated)),
            _ => is_in_words,
        }
    };
    let mut given = options.iter().enumerate().filter(|(_, option)| is_given(option));
    let (option, chosen) = given.next()?;
    let spare =
        text.topic_of(text.words(statement)).without(&question.given).without(&chosen.terms_of(&chosen.reading.words));
    let is_a_pick = spare.len() <= SPARE_TERMS || answer_label(text.spelling(statement)).is_some();
    (is_a_pick && given.next().is_none()).then(|| Choice { option, span: text.span(statement) })
}
