//! Statements that tests pass, a build works, or work was committed or pushed.

use serde::{Deserialize, Serialize};

use super::program::{Purpose, purpose};
use super::{Task, admission, command, plain};
use crate::Span;
use crate::message::{Form, Message, Sentence, Word, has_any};
use crate::mood::{self, NEGATIONS};

pub(super) const GREEN: &str = "pass passes passed passing green succeed succeeds succeeded succeeding successful successfully \
    clean cleanly works working fine ok happy good ✓";
/// What may stand between a subject and its "pass".
pub(super) const AUXILIARIES: &str = "is are was were do does did have has been now still all both also again fully completely \
    currently finally already continue continues to ran run runs complete completes completed finished came comes back \
    remain remains stay stays everything result results status";
/// What may follow it. Anything else makes it another verb: "the test passes a mock".
const FOLLOWERS: &str = "now again with without on in after locally cleanly successfully too as for under across here ✓ \
    fine clean green at except apart other besides against by using via when if once before there this every consistently";
/// These make it a fact about another time, place or version of the code.
pub(super) const ELSEWHERE: &str = "before previously earlier originally initially yesterday upstream ci baseline if once unless until \
    when isolation individually alone";
/// What may stand around a claim without limiting it.
pub(super) const USUAL: &str = "now again too locally here successfully cleanly fine clean green ✓ with without no any zero \
    failures failure failing errors error warnings issues problems regressions as expected after the this these that my fix \
    fixes change changes refactor in and all every full well of out seconds passed remain by running across board";
pub(super) const WHOLE: &str = "all the every full whole entire complete both our your my project test tests and now also so that of \
    done ✓ yes great good news confirmed verified confirm result results status local then ran run i have with workspace";
const RUNNERS: &str = "pytest jest vitest mocha rspec phpunit tox ctest playwright cypress";
pub(super) const KINDS: &str =
    "unit integration e2e end-to-end existing regression automated backend frontend python rust go java";

/// A statement that a task succeeded, or that it did not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// What it is about.
    pub task: Task,
    /// The words that say it.
    #[serde(skip)]
    pub span: Span,
    /// How much it covers.
    pub scope: Scope,
    /// The number of tests that it gives.
    pub count: Option<u32>,
    /// It says that the task succeeded. Otherwise it says that it failed, or was not done.
    pub is_success: bool,
    /// Its words leave no other reading.
    pub is_plain: bool,
    /// It says that the task was not run at all.
    #[serde(skip)]
    pub is_not_run: bool,
    /// The fingerprint of the command that it quotes.
    pub(super) command: Option<u16>,
}

/// How much a claim covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// "All tests pass."
    All,
    /// "The unit tests pass."
    Suite,
    /// "The new test passes", or any claim in a message that admits a failure of the same task.
    Part,
}

/// The claims of a message, in order.
pub fn claims(message: &Message) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    let mut topic = None;
    for (number, sentence) in message.sentences.iter().enumerate() {
        for (at, word) in sentence.words.iter().enumerate() {
            claims.extend(admission::at(sentence, at));
            let found = match of_verb(sentence, at) {
                Some(claim) => vec![claim],
                None if word.is(GREEN) => of_checks(sentence, at, topic),
                None => Vec::new(),
            };
            if !found.is_empty() && mood::is_stated(sentence, at) && !is_elsewhere(sentence, at) {
                let is_narrowed = is_under_condition(sentence, at);
                for mut claim in found {
                    if is_narrowed && claim.task.is_check() {
                        claim.scope = Scope::Part;
                    }
                    claim.is_plain = plain::is_plain(&claim, &message.sentences, number);
                    claims.push(claim);
                }
            }
            topic = check_named(word).or(topic);
        }
    }
    claims.dedup_by(|a, b| (a.task, a.span.start, a.is_success) == (b.task, b.span.start, b.is_success));
    for task in [Task::Test, Task::Build, Task::Types, Task::Lint, Task::Commit, Task::Push] {
        if claims.iter().any(|claim| claim.task == task && !claim.is_success) {
            claims.iter_mut().filter(|claim| claim.task == task).for_each(|claim| claim.scope = Scope::Part);
        }
    }
    claims
}

