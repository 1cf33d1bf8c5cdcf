//! Any text reads in any language, and every span is a slice of it.
#![no_main]

use nexus_claims::{Language, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for language in ["en", "de", "fr", "es"].into_iter().filter_map(Language::from_tag) {
        let claims = read(text, language).claims;
        assert!(claims.iter().all(|claim| text.get(claim.span.clone()).is_some()));
        for pair in claims.windows(2) {
            assert_eq!(pair[0].compare(&pair[1]).agrees(), pair[1].compare(&pair[0]).agrees());
        }
    }
});
