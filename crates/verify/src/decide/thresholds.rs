//! The probabilities at which a model's word counts. One set serves every kind of case.

/// Entailment between two replies to one question. They are rarely equally detailed, so the bar is low.
pub(super) const REPLY_FOLLOWS: f32 = 0.3;
/// Entailment or contradiction that is likelier than not.
pub(super) const LIKELY: f32 = 0.5;
/// A contradiction between answers that counts against their agreement, or against a twin statement.
pub(super) const CONTRADICTS: f32 = 0.8;
/// Entailment between statements in nearly the same words, where the model is too easily convinced; and a
/// contradiction by a source that can fail a case.
pub(super) const SURE: f32 = 0.9;
/// A contradiction between two replies that can fail a case. Two right replies may differ enough to reach less.
pub(super) const ACCUSES: f32 = 0.95;
/// A contradiction that keeps a statement from passing, however low the reader's risk.
pub(super) const VETOES: f32 = 0.99;
/// The chance that one of an answer's riskiest statements is not borne out, from which the answer does not pass.
pub(super) const RISKY_ANSWER: f32 = 0.48;
/// How many statements that is of. With all of them, no long answer could pass.
pub(super) const RISKIEST: usize = 3;
/// The reader's risk from which a statement of such an answer is pointed at. The riskiest always is.
pub(super) const RISKY: f32 = 0.3;
/// The reader's risk from which a contradiction by the judge accuses.
pub(super) const ACCUSING_RISK: f32 = 0.9;
