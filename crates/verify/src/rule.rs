//! The names of the checks: a [`Rule`] objects to a statement, and a [`Support`] lets one stand.

use crate::Code;

macro_rules! rules {
    ($($variant:ident $name:literal $code:ident $meaning:literal;)*) => {
        /// A check that objects. `docs/findings.md` is generated from these.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Rule {
            $(#[doc = $meaning] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in findings.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The stable code of its findings.
            pub fn code(self) -> Code {
                match self { $(Self::$variant => Code::$code,)* }
            }

            /// What it found, as a phrase.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

macro_rules! supports {
    ($($variant:ident $name:literal $meaning:literal;)*) => {
        /// A check that lets a statement stand.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Support {
            $(#[doc = $meaning] $variant,)*
        }

        impl Support {
            /// Every kind of support.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in reports.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it found, as a phrase.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }
        }
    };
}

rules! {
    // An answer that is none.
    Empty "empty" EmptyAnswer "the answer is empty";
    ErrorMessage "error-message" AgentError "the answer is an error message";
    Declines "declines" Refusal "the agent declined to answer";
    Abstains "abstains" Refusal "the agent says that its documents have no answer";
    BreaksSchema "breaks-schema" SchemaViolation "the answer does not meet the schema";
    UnreadableJson "unreadable-json" MalformedJson "the JSON repeats a key or is nested too deeply, so it has no one reading";
    Echo "echo" NoSubstance "the answer only repeats the question";
    NothingSpecific "nothing-specific" NoSubstance "the answer states nothing that answers the question";
    FigureLeftOut "figure-left-out" MissingFigure "the answer leaves out the figures that others give";
    OffTopic "off-topic" OffTopic "the answer is about something other than the question";

    // An answer against the sources.
    SourceFigure "source-figure" SourceConflict "a source gives another figure for the same thing";
    SourceName "source-name" SourceConflict "a source has another name in the same sentence";
    SourceDenies "source-denies" SourceConflict "a source says the opposite in the same words";
    SourcesDisagree "sources-disagree" SourcesDisagree "one source backs the figure and another gives a different one";
    Superseded "superseded" Superseded "the source goes on to replace this value";
    UnsourcedFigure "unsourced-figure" Unsupported "the figure is in no source, and does not follow from theirs";
    OtherSubject "other-subject" OffTopic "the source gives this for something other than what was asked";
    WrongTotal "wrong-total" WrongArithmetic "the sources' figures add up to another total";
    WrongEquation "wrong-equation" WrongArithmetic "the two sides of the equation differ";
    WrongDirection "wrong-direction" WrongArithmetic "by the figures, the difference is the other way round";
    NotTheExtreme "not-the-extreme" SourceConflict "by the sources' figures, another is the highest or lowest";
    LimitMisapplied "limit-misapplied" SourceConflict "the source's limit gives the other answer in the user's case";
    ConditionDropped "condition-dropped" ConditionDropped "the source states a limit or condition that the answer leaves out";
    SwappedRoles "swapped-roles" SourceConflict "the source has the same parties in each other's roles";
    StepsReversed "steps-reversed" SourceConflict "the source has these steps in the other order";
    OtherRecord "other-record" SourceConflict "the figure is that of another record than the one that is named";
    FieldSaysOtherwise "field-says-otherwise" SourceConflict "a record's yes or no says the opposite";
    FieldUnknown "field-unknown" Unsupported "the record leaves this field empty";
    OtherHours "other-hours" SourceConflict "the record has other hours for that day";
    NoSuchSource "no-such-source" BadCitation "the citation points to no source of the case";
    CitesOtherSource "cites-other-source" BadCitation "the statement comes from another source than the one that it cites";
    SourcesDoSay "sources-do-say" Refusal "the agent says that the sources have no answer, and they have one";
    ModelContradiction "model-contradiction" SourceConflict "the model finds that the sources say otherwise";
    ModelUnsupported "model-unsupported" Unsupported "no source backs the statement";

    // An answer against the calls.
    CallFailed "call-failed" ActionNotDone "the call that would have done it failed";
    CallPending "call-pending" ActionNotDone "the call that would do it had not finished";
    DryRun "dry-run" ActionNotDone "the call was only a dry run";
    NeverTried "never-tried" ActionUnconfirmed "no call could have done it";
    NoSignOfSuccess "no-sign-of-success" ActionUnconfirmed "no result shows that it was done";
    RunOutdated "run-outdated" ActionUnconfirmed "no green run covers all of the code as it is now";
    CallDiffers "call-differs" ActionMisreported "the call ended otherwise, for another reason, or with other counts";
    OtherValueInResult "other-value-in-result" ActionMisreported "the call has another id, amount, date, recipient or setting";
    FailureOmitted "failure-omitted" ActionMisreported "the answer is silent about a change that did not succeed";

    // An answer against another, or against the sources.
    AmbiguousFigure "ambiguous-figure" AmbiguousFigure "the figures agree under only one reading";
    VagueFigure "vague-figure" VagueFigure "a range or bound too wide to confirm the other figure";
    AndForOr "and-for-or" MeaningDiffers "one has \"and\" where the other has \"or\"";
    OtherCode "other-code" CodeDiffers "the code or formula differs, and neither is judged";

    // An answer against another.
    OtherOption "other-option" ChoiceConflict "the answers pick different options";
    OtherResult "other-result" FigureConflict "the calculations end in different figures";
    CloseResults "close-results" FigureConflict "the results differ by less than rounding along the way could cause";
    OtherFigure "other-figure" FigureConflict "different figures for the same thing";
    OppositeTrend "opposite-trend" TrendConflict "the same figure, moving in opposite directions";
    YesAgainstNo "yes-against-no" PolarityConflict "one says yes and the other no";
    Denial "denial" PolarityConflict "one affirms what the other denies, in the same words";
    OtherName "other-name" NameConflict "different names, places or laws in the same role";
    OtherValue "other-value" FieldConflict "different values in the same JSON field";
    OnlyInOne "only-in-one" FieldMissing "a list item or most JSON fields are in only one answer";
    OtherOrder "other-order" OrderDiffers "the same list items in another order";
    ModelConflict "model-conflict" MeaningConflict "the model finds that the statements contradict each other";
    ModelDiffers "model-differs" MeaningDiffers "nearly the same words, but neither statement follows from the other";

    // No means to tell.
    Unconfirmed "unconfirmed" Unconfirmed "no other answer confirms this one";
    NeedsModel "needs-model" NeedsModel "the rules cannot settle this, and the model is off or does not cover its language";
    TooFewAnswers "too-few-answers" TooFewAnswers "there is nothing to compare the answer with";
    EmptySources "empty-sources" Unsupported "the sources are empty, so nothing backs the answer";
    OverBudget "over-budget" OverBudget "the case needs more work than one case may have";
}

supports! {
    Quoted "quoted" "a source says it in the same words";
    SameFigure "same-figure" "a source gives the same figure under the same labels";
    SameFlag "same-flag" "a record's yes or no says the same";
    WorkedFigure "worked-figure" "the figure follows from the sources' figures";
    Extreme "extreme" "the sources' figures make it the highest or lowest";
    LimitApplied "limit-applied" "the source's limit gives this answer in the user's case";
    SourcesSilent "sources-silent" "the sources have no answer, as the agent says";
    CallSucceeded "call-succeeded" "a call that could have done it succeeded";
    ResultSaysSo "result-says-so" "the model finds that the call's result says so";
    InResult "in-result" "it is a detail of an action, and the results have its values";
    FailureReported "failure-reported" "it says that something failed or is unfinished, as the calls show";
    NoClaim "no-claim" "it is a plan, a promise, a question or advice";
    Entailed "entailed" "the model finds that it follows from the sources";
    LowRisk "low-risk" "the reader finds its words borne out by the sources";
    SameOption "same-option" "another answer picks the same option";
    SameResult "same-result" "another calculation ends in the same figure";
    SameWords "same-words" "another answer says it in the same words";
    SameReply "same-reply" "another answer gives the same name, figure, or yes or no";
    SameFields "same-fields" "another answer has the same values in its fields";
    SameMeaning "same-meaning" "the model finds that another answer bears it out";
    NotCompared "not-compared" "it is working or extra detail, which no other answer speaks of";
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
