//! Hashes Rust as tokens, without those that rustfmt adds or takes away.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, GenericParam, Generics, Path, Token, WherePredicate};

use crate::Hash;
use crate::builder::Parts;

/// Attributes that no user of an item can observe.
const INERT: [&str; 9] = ["doc", "allow", "expect", "warn", "deny", "inline", "cold", "must_use", "rustfmt"];

pub(super) fn hash(node: &(impl ToTokens + ?Sized)) -> Hash {
    Hash::all(flatten(node.to_token_stream(), (Delimiter::None, false), &mut None))
}

/// As [`hash`], and notes in `parts` the types that it names.
pub(super) fn part(node: &(impl ToTokens + ?Sized), parts: &mut Parts) -> Hash {
    Hash::all(flatten(node.to_token_stream(), (Delimiter::None, false), &mut Some(&mut parts.mentions)))
}

fn is(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}

fn is_doc(token: Option<&TokenTree>) -> bool {
    matches!(token, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Bracket && matches!(group.stream().into_iter().next(), Some(TokenTree::Ident(name)) if name == "doc"))
}

/// rustfmt ends a last `return` with a semicolon.
fn ends_in_jump(tokens: &[TokenTree]) -> bool {
    let mut statement = tokens.iter().rev().take_while(|token| !is(Some(token), ';'));
    statement.any(
        |token| matches!(token, TokenTree::Ident(word) if word == "return" || word == "break" || word == "continue"),
    )
}

fn flatten(
    stream: TokenStream,
    (outer, is_arguments): (Delimiter, bool),
    mentions: &mut Option<&mut Vec<String>>,
) -> Vec<Hash> {
    let tokens: Vec<_> = stream.into_iter().collect();
    let (mut hashes, mut path) = (Vec::with_capacity(tokens.len()), String::new());
    let mut all = tokens.iter().enumerate();
    while let Some((at, token)) = all.next() {
        let (before, next) = (|back: usize| at.checked_sub(back).map(|at| &tokens[at]), tokens.get(at + 1));
        match token {
            TokenTree::Punct(_) if is(Some(token), '#') && is_doc(next) => drop(all.next()),
            // Between items a comma only separates, but `(T,)` is a tuple.
            TokenTree::Punct(_) if is(Some(token), ',') => {
                let makes_tuple = outer == Delimiter::Parenthesis && next.is_none() && mentions.is_some();
                let is_only = makes_tuple
                    && !tokens[..at].iter().any(|token| is(Some(token), ',') || is(Some(token), ':'))
                    && !is_arguments;
                let is_needless = outer == Delimiter::Brace
                    || is(next, '$')
                    || matches!(next, Some(TokenTree::Ident(_) | TokenTree::Literal(_)));
                hashes.extend((is_only || next.is_some() && !is(next, '>') && !is_needless).then_some(Hash(44)));
            }
            TokenTree::Punct(_) if is(Some(token), ';') && next.is_none() && ends_in_jump(&tokens[..at]) => {}
            TokenTree::Punct(punct) => hashes.push(Hash(punct.as_char().into())),
            TokenTree::Literal(literal) => hashes.push(Hash::of(literal.to_string().replace("\r\n", "\n"))),
            TokenTree::Ident(ident) => {
                let name = ident.to_string();
                hashes.push(Hash::of(&name));
                if let Some(mentions) = mentions {
                    path =
                        if is(before(1), ':') && is(before(2), ':') { format!("{path}.{name}") } else { name.clone() };
                    mentions.extend(name.starts_with(char::is_uppercase).then(|| path.clone()));
                }
            }
            TokenTree::Group(group) => {
                let inner = flatten(
                    group.stream(),
                    (group.delimiter(), matches!(before(1), Some(TokenTree::Ident(name)) if name != "mut")),
                    mentions,
                );
                // rustfmt puts braces round a closure's or an arm's one expression, or takes them off, by its length.
                let follows_arrow = is(before(1), '|') || is(before(1), '>') && is(before(2), '=');
                if group.delimiter() == Delimiter::Brace && follows_arrow {
                    hashes.extend(inner);
                } else {
                    hashes.push(Hash::all(inner).then(Hash(group.delimiter() as u64)));
                }
            }
        }
    }
    hashes
}

/// The attributes of an item. One more derived trait breaks nobody.
pub(super) fn attributes(attrs: &[Attribute]) -> Parts {
    let (mut parts, mut others) = (Parts::default(), Vec::new());
    for attribute in
        attrs.iter().filter(|attribute| !INERT.iter().any(|name| attribute.path().segments[0].ident == name))
    {
        match derived(attribute) {
            Some(traits) => parts.extras.extend(traits.iter().map(hash)),
            None => others.push(hash(&attribute.meta)),
        }
    }
    parts.add(Hash::set(others));
    parts
}

fn derived(attribute: &Attribute) -> Option<Punctuated<Path, Token![,]>> {
    attribute.path().is_ident("derive").then(|| attribute.parse_args_with(Punctuated::parse_terminated).ok())?
}

pub(super) fn fixes_order(attrs: &[Attribute]) -> bool {
    let orders =
        |attribute| derived(attribute).is_some_and(|traits| traits.iter().any(|name| name.is_ident("PartialOrd")));
    attrs.iter().any(|attribute| attribute.path().is_ident("repr") || orders(attribute))
}

/// Bounds count in any order, whether they stand with their parameter or under `where`.
pub(super) fn generics(all: &Generics, parts: &mut Parts) {
    let mut bounds = Vec::new();
    for parameter in &all.params {
        let own = match parameter {
            GenericParam::Type(ty) => {
                bounds.extend(ty.bounds.iter().map(|bound| hash(&ty.ident).then(part(bound, parts))));
                hash(&ty.ident).then(ty.default.as_ref().map(|(_, default)| part(default, parts)).unwrap_or_default())
            }
            other => hash(other),
        };
        parts.add(own);
    }
    for predicate in all.where_clause.iter().flat_map(|clause| &clause.predicates) {
        match predicate {
            WherePredicate::Type(ty) => {
                bounds.extend(ty.bounds.iter().map(|bound| hash(&ty.bounded_ty).then(part(bound, parts))))
            }
            other => bounds.push(hash(other)),
        }
    }
    parts.add(Hash::set(bounds));
}

/// The patterns of a macro's rules.
pub(super) fn matchers(rules: &TokenStream) -> Hash {
    let tokens: Vec<_> = rules.clone().into_iter().collect();
    Hash::all(tokens.windows(2).filter(|pair| is(Some(&pair[1]), '=')).map(|pair| hash(&pair[0])))
}

/// Each `assert…!(…)` in some code.
pub(super) fn assertions(code: TokenStream) -> Vec<Hash> {
    let tokens: Vec<_> = code.into_iter().collect();
    let here = tokens.windows(3).filter(|call| {
        matches!(&call[0], TokenTree::Ident(name) if name.to_string().contains("assert")) && is(Some(&call[1]), '!')
    });
    let inside = tokens
        .iter()
        .filter_map(|token| if let TokenTree::Group(group) = token { Some(assertions(group.stream())) } else { None });
    here.map(|call| Hash::all(call.iter().map(hash))).chain(inside.flatten()).collect()
}
