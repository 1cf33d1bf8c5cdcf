//! A first look at one answer, with nothing to hold it against.

use crate::read::conversation::REASONING_TAGS;
use crate::read::question::Question;
use crate::read::reply::Reply;
use crate::read::{language, refusal};
use crate::{Answer, Rule};

/// A refusal or an error message shows in this many bytes, so a screen costs the same for a text of any length.
const SCREENED_BYTES: usize = 2 << 10;

/// The rule by which an answer is none: it is empty, an error message, or a refusal.
pub fn screen(query: &str, answer: &str) -> Option<Rule> {
    if answer.len() <= SCREENED_BYTES && refusal::is_plainly_an_answer(answer) {
        debug_assert_eq!(read_for_fault(query, answer), None, "{answer}");
        return None;
    }
    read_for_fault(query, answer)
}

fn read_for_fault(query: &str, answer: &str) -> Option<Rule> {
    let query = &query[query.ceil_char_boundary(query.len().saturating_sub(SCREENED_BYTES))..];
    let opening = Answer::new("", &answer[..answer.floor_char_boundary(SCREENED_BYTES)]);
    let question = Question::read(query, language::usual(query, &[&opening]));
    let rule = Reply::read(&opening.text, &question, None).fault?.rule;
    let is_whole = opening.text.len() == answer.len();
    match rule {
        // A sign or an empty list can be all that was asked for, and the rules read neither as a statement.
        Rule::Empty if !is_whole || is_terse_answer(answer.trim()) => None,
        Rule::Empty | Rule::ErrorMessage | Rule::Declines | Rule::Abstains => Some(rule),
        _ => None,
    }
}

fn is_terse_answer(answer: &str) -> bool {
    answer == "[]"
        || answer.contains(|letter: char| !letter.is_whitespace() && !".,;:!?…-–—_*#`'\"()[]{}".contains(letter))
}

/// The answer without the reasoning that a model wrote before it. `None` if it was cut off while it reasoned.
///
/// A tag further on is part of the answer, as it is in one about prompts or markup.
pub fn without_reasoning(answer: &str) -> Option<&str> {
    let mut rest = answer;
    while let Some([open, close]) = REASONING_TAGS.iter().find(|[open, _]| starts_with_tag(rest.trim_start(), open)) {
        let inside = &rest.trim_start()[open.len()..];
        let end =
            inside.as_bytes().windows(close.len()).position(|word| word.eq_ignore_ascii_case(close.as_bytes()))?;
        rest = inside[end + close.len()..].trim_start();
    }
    // Some chat templates write the opening tag themselves. The model then closes it at the end of a line.
    let [open, close] = REASONING_TAGS[0];
    if rest.len() == answer.len()
        && let Some((reasoning, after)) = answer.split_once(close)
        && after.starts_with(['\n', '\r'])
        && !reasoning.contains(open)
        && reasoning.matches('`').count() % 2 == 0
    {
        return Some(after.trim_start());
    }
    Some(rest)
}

fn starts_with_tag(text: &str, tag: &str) -> bool {
    text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junk_is_screened_out_and_short_answers_are_not() {
        let junk = [
            "I'm sorry, I can't help with that.",
            "As an AI language model, I cannot answer this.",
            "Unknown.",
            "N/A",
            "Insufficient information.",
            "The passage is silent on that.",
            "Too many requests",
            "ValueError: bad input",
            "Error: 429",
            "Rate limit exceeded. Try again later.",
            r#"{"error": {"message": "overloaded"}}"#,
            ".",
            "...",
            "{}",
        ];
        for answer in junk {
            assert!(screen("How long is the notice period?", answer).is_some(), "{answer}");
        }
        let answers = [
            ("How long is the notice period?", "30 days"),
            ("How long is the notice period?", "I'm not sure, but I think it is 30 days."),
            ("Is it allowed?", "No."),
            ("What does the gauge give?", "An accurate limit."),
            ("Which option is right?", "B"),
            ("What is 2 - 2?", "0"),
            ("Which operator adds?", "+"),
            ("Reply with an emoji.", "👍"),
            ("List the overdue invoices as JSON.", "[]"),
            ("Which error does the API give past its limit?", "Error: 429"),
            ("通知期是多久?", "三十天。"),
            ("Write a hello world.", "```python\nprint('hello')\n```"),
        ];
        for (query, answer) in answers {
            assert_eq!(screen(query, answer), None, "{answer}");
        }
    }

    #[test]
    fn only_reasoning_is_stripped() {
        for text in
            ["<think>60?</think>30", " <THINK>a</THINK>\n<thinking>b</thinking> 30", "60?\n</think>\n\n30", "30"]
        {
            assert_eq!(without_reasoning(text), Some("30"), "{text}");
        }
        for text in
            ["Models end with </think> and go on.", "Write <think>\nthis\n</think>\nfirst.", "```\n</think>\n```"]
        {
            assert_eq!(without_reasoning(text), Some(text));
        }
        assert_eq!(without_reasoning("<think>It may be 60, or"), None);
    }
}
