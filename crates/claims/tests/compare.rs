//! Which pairs of spellings agree.

use nexus_claims::{Claim, Comparison, Language, read};

fn claim(text: &str) -> Claim {
    read(text, Language::English).claims.pop().unwrap_or_else(|| panic!("no claim in {text:?}"))
}

/// Each pair is written `one / other`.
#[track_caller]
fn check(expected: Comparison, pairs: &[&str]) {
    let mut wrong = Vec::new();
    for pair in pairs {
        let (a, b) = pair.split_once(" / ").map(|(a, b)| (claim(a), claim(b))).expect("a pair");
        let found = (a.compare(&b), b.compare(&a));
        if found != (expected, expected) || (expected == Comparison::Equal && a.key() != b.key()) {
            wrong.push(format!("{pair}: {found:?} for {a} and {b}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn equal() {
    check(
        Comparison::Equal,
        &[
            "1,000 / 1000",
            "35M / thirty five million",
            "9.0 / 9",
            "1/3 / one third",
            "in 2000 / 2,000",
            "third / 3rd",
            "$5 million / 5,000,000 dollars",
            "50 cents / $0.50",
            "2 years / 24 months",
            "90 min / 1.5 h",
            "a third of an hour / 20 minutes",
            "5 km / 5000 metres",
            "37 °C / 98.6 °F",
            "36 km/h / 10 m/s",
            "1 g/L / 100 mg/dL",
            "25 bps / 0.25 percentage points",
            "2025-03-15 / March 15, 2025",
            "03/04/2026 / 03/04/2026",
            "3 pm / 15:00",
            "at least 5 / 5 or more",
            "5-10 mg / between 5 and 10 mg",
            "v3.10 / Python 3.10",
            "SHA-256 / sha256",
            "USA / the United States",
            "Henry VIII / Henry the Eighth",
            "Zürich / Zurich",
            "Sir Isaac Newton / Isaac Newton",
            "GDPR / the General Data Protection Regulation",
        ],
    );
}

#[test]
fn compatible() {
    check(
        Comparison::Compatible,
        &[
            "about 35 million / 34,812,000",
            "35M / 34,812,000",
            "3.14 / 3.14159",
            "about 100 / 104",
            "5 miles / 8 km",
            "100 miles / 160 km",
            "33% / one third",
            "50% / half",
            "5-10 / 7",
            "at least 5 / 5",
            "under 1 kg / 900 g",
            "in 2017 / July 10, 2017",
            "the 1920s / 1925",
            "July 10 / July 10, 2017",
            "Q3 2024 / August 2024",
            "9 / $9",
            "9 / 9 minutes",
            "1 year / 365 days",
            "3 months / 90 days",
            "5 mg per day / 5 mg",
            "v3.10 / 3.10.2",
            "Churchill / Winston Churchill",
            "W. Churchill / Winston Churchill",
            "WHO / World Health Organization",
            "Article 17 / Article 17(1)",
        ],
    );
}

#[test]
fn ambiguous() {
    check(
        Comparison::Ambiguous,
        &["03/04/2026 / March 4, 2026", "03/04/2026 / 3 April 2026", "5m / 5 million", "5m / 5 metres"],
    );
}

#[test]
fn different() {
    check(
        Comparison::Different,
        &[
            "100 / 104",
            "18 / 18.4",
            "1990 / 1994",
            "1 million / 1,400,000",
            "34M / 35M",
            "3.2 / 3.9",
            "0.3 / 0.34",
            "about 100 / 120",
            "about 35 / 36",
            "$500 / €500",
            "5 mg / 5 g",
            "-5 / 5",
            "at least 5 / at most 5",
            "more than 5 / 5",
            "5-10 / 11",
            "5-10 / 5-20",
            "2 years / 25 months",
            "1 year / 360 days",
            "5 km / 5200 m",
            "5% / 6 percentage points",
            "30 business days / 30 calendar days",
            "15 mg once daily / 15 mg once a week",
            "1.5% per month / 1.5% a year",
            "rose by 5% / rose to 5%",
            "$500 including tax / $500 plus tax",
            "5 mg/kg / 5 mg",
            "8 Mb / 8 MB",
            "100 °F / 37 °C",
            "9 / $10",
            "1623 / 12",
            "03/04/2026 / May 4, 2026",
            "July 10, 2017 / July 11",
            "v3.10 / v3.1",
            "v3.10 / 3.1",
            "B12 / B6",
            "Paris / Lyon",
            "Henry VII / Henry VIII",
            "World War I / World War II",
            "John Adams / John Smith",
            "Sudan / South Sudan",
            "GDPR / HIPAA",
            "Article 17 / Article 170",
        ],
    );
}

#[test]
fn incomparable() {
    check(
        Comparison::Incomparable,
        &[
            "5 kg / 5 km",
            "5 mg/kg / 5 mg a day",
            "$5 / 5%",
            "in 1990 / 5",
            "Paris / 5",
            "GDPR / Article 17",
            "July 10 / in 2017",
        ],
    );
}
