//! Python's clients spell a flag in a query as `True` or `1`.

const FLAGS: [&str; 3] = ["async_mode", "enabled_only", "disclose"];

/// The query with each flag spelled as `true` or `false`.
pub fn with_plain_flags(query: &str) -> String {
    let respell = |pair: &str| match pair.split_once('=') {
        Some((name, "True" | "1")) if FLAGS.contains(&name) => format!("{name}=true"),
        Some((name, "False" | "0")) if FLAGS.contains(&name) => format!("{name}=false"),
        _ => pair.to_owned(),
    };
    query.split('&').map(respell).collect::<Vec<_>>().join("&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flags_are_respelled() {
        assert_eq!(
            with_plain_flags("async_mode=True&disclose=0&limit=1&tag=True"),
            "async_mode=true&disclose=false&limit=1&tag=True"
        );
    }
}
