//! Sentences, words, binding, polarity, trends and language detection.

use nexus_claims::{Language, Reading, Trend, WordClass, detect_language, read};

fn english(text: &str) -> Reading {
    read(text, Language::English)
}

#[test]
fn sentences() {
    let cases: [(&str, &[&str]); 11] = [
        ("Dr. J. Fox paid approx. 5. It was No. 5.", &["Dr. J. Fox paid approx. 5.", "It was No. 5."]),
        ("She left the U.S. The U.S. Navy stayed.", &["She left the U.S.", "The U.S. Navy stayed."]),
        ("Facts:\r\n- one thing\r\n2. another", &["Facts:", "one thing", "another"]),
        ("| a | b. C |\n|---|---|\n| 1 | 2 |", &["| a | b. C |", "| 1 | 2 |"]),
        (
            "This line is long enough to have been wrapped by an editor of\nText. Short\nline",
            &["This line is long enough to have been wrapped by an editor of\nText.", "Short", "line"],
        ),
        ("Nothing here means that\nthe tenant may sublet.", &["Nothing here means that\nthe tenant may sublet."]),
        ("The late fee is\n$25.\nRent is due monthly.", &["The late fee is\n$25.", "Rent is due monthly."]),
        (
            "Either party may end it with 30 days'\nwritten notice.",
            &["Either party may end it with 30 days'\nwritten notice."],
        ),
        (
            "No clause of this agreement shall be read to say that the Service\nProvider may resell the data.",
            &["No clause of this agreement shall be read to say that the Service\nProvider may resell the data."],
        ),
        ("Payment terms\nInvoices are due in 30 days.", &["Payment terms", "Invoices are due in 30 days."]),
        ("Bring these\npens\npaper", &["Bring these", "pens", "paper"]),
    ];
    for (text, expected) in cases {
        let found: Vec<_> = english(text).sentences.into_iter().map(|span| &text[span]).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn inflections_share_a_key() {
    for group in
        ["owe owes owed owing", "city cities city's", "Café cafe", "pay paid pays", "stop stopped", "movie movies"]
    {
        let words = english(group).words;
        assert!(words.iter().all(|word| word.key == words[0].key), "{group}: {words:?}");
    }
}

#[test]
fn word_classes() {
    use WordClass::{Content, Figure, Function, Negation};
    let classes: Vec<_> = english("The dose isn't 1,000 mg").words.iter().map(|word| word.class).collect();
    assert_eq!(classes, [Function, Content, Negation, Figure, Figure]);
}

#[test]
fn figures_are_bound_to_their_subject() {
    let cases: [(&str, &[&str]); 5] = [
        ("Alice owes 10, Bob 20", &["owes Alice", "Bob"]),
        ("**Dose**: 5 mg", &["Dose"]),
        ("The fee is high, about $5", &["high fee"]),
        ("Price:\n- $5", &["Price"]),
        ("| Name | Age | Debt |\n|---|---|---|\n| Alice | 30 | $5 |", &["Alice Age", "Alice Debt"]),
    ];
    for (text, expected) in cases {
        let reading = english(text);
        let spell = |about: &[usize]| {
            about.iter().map(|&word| &text[reading.words[word].span.clone()]).collect::<Vec<_>>().join(" ")
        };
        let found: Vec<_> =
            reading.claims.iter().filter(|claim| claim.is_figure()).map(|claim| spell(&claim.about)).collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn negation_ends_with_its_clause() {
    let cases: [(&str, &[bool]); 7] = [
        ("It is not 5 but 6", &[true, false]),
        ("It wasn’t 5, it was 6", &[true, false]),
        ("Take 5 rather than 6", &[false, true]),
        ("not only 5 but 6", &[false, false]),
        ("no more than 5", &[false]),
        ("No, it is No. 5", &[false]),
        ("a non-profit with 5 staff", &[false]),
    ];
    for (text, expected) in cases {
        assert_eq!(english(text).claims.iter().map(|claim| claim.negated).collect::<Vec<_>>(), expected, "{text}");
    }
}

#[test]
fn trends() {
    let cases = [
        (Language::English, "sales rose by 12%", Some(Trend::Up)),
        (Language::English, "a 12% drop", Some(Trend::Down)),
        (Language::English, "sales fell, and the rate is 12%", None),
        (Language::English, "up to 12%", None),
        (Language::German, "der Umsatz ist um 12 % gesunken", Some(Trend::Down)),
        (Language::French, "une hausse de 12 %", Some(Trend::Up)),
        (Language::Spanish, "las ventas cayeron un 12 %", Some(Trend::Down)),
    ];
    for (language, text, expected) in cases {
        assert_eq!(read(text, language).claims.last().unwrap().trend, expected, "{text}");
    }
}

#[test]
fn languages() {
    let cases = [
        ("The capital of France is Paris.", Some(Language::English)),
        ("Die Hauptstadt ist Berlin und sie ist groß.", Some(Language::German)),
        ("La capitale est Paris et elle est grande.", Some(Language::French)),
        ("La capital es Madrid y es muy grande.", Some(Language::Spanish)),
        ("Los Angeles", None),
        ("42", None),
        ("Столица России — Москва.", None),
    ];
    for (text, expected) in cases {
        assert_eq!(detect_language(text), expected, "{text}");
    }
    assert_eq!(Language::from_tag("de-AT"), Some(Language::German));
    assert_eq!(Language::from_tag("it"), None);
}