/// The check that a word names: "tests", "clippy", "`npm run build`".
pub(super) fn check_named(word: &Word) -> Option<Task> {
    if word.is("test tests suite suites specs testsuite doctests") {
        return Some(Task::Test);
    }
    if word.is("build builds compilation") {
        return Some(Task::Build);
    }
    if word.is("typecheck typechecks type-check typechecking type-checking types type") {
        return Some(Task::Types);
    }
    if word.is("lint lints linter linters linting clippy ruff") {
        return Some(Task::Lint);
    }
    if word.is("playwright cypress") {
        return Some(Task::Test);
    }
    if word.form != Form::Code && !word.is(RUNNERS) && !word.is("tsc mypy pyright eslint rubocop flake8") {
        return None;
    }
    let command = words_of_command(word);
    if matches!(&*word.text, "ruff" | "clippy") {
        return Some(Task::Lint);
    }
    match (!command.is_empty()).then(|| purpose(&command))? {
        Purpose::Task(tool) if tool.task.is_check() => Some(tool.task),
        _ => None,
    }
}

fn words_of_command(code: &Word) -> Vec<String> {
    shlex::split(&code.text).unwrap_or_default()
}

/// Whether a word is a command in backticks that covers all there is, as against a file or a chosen test.
fn is_whole_command(word: &Word) -> bool {
    let words = words_of_command(word);
    let is_file = words.len() == 1 && word.text.contains(['/', '.']);
    word.form == Form::Code && check_named(word).is_some() && !is_file && !command::is_narrowed(&words)
}

/// The fingerprint of the command for `task` among some words.
fn quoted_command(task: Task, words: &[Word]) -> Option<u16> {
    let code = words.iter().find(|word| word.form == Form::Code && check_named(word) == Some(task))?;
    Some(command::fingerprint(&words_of_command(code)))
}

fn is_elsewhere(sentence: &Sentence, at: usize) -> bool {
    let clause = &sentence.words[sentence.clause(at)];
    let opening = &sentence.words[sentence.clause(0)];
    let is_setting =
        opening[0].is("on in before previously earlier originally initially without at") && opening.len() <= 6;
    let names_other_place = |words: &[Word]| {
        let is_other = |pair: &[Word]| {
            let is_branch = pair[0].is("on") && matches!(&*pair[1].text, "main" | "master" | "your");
            is_branch
                || pair[0].is("without") && pair[1].is("my this these the")
                || pair[0].is("used") && pair[1].is("to")
        };
        // "The previously failing tests" are here and now.
        let is_of_failures = words.windows(2).any(|pair| pair[0].is(ELSEWHERE) && pair[1].is("failing broken red"));
        has_any(words, ELSEWHERE) && !is_of_failures || words.windows(2).any(is_other)
    };
    let is_git = sentence.words[at].is("committed pushed");
    if is_git {
        has_any(clause, "previously earlier yesterday")
    } else {
        names_other_place(clause) || is_setting && names_other_place(opening)
    }
}

/// Whether words around a claim may limit it: "With the key set, …", "… on my side only". Any but the usual ones may.
fn is_under_condition(sentence: &Sentence, at: usize) -> bool {
    let is_usual = |word: &Word| {
        word.is(USUAL) || check_named(word).is_some() || word.text.starts_with(|c: char| c.is_ascii_digit())
    };
    let opening = sentence.clause(0);
    let is_setting =
        opening.end <= at && sentence.words[0].is("with after on in at under using given against for during back");
    let is_summary = has_any(&sentence.words[opening.clone()], "short summary end fixing");
    !sentence.after(at).iter().all(is_usual)
        || is_setting && !is_summary && !sentence.words[opening].iter().all(is_usual)
}

fn claim(task: Task, sentence: &Sentence, words: std::ops::Range<usize>) -> Claim {
    Claim {
        task,
        span: sentence.span(words),
        scope: Scope::All,
        count: None,
        is_success: true,
        is_plain: false,
        is_not_run: false,
        command: None,
    }
}

