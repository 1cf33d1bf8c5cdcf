//! Any question, answers and source get a verdict, and each quote in it is a slice of what it quotes.
//!
//! The input is those texts, parted by NUL. Its source goes through the readers of Markdown, HTML, JSON, YAML and CSV.
#![no_main]

use nexus_verify::{Answer, Case, Origin, verify};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.splitn(4, '\0').map(str::to_owned);
    let mut case = Case { query: parts.next().unwrap_or_default(), ..Case::default() };
    case.answers.extend(parts.next().map(|text| Answer::new("0", text)));
    case.sources.extend(parts.next().filter(|source| !source.is_empty()));
    case.answers.extend(parts.next().map(|text| Answer::new("1", text)));

    let Ok(report) = verify(&case, None) else { return };
    for quote in report.findings.iter().flat_map(|finding| &finding.evidence) {
        let whole = match &quote.origin {
            Origin::Agent(agent) => &case.answers[agent.parse::<usize>().unwrap()].text,
            Origin::Source(index) => &case.sources[*index],
        };
        assert_eq!(whole.get(quote.span.clone()), Some(&*quote.text));
    }
});
