//! The probabilities at which the model's word counts.

/// Entailment between two replies to one question. They are rarely equally detailed, so the bar is low.
pub(crate) const REPLY_FOLLOWS: f32 = 0.3;
/// Entailment or contradiction that is likelier than not.
pub(crate) const LIKELY: f32 = 0.5;
/// A contradiction between answers that can fail a case.
pub(crate) const CONTRADICTS: f32 = 0.8;
/// Entailment between statements in nearly the same words, where the model is too easily convinced; and a
/// contradiction by a source, which fails a case with no second voice.
pub(crate) const SURE: f32 = 0.9;