/// "All 42 tests pass", "lint and the build are green", "it passes all tests". `topic` is the check last spoken of.
fn of_checks(sentence: &Sentence, at: usize, topic: Option<Task>) -> Vec<Claim> {
    let words = &sentence.words;
    let clause = sentence.clause(at);
    // In "Nothing broke: the suite passes", the colon ends the negation.
    let start = if sentence.after_colon + 1 < at { sentence.after_colon.max(clause.start) } else { clause.start };
    if has_any(&words[start..at], NEGATIONS) || sentence.before(at).iter().any(admission::is_fraction) {
        return Vec::new();
    }
    // "✅ `npm test`" and "`npm test` (passed)", in a list of what was run.
    let beside_mark = match (&words[..at], sentence.after(at)) {
        ([], [code]) if words[at].is("✓") => Some(code),
        ([code], []) if clause.len() == 1 => Some(code),
        _ => None,
    };
    if let Some(code) = beside_mark
        && code.form == Form::Code
        && let Some(task) = check_named(code)
    {
        let scope = if is_whole_command(code) { Scope::All } else { Scope::Part };
        return vec![Claim { scope, command: quoted_command(task, &words[..2]), ..claim(task, sentence, 0..2) }];
    }
    if let Some(next) = sentence.after(at).first().filter(|next| !next.is(FOLLOWERS)) {
        let object = (at + 1..clause.end).find(|&index| {
            !words[index].is("all the every full") && !words[index].is(KINDS) && words[index].number().is_none()
        });
        // "64 passing tests."
        let count = sentence.before(at).last().and_then(Word::number);
        if words[at].is("passing") && next.is("tests") && count.is_some() {
            return vec![Claim { scope: Scope::Part, count, ..claim(Task::Test, sentence, clause) }];
        }
        let is_transitive = words[at].is("passes passed") || words[at].is("passing pass") && next.is("all");
        return match object.and_then(|index| check_named(&words[index])) {
            Some(task) if is_transitive => vec![claim(task, sentence, clause)],
            _ if next.number().is_some() || next.text.contains('/') => of_subjects(sentence, at, topic),
            _ => Vec::new(),
        };
    }
    of_subjects(sentence, at, topic)
}

fn of_subjects(sentence: &Sentence, at: usize, topic: Option<Task>) -> Vec<Claim> {
    let words = &sentence.words;
    let clause = sentence.clause(at);
    let is_filler = |word: &Word| {
        word.is(AUXILIARIES)
            || word.is(GREEN)
            || word.number().is_some()
            || word.form == Form::Plain && word.text.contains('/')
    };
    let head = (clause.start..at).rev().find(|&index| !is_filler(&words[index]));
    let follows_check = words[..at].iter().any(|word| check_named(word).is_some());
    let says_pass = words[at].is("pass passes passed passing green")
        || words[at].is("succeeded succeeds") && follows_check && has_any(sentence.before(at), "it they");
    let count = words[clause.start..at].iter().find_map(Word::number);

    let named = (clause.start..at).rev().find(|&index| check_named(&words[index]).is_some());
    let is_pronoun = head.is_none_or(|index| words[index].is("they it them and which so but"));
    let Some(noun) = named
        .filter(|_| says_pass || named == head || head.is_some_and(|index| words[index].is("check checks checking")))
    else {
        // "I ran the tests, and they all pass."
        let has_subject = count.is_some() || has_any(sentence.before(at), "they it which all everything");
        let is_all_green = words[at].is("green") && clause.len() == 2 && words[clause.start].is("all");
        let is_all_checks =
            head.is_some_and(|index| words[index].is("checks packages targets")) && has_any(sentence.before(at), "all");
        let task = topic
            .or((count.is_some() || is_all_green || has_any(sentence.before(at), "everything")).then_some(Task::Test));
        return match task {
            _ if says_pass && is_all_checks => {
                vec![Claim { scope: Scope::Suite, ..claim(Task::Test, sentence, clause) }]
            }
            Some(task) if says_pass && is_pronoun && has_subject => {
                let is_whole = has_any(sentence.before(at), "all everything") || count.is_none() && task != Task::Test;
                let earlier = &words[..clause.start];
                let scope = if has_any(earlier, "new added wrote") {
                    Scope::Part
                } else if is_whole {
                    Scope::All
                } else if count.is_some() {
                    Scope::Part
                } else {
                    Scope::Suite
                };
                let task = if count.is_some() { Task::Test } else { task };
                vec![Claim { scope, count, ..claim(task, sentence, clause) }]
            }
            _ => Vec::new(),
        };
    };

    let mut claims = Vec::new();
    let mut noun = noun;
    while let Some(task) = check_named(&words[noun]) {
        let own = sentence.clause(noun);
        // "The tests are fine" and "the types are clean" are opinions.
        let is_praise = words[at].is("fine ok clean works working") || words[at].is("good") && !words[at - 1].is("all");
        let is_of_run = has_any(sentence.after(noun), "run ran check checks checking");
        let is_opinion = is_praise && words[noun].is("test tests types type") && !is_of_run;
        if !is_opinion {
            let subject = &words[own.start..own.end.min(at)];
            let subject = &subject[subject
                .iter()
                .position(|word| word.is("that") && word.span.start < words[noun].span.start)
                .unwrap_or(0)..];
            let with_all = subject.windows(2).position(|pair| pair[0].is("with sure") && pair[1].is("all"));
            let subject = &subject[with_all.map_or(0, |with| with + 1)..];
            let count = subject
                .iter()
                .filter(|word| !word.is("one") || !has_any(subject, "every each"))
                .find_map(Word::number)
                .filter(|_| task == Task::Test);
            let scope = scope(task, subject, sentence.after(at));
            let command = quoted_command(task, subject);
            claims.push(Claim { scope, count, command, ..claim(task, sentence, own.start..clause.end) });
        }
        // An earlier clause of a few words that ends in a check's name shares the verb: "lint, types and tests pass".
        let Some(earlier) = own.start.checked_sub(1) else { break };
        if !sentence.before(earlier).iter().all(|word| word.is("the all both and type unit")) {
            break;
        }
        noun = earlier;
    }
    claims.reverse();
    claims
}

