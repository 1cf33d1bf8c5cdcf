//! From characters to tokens and sentences.

mod fold;
mod markup;
mod sentence;
mod token;

pub(crate) use fold::{fold_into, stem};
pub(crate) use sentence::{Sentence, sentences};
pub(crate) use token::{Gap, Shape, Token, tokenize};
