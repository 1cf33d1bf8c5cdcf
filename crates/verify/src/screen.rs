//! A first look at one answer, with nothing to hold it against.

use nexus_claims::{Word, WordClass};

use crate::read::conversation::REASONING_TAGS;
use crate::read::question::{Asks, Question};
use crate::read::reply::Reply;
use crate::read::words::{Pattern, WordList};
use crate::read::{language, refusal};
use crate::{Answer, Rule};

/// A refusal or an error message shows in this many bytes, so a screen costs the same for a text of any length.
const SCREENED_BYTES: usize = 2 << 10;

/// What is left when a program fails to pass an answer on: a model's control tokens, an object that was printed in place
/// of its text, and letters of no width.
static RESIDUE: Pattern = Pattern::new(
    r"^(?:<\|[a-z_]+\|>|</s>|<eos>|<end_of_turn>|\[object [A-Z][a-z]+\]|<[A-Za-z_. ]+ at 0x[0-9a-f]+>|[\u{200b}-\u{200f}\u{2060}\u{feff}\x00 \t\r\n])+$",
);
static ASKS_FOR_A_SIGN: Pattern = Pattern::new(r"(?i)character|symbol|punctuation|operator|regex|regular expression");
/// The channels of the harmony format, in which gpt-oss writes.
const CHANNEL: &str = "<|channel|>";
const FINAL_CHANNEL: &str = "<|channel|>final<|message|>";

/// The rule by which an answer is none: it is empty, an error message, a refusal, or only the question again.
pub fn screen(query: &str, answer: &str) -> Option<Rule> {
    let trimmed = answer.trim();
    let is_echo = trimmed.ends_with(['?', '？']) && trimmed.eq_ignore_ascii_case(query.trim());
    let may_be_residue = trimmed.len() <= SCREENED_BYTES && !trimmed.starts_with(char::is_alphanumeric);
    if is_echo || may_be_residue && RESIDUE.is_match(trimmed) {
        return Some(Rule::Empty);
    }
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
    let reply = Reply::read(&opening.text, &question, None);
    let is_whole = opening.text.len() == answer.len();
    let Some(rule) = reply.fault.as_ref().map(|fault| fault.rule) else {
        return (is_whole && only_offers_help(&reply, &question)).then_some(Rule::Empty);
    };
    match rule {
        Rule::Empty if answer.trim().chars().count() == 1 && ASKS_FOR_A_SIGN.is_match(query) => None,
        // A sign or an empty list can be all that was asked for, and the rules read neither as a statement.
        Rule::Empty if !is_whole || is_terse_answer(answer.trim()) => None,
        Rule::Empty | Rule::ErrorMessage | Rule::Declines | Rule::Abstains => Some(rule),
        _ => None,
    }
}

/// "Hello! How can I help you?", to a question for a figure or a date.
fn only_offers_help(reply: &Reply, question: &Question) -> bool {
    static PLEASANTRIES: WordList =
        WordList::new("hello hi hey sure certainly course happy glad great good excellent thanks thank today");
    let (text, words) = (&reply.text, &reply.text.reading.words);
    let is_pleasant = |word: &Word| {
        word.class == WordClass::Function || text.is(word, &PLEASANTRIES) || text.is(word, &refusal::COURTEOUS)
    };
    let wants_value = question.wants_figure() || question.asks == Asks::Date;
    wants_value
        && !question.text.has_any(question.words(), &refusal::COURTEOUS)
        && text.has_any(words, &refusal::COURTEOUS)
        && words.iter().all(is_pleasant)
}

fn is_terse_answer(answer: &str) -> bool {
    answer == "[]"
        || answer.contains(|letter: char| !letter.is_whitespace() && !".,;:!?…-–—_*#`'\"()[]{}".contains(letter))
}

/// The answer without the reasoning that a model wrote before it. `None` if it was cut off while it reasoned.
///
/// A tag further on is part of the answer, as it is in one about prompts or markup.
pub fn without_reasoning(answer: &str) -> Option<&str> {
    if answer.trim_start().trim_start_matches("<|start|>assistant").starts_with(CHANNEL) {
        let (_, last) = answer.split_once(FINAL_CHANNEL)?;
        return Some(last.trim().trim_end_matches("<|return|>").trim_end_matches("<|end|>"));
    }
    let mut rest = answer;
    while let Some([open, close]) = REASONING_TAGS.iter().find(|[open, _]| starts_with_tag(rest.trim_start(), open)) {
        let inside = &rest.trim_start()[open.len()..];
        let end =
            inside.as_bytes().windows(close.len()).position(|word| word.eq_ignore_ascii_case(close.as_bytes()))?;
        rest = inside[end + close.len()..].trim_start();
    }
    // Some chat templates write the opening tag themselves. The model then closes it at the end of a line, or between
    // two sentences with no space.
    let [open, close] = REASONING_TAGS[0];
    if rest.len() == answer.len()
        && let Some((reasoning, after)) = answer.split_once(close)
        && (after.starts_with(['\n', '\r'])
            || reasoning.ends_with(['.', '?', '!', '。', '\n']) && !after.starts_with(' '))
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
            "how long is the notice period?",
            "[object Object]",
            "<coroutine object answer at 0x7f3a1c>",
            "<|im_end|>\n",
            "\u{200b}",
            "Sure! I'd be happy to help.",
            "Great question!",
            "Hello! How can I help you today?",
            "You exceeded your current quota, please check your plan and billing details.",
            "抱歉，我无法回答这个问题。",
            "null",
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
            ("How long is the notice period?", "Great question! It is a month. Happy to help."),
            ("When is the repair?", "I can help on Monday."),
            ("为什么?", "因为这种药不能帮助睡眠。"),
            ("hi", "Hello! How can I help you today?"),
            ("Which value does JSON use for nothing?", "null"),
            ("What does {}['x'] raise?", "KeyError: 'x'"),
            ("Which character ends a sentence?", "."),
            ("可以退款吗?", "抱歉，超过三十天无法退款。"),
            ("通知期是多久?", "三十天。"),
            ("Write a hello world.", "```python\nprint('hello')\n```"),
        ];
        for (query, answer) in answers {
            assert_eq!(screen(query, answer), None, "{answer}");
        }
    }

    #[test]
    fn only_reasoning_is_stripped() {
        for text in [
            "<think>60?</think>30",
            " <THINK>a</THINK>\n<thinking>b</thinking> 30",
            "60?\n</think>\n\n30",
            "30",
            "It is not 60.</think>30",
            "<|channel|>analysis<|message|>60?<|end|><|start|>assistant<|channel|>final<|message|>30<|return|>",
        ] {
            assert_eq!(without_reasoning(text), Some("30"), "{text}");
        }
        for text in
            ["Models end with </think> and go on.", "Write <think>\nthis\n</think>\nfirst.", "```\n</think>\n```"]
        {
            assert_eq!(without_reasoning(text), Some(text));
        }
        assert_eq!(without_reasoning("<think>It may be 60, or"), None);
        assert_eq!(without_reasoning("<|channel|>analysis<|message|>It may be 60, or"), None);
    }
}