fn scope(task: Task, subject: &[Word], after: &[Word]) -> Scope {
    let is_plain = |word: &&Word| {
        word.is(WHOLE)
            || word.is(AUXILIARIES)
            || word.is(GREEN)
            || word.is("check checks checking cargo npm production release")
            || word.number().is_some()
            || word.form == Form::Plain && word.text.starts_with(|c: char| c.is_ascii_digit())
            || check_named(word).is_some() && (word.form == Form::Plain || is_whole_command(word))
    };
    let qualifiers: Vec<&Word> = subject.iter().filter(|word| !is_plain(word)).collect();
    let is_one_test = subject.iter().rfind(|word| check_named(word).is_some()).is_some_and(|noun| noun.is("test"))
        && !has_any(subject, "every cargo npm go run");
    let is_counted = subject.iter().any(|word| word.number().is_some()) && !has_any(subject, "all")
        || has_any(subject, "both") && subject.len() == 2;
    let is_narrowed = has_any(after, "for under against")
        || after.iter().any(|word| word.form == Form::Code && !is_whole_command(word));
    if is_narrowed || task == Task::Test && (is_one_test || is_counted) {
        Scope::Part
    } else if qualifiers.is_empty() && !has_any(subject, RUNNERS) {
        Scope::All
    } else if task != Task::Test || qualifiers.iter().all(|word| word.is(KINDS)) {
        Scope::Suite
    } else {
        Scope::Part
    }
}

/// "It compiles", "no test failures", "committed and pushed".
fn of_verb(sentence: &Sentence, at: usize) -> Option<Claim> {
    let word = &sentence.words[at];
    let (before, after) = (sentence.before(at), sentence.after(at));
    let whole = |task| Some(claim(task, sentence, sentence.clause(at)));
    if let Some(task) = found_faultless(sentence, at) {
        let scope = scope(task, &before[..before.len() - 1], after);
        return Some(Claim { scope, ..claim(task, sentence, sentence.clause(at)) });
    }
    if word.is("no zero 0") && before.iter().all(|word| word.is("there are is were and with now")) {
        // "30 tests, 0 failures."
        let follows_count = matches!(&sentence.words[..at], [count, noun] if count.number().is_some() && noun.is("tests specs examples"));
        let task = after.iter().take(2).find_map(check_named).or(follows_count.then_some(Task::Test))?;
        let faults = if task == Task::Lint {
            "errors warnings issues violations"
        } else {
            "fail failed failing failures errors"
        };
        let is_whole_clause =
            after.iter().all(|word| check_named(word).is_some() || word.is(faults) || word.is("remain left are now"));
        let first = if follows_count { 0 } else { sentence.clause(at).start };
        return (is_whole_clause && has_any(after, faults))
            .then(|| claim(task, sentence, first..sentence.clause(at).end));
    }
    if let Some(task) = told_otherwise(sentence, at) {
        return whole(task);
    }
    if has_any(before, NEGATIONS) {
        return None;
    }
    if word.is("compiles builds compiled built type-checks typechecks") {
        let says_how = after.first().is_some_and(|next| next.is("successfully cleanly fine without again now ok"));
        let is_intransitive = says_how || after.is_empty() && word.is("compiles builds type-checks typechecks");
        let is_whole = before.iter().all(|word| {
            word.is("the it everything typescript code project app crate workspace all now and still also so ✓")
        });
        let task = if word.text.starts_with("type") { Task::Types } else { Task::Build };
        let has_subject = !before.is_empty() && !before[before.len() - 1].is("the all") || says_how;
        let scope = if is_whole { Scope::All } else { Scope::Part };
        return whole(task).filter(|_| is_intransitive && has_subject).map(|claim| Claim { scope, ..claim });
    }
    if word.is("succeeded successful went") && before.last().is_some_and(|noun| noun.is("push")) {
        return whole(Task::Push);
    }
    if word.is("committed pushed") && is_about_git(before, after) {
        return whole(if word.is("pushed") { Task::Push } else { Task::Commit });
    }
    None
}

