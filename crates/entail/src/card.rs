//! The languages that a model's card declares.

use yaml_rust2::{Yaml, YamlLoader};

/// The `language` member of the card's YAML front matter; English when it declares none.
pub(crate) fn languages(card: &str) -> Vec<String> {
    let front_matter = card.strip_prefix("---").and_then(|rest| rest.split("\n---").next());
    let documents = front_matter.and_then(|yaml| YamlLoader::load_from_str(yaml).ok()).unwrap_or_default();
    match documents.first().map(|document| &document["language"]) {
        Some(Yaml::String(tag)) => vec![tag.clone()],
        Some(Yaml::Array(tags)) => tags.iter().filter_map(Yaml::as_str).map(str::to_owned).collect(),
        _ => vec!["en".to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::languages;

    #[test]
    fn reads_each_yaml_form() {
        assert_eq!(languages("---\nlanguage: de\n---\n# A model"), ["de"]);
        assert_eq!(languages("---\r\nlanguage:\r\n- en\r\n- fr\r\n---\r\nlanguage: es"), ["en", "fr"]);
        assert_eq!(languages("---\nlanguage: [es, de]\n---"), ["es", "de"]);
    }

    #[test]
    fn a_silent_card_means_english() {
        assert_eq!(languages(""), ["en"]);
        assert_eq!(languages("---\nlicense: mit\n---"), ["en"]);
    }
}
