//! Which HTTP routes a string in a client or a test calls.

use nexus_surface::{Kind, Surface, Symbol};

const METHODS: [&str; 6] = ["POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// The segments of a path that are no variables, by which a route can be looked up.
pub fn fixed_segments(path: &str) -> impl Iterator<Item = &str> {
    let is_fixed = |segment: &&str| !segment.is_empty() && !segment.contains([':', '{', '<', '*', '$', ' ']);
    path.split(['?', '#']).next().unwrap_or_default().split('/').filter(is_fixed)
}

/// Whether any string in a file starts as a route's path does.
pub fn may_declare_routes(text: &str) -> bool {
    ["'/", "\"/", "`/", "HandleFunc("].iter().any(|start| text.contains(start))
}

/// The routes of a file that `address` calls. `line` is the line that has it, and may name the method.
pub fn called<'s>(surface: &'s Surface, address: &str, line: &str) -> Vec<&'s Symbol> {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    if path.starts_with('.') || !(path.starts_with(['/', '$', '{']) || path.starts_with("http")) {
        return Vec::new();
    }
    let mut wanted = segments(path);
    // The client joins the last segment on, as in `"/users/" + id`.
    wanted.extend((path.ends_with('/') && line.contains('+')).then_some("{}"));
    let line = line.replace(address, "").to_ascii_uppercase();
    let method =
        METHODS.into_iter().find(|method| line.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == *method));
    let matches = |route: &&Symbol| {
        let Some((verb, pattern)) = route.name.split_once(' ').filter(|_| route.kind == Kind::Route) else {
            return false;
        };
        let pattern = segments(pattern);
        let is_variable = |segment: &str| segment.starts_with([':', '{', '<', '*']);
        // A router may be mounted under a prefix, and a client may put a host before it.
        let is_path = wanted.len() >= pattern.len()
            && pattern.iter().any(|segment| !is_variable(segment))
            && pattern.iter().rev().zip(wanted.iter().rev()).all(|(known, given)| known == given || is_variable(known));
        is_path
            && (matches!(verb, "ALL" | "ANY")
                || verb == method.unwrap_or("GET")
                || method.is_none() && !line.contains(')'))
    };
    surface.symbols.iter().filter(matches).collect()
}