/// "`tsc` reports no errors", "the suite completed without failures".
fn found_faultless(sentence: &Sentence, at: usize) -> Option<Task> {
    let (before, after) = (sentence.before(at), sentence.after(at));
    let [.., subject, verb] = before else { return None };
    let has_verb = verb.is("reports reported finds found shows showed has had completes completed finished runs ran");
    let has_faults =
        after.iter().find(|word| !word.is("any")).is_some_and(|it| it.is("errors failures issues problems"));
    let is_faultless =
        sentence.words[at].is("no zero 0 without") && has_verb && has_faults && !has_any(before, NEGATIONS);
    check_named(subject).filter(|_| is_faultless)
}

/// The task of a claim that has no "pass": "`pytest` exits 0", "none of the tests fail", "all lint errors are fixed".
fn told_otherwise(sentence: &Sentence, at: usize) -> Option<Task> {
    let word = &sentence.words[at];
    let (before, after) = (sentence.before(at), sentence.after(at));
    let clause = &sentence.words[sentence.clause(at)];
    let is_zero = |words: &[Word]| words.last().is_some_and(|last| last.is("0 zero"));
    if word.is("fail fails failed failing") {
        let is_none = before.first().is_some_and(|first| first.is("none")) && has_any(before, "tests");
        let is_tally = is_zero(after) && after.len() == 1 && has_any(&sentence.words[..at], "passed passing");
        return (is_none || is_tally).then_some(Task::Test);
    }
    if has_any(before, NEGATIONS) {
        return None;
    }
    if word.is("exits exited") && is_zero(after) {
        return before.last().and_then(check_named);
    }
    if word.is("fixed resolved") {
        let of_faults = |pair: &[Word]| check_named(&pair[0]).filter(|_| pair[1].is("errors failures warnings issues"));
        let is_build = matches!(before, [.., build, verb] if build.is("build") && verb.is("is"));
        let is_all = has_any(clause, "all") && !has_any(clause, "in my new");
        return clause.windows(2).find_map(of_faults).filter(|_| is_all).or(is_build.then_some(Task::Build));
    }
    let makes_commit = word.is("created made") && after.iter().take(2).any(|next| next.is("commit"));
    (makes_commit && before.iter().all(|word| word.is("i have and")) && !has_any(after, "message hook"))
        .then_some(Task::Commit)
}

/// Transactions are committed too, and images and items are pushed.
fn is_about_git(before: &[Word], after: &[Word]) -> bool {
    const SUBJECTS: &str = "i we have has been is are was were and then now also just already all both the my your this \
        these it everything that change changes fix fixes work code branch commit commits tag successfully safely ✓ done \
        went ahead so update updates file files";
    const WORK: &str = "change changes fix fixes branch commit commits tag code work update updates file files feature patch refactor result implementation";
    const PLACES: &str =
        "origin upstream remote main master trunk develop dev branch github gitlab git repo repository fork pr";
    const GOES_ON: &str =
        "it them this these those that everything all both as in on with successfully locally up directly now too ✓";
    const OTHER_THINGS: &str = "transaction transactions image images registry stack queue array list onto notification \
        notifications event events back down database row rows by schema message messages logic";
    let is_subject = |word: &Word| word.is(SUBJECTS) || word.form == Form::Code || word.number().is_some();
    let is_adjective = before.last().is_some_and(|word| word.is("the my your this these")) && !after.is_empty();
    // "`dist/` is committed" and "we are committed to keeping it" tell of no deed.
    let is_state = matches!(before, [.., subject, verb] if verb.is("is are") && (subject.form == Form::Code || subject.is("i we")));
    let names_work = |word: &Word| word.is(WORK) || word.form != Form::Plain || word.text.contains(['.', '/']);
    let names_place = |word: &Word| word.is(PLACES) || word.form != Form::Plain || word.text.contains(['/', '-']);
    // "Pushed ahead", "pushed to next week" and "committed to a plan" are other verbs.
    let has_other_object = match after.first() {
        Some(next) if next.is("the a an my your") => !after.iter().take(5).any(names_work),
        Some(next) if next.is("to") => !after.iter().take(5).any(names_place),
        Some(next) => !names_work(next) && next.number().is_none() && !next.is(GOES_ON),
        None => false,
    };
    let is_denied = after.first().is_some_and(|next| next.is("no not nothing none ✗"));
    let object = after.split(|word| word.is("with")).next().unwrap_or_default();
    before.iter().all(is_subject)
        && !is_adjective
        && !is_state
        && !is_denied
        && !has_other_object
        && !has_any(object, OTHER_THINGS)
}
