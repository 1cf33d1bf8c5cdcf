//! The stable codes of findings. `docs/findings.md` is generated from them.

macro_rules! codes {
    ($($variant:ident $name:literal $meaning:literal $next:literal;)*) => {
        /// What a finding is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stable name.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What the code means, as a phrase.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            /// What to do about it.
            pub fn next_step(self) -> &'static str {
                match self { $(Self::$variant => $next,)* }
            }
        }
    };
}

codes! {
    FigureConflict "figure-conflict" "different figures for the same thing"
        "check the figure against a source";
    NameConflict "name-conflict" "different names, places or laws in the same role"
        "check the name against a source";
    PolarityConflict "polarity-conflict" "one affirms what the other denies"
        "check which holds against a source";
    TrendConflict "trend-conflict" "the same figure, moving in opposite directions"
        "check the direction against a source";
    MeaningConflict "meaning-conflict" "the statements contradict each other"
        "read both, and check them against a source";
    MeaningDiffers "meaning-differs" "nearly the same words, but neither statement follows from the other"
        "read both, and decide whether the change of words matters";
    AmbiguousFigure "ambiguous-figure" "the figures agree under only one reading"
        "ask for an unambiguous spelling, such as an ISO date";
    VagueFigure "vague-figure" "a range or bound too wide to confirm the other figure"
        "ask for a precise figure";
    ChoiceConflict "choice-conflict" "different options of a multiple-choice question"
        "check the choice against a source";
    CodeDiffers "code-differs" "the code or formula differs, and neither is judged"
        "run or review it";
    FieldConflict "field-conflict" "different values in the same JSON field"
        "check the field against a source";
    FieldMissing "field-missing" "a list item or most JSON fields are in only one answer"
        "ask for the missing part, or give a schema";
    OrderDiffers "order-differs" "the same list items in another order"
        "decide whether the order matters";
    SchemaViolation "schema-violation" "the answer does not meet the schema"
        "ask again for JSON that meets the schema";
    MalformedJson "malformed-json" "the JSON repeats a key or is nested too deeply, so it has no one reading"
        "ask again for well-formed JSON";
    SourceConflict "source-conflict" "a source says otherwise"
        "trust the source, or correct it";
    Unsupported "unsupported" "no source backs the statement"
        "add a source that covers it, or have it removed";
    BadCitation "bad-citation" "the citation does not point to a source that backs the statement"
        "correct the citation, or add the source that it means";
    WrongArithmetic "wrong-arithmetic" "the figure does not follow from those that it is worked out from"
        "do the calculation again";
    ConditionDropped "condition-dropped" "the source states a limit or condition that the answer leaves out"
        "decide whether the condition matters";
    SourcesDisagree "sources-disagree" "one source backs the figure and another gives a different one"
        "remove the source that is wrong or out of date";
    Superseded "superseded" "the source goes on to replace this value"
        "ask again, or say which time the question is about";
    ActionNotDone "action-not-done" "the calls show that what was reported as done was not"
        "do it again, or report what happened";
    ActionUnconfirmed "action-unconfirmed" "no call shows that what was reported as done was done"
        "check whether it happened";
    ActionMisreported "action-misreported" "the report differs from the call's result, or leaves out its failure"
        "report what the call returned";
    OffTopic "off-topic" "the answer is about something other than the question"
        "ask again";
    MissingFigure "missing-figure" "the answer leaves out the figures that others give"
        "ask again for the figures";
    NoSubstance "no-substance" "the answer states nothing that answers the question"
        "ask again, or ask another agent";
    Refusal "refusal" "the agent declined to answer"
        "ask another agent";
    AgentError "agent-error" "the answer is an error message"
        "retry, or ask another agent";
    EmptyAnswer "empty-answer" "the answer is empty"
        "retry, or ask another agent";
    Unconfirmed "unconfirmed" "no other answer confirms this one"
        "add a source, or ask another agent";
    NeedsModel "needs-model" "the rules cannot settle this, and the model is off or does not cover its language"
        "run with a model that covers the language";
    OverBudget "over-budget" "the case needs more work than one case may have"
        "split the answers into shorter cases";
    TooFewAnswers "too-few-answers" "there is nothing to compare the answer with"
        "add a source, or ask another agent";
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
