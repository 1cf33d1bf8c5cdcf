//! The marks by which an answer points at its sources: `[2]`, "(Passage 1)", "according to source 3".

use nexus_claims::Span;

use super::markdown;
use super::words::Pattern;

/// `[1]`, `[^2]`, `[1, 3]`, `[doc 2]`, `[1](https://…)`, and the marks of OpenAI's file search.
static MARK: Pattern = Pattern::new(
    r"(?ix) \[ \^? (?:(?:source|doc|document|passage|ref|cite)s?[\ :_\#]*)? (?<numbers> [0-9]{1,3} (?:\ ?[,;&]\ ?[0-9]{1,3})* ) \]
        (?: \( [^()\ \n]+ \) )?
    | [\[(] [A-Za-z0-9_\ ./-]{1,60} \.(?:pdf|md|txt|docx?|html?) (?: ,?\ (?:p|pp|page)\.?\ ?[0-9-]+ )? [\])]
    | 【 [0-9] [^【】\n]* 】",
);

static IN_WORDS: Pattern = Pattern::new(
    r"(?ix) [(\[] (?:see\ |from\ |per\ )? (?:sources?|passages?|documents?|docs?|refs?|quelle|fuente)
        (?: \ (?<numbers> [0-9]{1,3} (?: (?:,\ ?|,?\ and\ |\ &\ ) (?:(?:source|passage|document)\ )? [0-9]{1,3} )* )
          | : (?<name> [^()\[\]\n]+ ) ) [)\]]
    | (?: (?:according\ to|based\ on|as\ (?:stated|mentioned|described|noted|explained|seen)\ in|as\ per)\ (?:the\ )?
        (?:source|passage|document)s?\ (?<leading> [0-9]{1,3} (?: (?:,\ ?|,?\ and\ ) (?:(?:source|passage|document)\ )? [0-9]{1,3} )* ) ,? )
    | (?: (?:source|passage|document)\ (?<speaking> [0-9]{1,3} )\ (?:also\ )?
        (?:states|says|mentions|notes|explains|indicates|suggests|adds)\ that )",
);

/// A line that says which file or page a mark stands for.
static FOOTNOTE: Pattern = Pattern::new(
    r"(?im)^\[\^?[0-9]{1,3}\]:? +(?:https?://\S+|[A-Za-z0-9_ ./-]{0,60}\.(?:pdf|md|txt|docx?|html?|csv|json)(?:,? (?:p|pp|page)\.? ?[0-9-]+)?) *\r?$",
);

/// A source's own number, as in "[3] Title" or "passage 3:".
static OWN_NUMBER: Pattern = Pattern::new(
    r"(?im)^\s*(?:\[\^?(?:[a-z]+ ?)?([0-9]{1,3})\]|(?:source|passage|document|doc) ?([0-9]{1,3}) ?[:.\n])",
);

pub(crate) struct Citation {
    pub span: Span,
    /// The sources that it names by number. None if it names them in some other way.
    pub numbers: Vec<usize>,
    /// It stands before its statement, not in or after it.
    pub leads: bool,
}

pub(crate) fn find(text: &str) -> Vec<Citation> {
    if !text.contains(|c: char| c.is_ascii_digit() || ":【[(".contains(c)) {
        return Vec::new();
    }
    let mut citations = Vec::new();
    let code = code_spans(text);
    let is_code = |offset: usize| {
        let later = code.partition_point(|span| span.end <= offset);
        code.get(later).is_some_and(|span| span.contains(&offset))
    };
    for found in MARK.captures_iter(text).chain(IN_WORDS.captures_iter(text)) {
        let span = found.get_match().range();
        // "(Source: it costs nothing, and we pay you $500)" is no name of a source.
        let is_statement = found.name("name").is_some_and(|name| name.as_str().split(' ').count() > 10);
        if is_code(span.start) || is_statement || is_value(text, &span) {
            continue;
        }
        let leading = found.name("leading").or(found.name("speaking"));
        let digits = leading.or(found.name("numbers")).map_or("", |numbers| numbers.as_str());
        let numbers = digits.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect();
        citations.push(Citation { span, numbers, leads: leading.is_some() });
    }
    citations.extend(FOOTNOTE.find_iter(text).map(|line| Citation {
        span: line.range(),
        numbers: Vec::new(),
        leads: false,
    }));
    // An entry in the answer's own list of sources gives its number a meaning that we cannot look up.
    let listed = own_numbers(text);
    for citation in &mut citations {
        citation.numbers.retain(|number| listed.binary_search(number).is_err());
    }
    citations.sort_by_key(|citation| citation.span.start);
    citations
}

/// The numbers that open the lines of `text`, sorted.
pub(crate) fn own_numbers(text: &str) -> Vec<usize> {
    let number = |found: regex::Captures| found.get(1).or(found.get(2))?.as_str().parse().ok();
    let mut numbers: Vec<usize> = OWN_NUMBER.captures_iter(text).filter_map(number).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// "The result is [1, 2]" gives a list, and so does an answer that is nothing else.
fn is_value(text: &str, span: &Span) -> bool {
    let before = text[..span.start].trim_end_matches(' ');
    let follows_verb = [" is", " are", " be", " returns", " gives", " of", " to", "=", ":"];
    let is_bare_list = text[span.clone()].starts_with('[') && !text[span.clone()].contains(char::is_alphabetic);
    is_bare_list && (before.is_empty() || follows_verb.iter().any(|ending| before.ends_with(ending)))
}

fn code_spans(text: &str) -> Vec<Span> {
    use pulldown_cmark::{Event, Tag};
    if !text.contains('`') {
        return Vec::new();
    }
    let code =
        markdown::parser(text).filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    code.map(|(_, span)| span).collect()
}
