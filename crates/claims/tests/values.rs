//! What each spelling is read as.

use nexus_claims::Language::{self, English, French, German, Spanish};
use nexus_claims::{Kind, read};

/// Each text against its claims of `kinds`, written out and joined by `; `, with other readings after `|`.
#[track_caller]
fn check(language: Language, kinds: &[Kind], cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        let claims = read(text, language).claims;
        let wanted = claims.iter().filter(|claim| kinds.is_empty() || kinds.contains(&claim.kind()));
        let found: Vec<_> =
            wanted.map(|claim| [vec![claim.to_string()], claim.alternatives()].concat().join("|")).collect();
        if found.join("; ") != *expected {
            wrong.push(format!("{text:?}: expected {expected:?}, found {claims:?}", claims = found.join("; ")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn named_days_with_a_year() {
    check(
        English,
        &[Kind::Date],
        &[
            ("Christmas Day 2025, New Year's Eve of 1999", "2025-12-25; 1999-12-31"),
            ("Easter 2024, Easter 2038, Good Friday 2000", "2024-03-31; 2038-04-25; 2000-04-21"),
            ("Thanksgiving 2026, Cyber Monday 2025, Memorial Day 2027", "2026-11-26; 2025-12-01; 2027-05-31"),
            ("We close at Easter.", ""),
        ],
    );
    check(German, &[Kind::Date], &[("Pfingstmontag 2026", "2026-05-25")]);
}

#[test]
fn shorthand_of_finance_and_science() {
    check(
        English,
        &[Kind::Money, Kind::Duration, Kind::Quantity],
        &[
            ("4.5 MUSD, -20 kEUR and MSEK 7", "4500000 USD; -20000 EUR; 7000000 SEK"),
            ("\x1b[1;31m5 kg\x1b[0m", "5 kg"),
            ("a 5Y swap, a 90D bill and a 3D printer", "P5Y; P90D"),
            ("5 µs, 6 μs, 7 US states, 8 US cents", "PT0.000005S; PT0.000006S; 0.08 USD"),
            ("10 degrees Celsius below zero", "-10 degC"),
        ],
    );
}

#[test]
fn numbers() {
    check(
        English,
        &[Kind::Number],
        &[
            ("35M, thirty five million or 35,000,000", "35000000; 35000000; 35000000"),
            ("3.2bn, 5k, 1e6, 2 lakh, a dozen", "3200000000; 5000; 1000000; 200000; 12"),
            ("6.02 × 10^23 and 3 x 10⁸ and 2^10", "602000000000000000000000; 300000000; 1024"),
            ("−5, minus 3, (-2)", "-5; -3; -2"),
            ("they won 10-6", "10; 6"),
            ("1'000; 1\u{a0}000; 12,34,567; 1,2,3", "1000; 1000; 1234567; 1; 2; 3"),
            ("½, 3/4, 2 1/4, two thirds", "0.5; 0.75; 2.25; 0.666666666666667"),
            ("two and a half million, half a billion", "2500000; 500000000"),
            ("six hundred and four and six hundred and nine hundred", "604; 600; 900"),
            ("three point one four, 4 million 20 thousand", "3.14; 4020000"),
            ("the third, the 3rd, the twenty-first", "#3; #3; #21"),
            ("1 in 5, or three out of four", "0.2; 0.75"),
            ("between 5 and 10; at least 5; <5; ~7; 18+; 4 or fewer", "5..10; >=5; <5; ~7; >=18; <=4"),
            ("it rose from 5 to 10", "5; 10"),
            ("point five, nought point oh two, five over four, 25/4", "0.5; 0.02; 1.25; 6.25"),
            ("seven one hundredths, seven twenty-firsts", "0.07; 0.333333333333333"),
        ],
    );
}

#[test]
fn arithmetic_keeps_its_operands() {
    check(
        English,
        &[],
        &[
            ("3 x 12 = 36", "3; 12; 36"),
            ("3x12=36", "3; 12; 36"),
            ("10*.10 = 1", "10; 0.1; 1"),
            ("36/4 = 9.0", "36; 4; 9"),
            ("4-10 = -6", "4; 10; -6"),
            ("$2*6 = $12", "2 USD; 6; 12 USD"),
        ],
    );
}

#[test]
fn ordinary_words_and_markup_are_no_claims() {
    check(
        English,
        &[],
        &[
            ("One of them said no one may march in.", ""),
            ("First, take the other one.", ""),
            ("Revenue fell, and they told us so.", ""),
            ("it costs 5 a day, twice a week", "5"),
            ("## Key Facts\n1. **Total Cost:** 40[1]\n- 5 apples", "40; 5"),
            ("by Holt1. It opened in 16071.", "Holt; 1607"),
        ],
    );
}

#[test]
fn money_and_percentages() {
    check(
        English,
        &[Kind::Money, Kind::Percent],
        &[
            ("$5 million, 5,000,000 dollars, $5m", "5000000 USD; 5000000 USD; 5000000 USD"),
            ("3 dollars and 50 cents; 20 pence", "3.5 USD; 0.2 GBP"),
            ("5 Hong Kong dollars, C$5, $5 AUD, R$ 5", "5 HKD; 5 CAD; 5 AUD; 5 BRL"),
            ("EUR 7, 7 €, -£7, Rs. 500", "7 EUR; 7 EUR; -7 GBP; 500 INR"),
            ("5 euro cents, 20$ 30$", "0.05 EUR; 20 USD; 30 USD"),
            ("it costs 20 pounds", "20 GBP|20 lb"),
            ("from $5 to $10 million", "5000000..10000000 USD"),
            ("12%, twelve per cent, 2 percentage points, 25 bps", "12%; 12%; 2 pp; 25 bp"),
        ],
    );
}

#[test]
fn dates_and_times() {
    check(
        English,
        &[Kind::Date, Kind::Time],
        &[
            ("March 15, 2025; 15 Mar 2025; 2025-03-15; 3/15/25", "2025-03-15; 2025-03-15; 2025-03-15; 2025-03-15"),
            ("the ninth of June, nineteen eighty-four", "1984-06-09"),
            ("the 4th day of May 2020; 1 Jan 19; 12-2018", "2020-05-04; 2019-01-01; 2018-12"),
            ("between May 5 and 7, 2020", "XXXX-05-05; 2020-05-07"),
            ("03/04/2026", "2026-03-04|2026-04-03"),
            ("December 2015, July 10, in May, in 1990", "2015-12; XXXX-07-10; XXXX-05; 1990"),
            ("the 1920s, the 19th century, 44 BC, AD 79", "192X; 18XX; -0044; 0079"),
            ("Q3 2024, the first quarter of 2025", "2024-Q3; 2025-Q1"),
            ("1914–18 and 5-7 May 2020", "1914; 1918; 2020-05-05; 2020-05-07"),
            ("3 pm, 15:30, 12:05 a.m., noon, 9:15", "15:00; 15:30; 00:05; 12:00; 09:15|21:15"),
        ],
    );
}

#[test]
fn durations_and_quantities() {
    check(
        English,
        &[Kind::Duration, Kind::Quantity],
        &[
            ("2 years, 90 min, half an hour, a day and a half", "P2Y; PT90M; PT0.5H; P1.5D"),
            ("1 hour 30 minutes or 1h30m", "PT90M; PT90M"),
            ("5-10 mg, 5 mg/kg, 90 mg/dL, 60 miles per hour", "5..10 mg; 5 mg/kg; 90 mg/dl; 60 mph"),
            ("5 sq ft, 3 m², 5 ft 10 in, 5'10\"", "5 ft2; 3 m2; 70 in; 70 in"),
            ("-4 °F, 8 GiB, 100 Mbps, 3 MW, 3 mW", "-4 degF; 8 GiB; 100 Mbit/s; 3 MW; 3 mW"),
            ("5m", "5 m|5000000"),
            ("3 more days, a whole week, a quarter hour, 2y", "P3D; P1W; PT0.25H; P2Y"),
            ("3y + 1 = 7", ""),
            ("put 5 in the box", ""),
        ],
    );
}

#[test]
fn versions_and_identifiers() {
    check(English, &[Kind::Version], &[("v3.10, Python 3.10, 1.2.3-rc1, but 3.10", "3.10; 3.10; 1.2.3-rc1")]);
    check(
        English,
        &[Kind::Identifier],
        &[
            ("CVE-2024-3094, SHA-256, B12, 5G", "CVE-2024-3094; SHA-256; B12; 5G"),
            ("call `open()` on max_size in main.rs", "open(); max_size; main.rs"),
            ("see https://example.org/a?b=1. Or ann@example.org", "https://example.org/a?b=1; ann@example.org"),
            ("commit 9fceb02d", "9fceb02d"),
            ("123456789012345678901234567890123", "123456789012345678901234567890123"),
        ],
    );
}

#[test]
fn places_laws_and_names() {
    check(
        English,
        &[Kind::Place],
        &[(
            "the U.S., an American firm, the EU, New Mexico",
            "United States; United States; European Union; New Mexico",
        )],
    );
    check(
        English,
        &[Kind::Law],
        &[
            ("under Regulation (EU) 2016/679, Art. 17(1) and § 230", "GDPR; Article 17(1); Section 230"),
            ("the Clean Air Act of 1970", "Clean Air Act"),
        ],
    );
    check(
        English,
        &[Kind::Name],
        &[
            ("Lyon", "Lyon"),
            ("Nancy and Tom (J. P. Holt) left.", "Nancy; Tom; J. P. Holt"),
            ("Michael J. Fox met Ludwig van Beethoven.", "Michael J. Fox; Ludwig van Beethoven"),
            ("It is \"Gone with the Wind\", paid in euros.", "Gone with the Wind; EUR"),
            ("Turing proved it. We owe it to Turing.", "Turing; Turing"),
        ],
    );
}

#[test]
fn german() {
    check(
        German,
        &[],
        &[
            ("zweihundertdreiundvierzig Euro und 1.234,5 kg", "243 EUR; 1234.5 kg"),
            ("3,5 Mio. € oder 5 Schweizer Franken", "3500000 EUR; 5 CHF"),
            ("3. Oktober 1990, 04.03.2020, um 15 Uhr", "1990-10-03; 2020-03-04; 15:00"),
            ("zwei Drittel, etwa 20 Prozent, eineinhalb Jahre", "0.666666666666667; ~20%; P1.5Y"),
            ("ein Hund und eine Viertelstunde", "PT0.25H"),
        ],
    );
}

#[test]
fn french() {
    check(
        French,
        &[],
        &[
            ("quatre-vingt-dix-sept, soixante et onze, deux virgule cinq", "97; 71; 2.5"),
            ("20 cent", "0.2 EUR"),
            ("deux cents euros, un million d'euros, 5 dollars canadiens", "200 EUR; 1000000 EUR; 5 CAD"),
            ("le 1er mai 2020 à 15h30, au XIXe siècle", "2020-05-01; 15:30; 18XX"),
            ("1 234,5 km, 5 mètres carrés, vingt pour cent, une demi-heure", "1234.5 km; 5 m2; 20%; PT0.5H"),
        ],
    );
}

#[test]
fn spanish() {
    check(
        Spanish,
        &[],
        &[
            ("dos mil millones, un tercio, 1.234", "2000000000; 0.333333333333333; 1234|1.234"),
            ("5 pesos argentinos, cien por ciento, 3,5 kilómetros", "5 ARS; 100%; 3.5 km"),
            ("el 3 de mayo del 2020, dos horas y media, treinta y un días", "2020-05-03; PT2.5H; P31D"),
        ],
    );
}
