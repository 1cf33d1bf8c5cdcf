//! What a model writes around its answer, and which asserts nothing: reasoning, greetings, offers and labels.

use nexus_claims::{Kind, Span, Word, WordClass};

use super::terms::Terms;
use super::text::Text;
use super::words::{AUXILIARIES, DISCOURSE, Pattern};

pub(crate) const REASONING_TAGS: [[&str; 2]; 7] = [
    ["<think>", "</think>"],
    ["<thinking>", "</thinking>"],
    ["<thought>", "</thought>"],
    ["<reasoning>", "</reasoning>"],
    ["<scratchpad>", "</scratchpad>"],
    ["[think]", "[/think]"],
    ["◁think▷", "◁/think▷"],
];

static TAG: Pattern = Pattern::new(
    r"(?i)</?(answer|final|final_answer|response|output|result|b|i|u|p|br|em|strong|ul|ol|li|div|span|h[1-6])\s*/?>",
);

/// A whole clause of courtesy.
static COURTESY: Pattern = Pattern::new(
    r"(?x) ^ (?: (?:and|so)\ )? (?:
      sure (?:\ thing)? | certainly | absolutely | of\ course | ok | okay | alright | all\ right | well | got\ it
    | no\ problem | great | perfect | understood | (?:hello|hi|hey|dear) (?:\ [a-z]+){0,2} | good\ (?:morning|afternoon|evening|luck)
    | (?:that\ (?:is\ )?|what\ )? (?:an?\ )? (?:really\ |very\ )? (?:great|good|excellent|interesting|fair)\ question
    | (?:many\ )? thanks? (?:\ you)? (?:\ (?:so|very)\ much)? (?:\ for\ (?:asking|reaching\ out|waiting|getting\ in\ touch
        | contacting\ us | (?:your|the)\ (?:question|message|patience|inquiry|interest|understanding)))?
    | (?:i\ (?:am\ |would\ be\ |will\ be\ |be\ )?)? (?:more\ than\ )? (?:happy|glad|here)\ (?:to|i\ could)
        \ (?:help|assist|clarify|explain) (?:\ you)? (?:\ out|\ further|\ with\ (?:that|this))?
    | (?:i\ can|let\ me)\ (?:certainly\ |definitely\ )? (?:help|assist|check|explain|clarify|see|look\ into
        | break\ (?:it|this|that)\ down) (?:\ you)? (?:\ with)? (?:\ (?:that|this|it))? (?:\ for\ you)?
    | (?:i\ )? hope\ (?:this|that|it|the\ above) (?:\ (?:information|answer|summary|explanation))?
        \ (?:helps?|helped|is\ (?:helpful|useful)|was\ (?:helpful|useful)|(?:answers|clarifies|clears)(?:\ [a-z]+){0,3})
    | (?:i|we)\ (?:have\ |just\ )? (?:checked|reviewed|searched|read|looked\ (?:at|into|through)|went\ through)
        \ (?:the|your|our|these)\ (?:[a-z]+\ )? (?:polic(?:y|ies)|documents?|documentation|docs|contract|sources?|files?|terms|passages?)
    | let\ (?:us\ )? (?:think|go|work|solve)\ (?:(?:through\ )?(?:this|it)\ (?:through\ )?)? step\ by\ step
    | (?:have\ a\ (?:great|nice|good|wonderful)\ day) | you\ (?:are\ )?welcome | enjoy
    | (?:i\ )? (?:am\ )? (?:sorry|apologi[sz]e)\ for\ (?:the|any)\ (?:confusion|inconvenience|delay|wait)
    | (?:i\ (?:am\ )?)? (?:so\ |very\ )? sorry\ (?:to\ hear|about)\ (?:that|this)
    | i\ (?:completely\ |totally\ |can\ )? (?:understand|appreciate|know|imagine|realize|realise|see)
        (?: \ your\ [a-z]+ | \ (?:how|that\ this\ (?:is|can\ be|must\ be))\ [a-z]+(?:ing|ful|ant|ent) (?:\ [a-z]+){0,6} )?
    | hm+ | oh | ah | let\ me\ (?:think|take\ a\ look|have\ a\ look|find\ out|walk\ you\ through\ (?:it|this))
    | gerne? | natürlich | hallo | gute\ frage | bien\ sûr | bonjour | bonne\ question | claro | por\ supuesto | hola
    | buena\ pregunta | espero\ que\ (?:esto\ )?(?:te\ |le\ )?ayude | ich\ hoffe | das\ hilft (?:\ weiter)?
    ) $",
);

/// The opening of an offer to do more.
static OFFER: Pattern = Pattern::new(
    r"(?x) ^ (?: (?:and|but|so|please|just)\ )* (?:
      let\ (?:me|us)\ know | feel\ free\ to\ (?:ask|reach|let|get\ in) | (?:dont|do\ not)\ hesitate\ to\ (?:ask|reach|let)
    | would\ you\ like | do\ you\ (?:want|need|have\ any) | (?:shall|should)\ i | want\ me\ to | is\ there\ anything
    | (?:can|may)\ i\ (?:help|assist) | (?:what|how)\ (?:else\ )?(?:can|may)\ i | anything\ else
    | (?:does|did)\ (?:that|this)\ (?:help|make\ sense|answer\ your\ question) $ | ask\ (?:me|away)
    | (?:i\ (?:am\ |would\ be\ |will\ be\ |be\ )?)? (?:happy|glad|here)\ to\ (?:help|assist|answer|explain|clarify|provide)
    | i\ can\ (?:also\ )?(?:help|explain|provide|draft|walk|look|check|elaborate) | ask $ | reach\ out $
    ) (?:\ |$)",
);

/// A clause that only says when an offer holds.
static OFFER_CONDITION: Pattern =
    Pattern::new(r"^(?:(?:and|but) )?(?:if|should|in case) (?:you|there|that|this|anything|needed|helpful)(?: |$)");

/// Words before a statement that say only that it is being made, or where it comes from.
static FRAMING: Pattern = Pattern::new(
    r"(?ix) ^ [*_]* (?:
      (?: please\ )? (?: note | notes | nb | important | important\ note | tip | reminder | fyi | summary | tl;?dr
        | warning | caution | attention | remember | update | heads[\ -]up | bottom\ line | key\ point | in\ short | bad\ news
        | short\ answer | quick\ answer | good\ news | hinweis | nota | remarque ) [*_\ ]* : [*_]*
    | (?: (?:also,?|however,|additionally,)\ )? (?: please\ )? (?: note | be\ aware | keep\ in\ mind | remember )\ that
    | (?: (?:also,?|however,|additionally,)\ )? it(?:\ is|'s|’s)\ (?:also\ )?
        (?:important\ to\ (?:note|remember|mention)|worth\ (?:noting|mentioning))\ that
    | (?: based\ on | according\ to | as\ per | per | from | as\ (?:stated|mentioned|noted|described)\ in )
        \ (?: (?:the|your|these|this|our|given|provided|available|above|retrieved|structured|attached|information\ (?:provided\ )?in)\ )*
        (?: [a-z]+\ )? (?: passages? | documents? | documentation | context | information | sources? | text | article | data
            | results | policy | terms | contract | agreement | lease | records? | faq | handbook | guide | manual | report )
        (?: \ (?:provided|given|above|available|you\ (?:provided|shared)) )? \ * [,:]
    | to\ answer\ your\ question [,:]
    ) \ *",
);

static ANNOUNCEMENT: Pattern = Pattern::new(r"^(?:here|below|the following|this is (?:a|an|the|my))(?: |$)");
static SOURCE_LIST: Pattern =
    Pattern::new(r"^(?:sources?|references?|citations?|footnotes|works cited|quellen?|fuentes?)(?: used| cited)?$");

/// The reasoning blocks of `text`, and the tags around its answer.
pub(crate) fn reasoning(text: &str) -> Vec<Span> {
    if !text.contains(['<', '[', '◁']) {
        return Vec::new();
    }
    let lower = text.to_ascii_lowercase();
    let mut spans: Vec<Span> = TAG.find_iter(text).map(|tag| tag.range()).collect();
    for [open, close] in REASONING_TAGS {
        let mut from = 0;
        while let Some(end) = lower[from..].find(close).map(|at| from + at + close.len()) {
            match lower[from..end].find(open) {
                Some(start) => spans.push(from + start..end),
                // Some chat templates write the first opening tag themselves.
                None if from == 0 => spans.push(0..end),
                None => {}
            }
            from = end;
        }
        // A model that was cut off while it thought has given no answer.
        if lower[from..].trim_start().starts_with(open) {
            spans.push(from..text.len());
        }
    }
    spans
}

/// The parts of `text` that assert nothing. `given` holds the terms of the question.
pub(crate) fn small_talk(text: &Text, given: &Terms) -> Vec<Span> {
    let mut spans = Vec::from_iter(signature(text));
    for statement in 0..text.statements.len() {
        let whole = text.span(statement);
        if is_reference(text, statement) || is_offer(text, statement) {
            spans.push(whole);
            continue;
        }
        let mut start = whole.start;
        for clause in text.words(statement).chunk_by(|a, b| a.clause == b.clause) {
            if !is_courtesy(text, clause) {
                break;
            }
            let later = text.words_in(&(clause[clause.len() - 1].span.end..whole.end));
            start = later.first().map_or(whole.end, |next| next.span.start);
        }
        start += FRAMING.find(&text.raw[start..whole.end]).map_or(0, |framing| framing.end());
        if is_announcement(text, text.words_in(&(start..whole.end)), given) {
            start = whole.end;
        }
        if start > whole.start {
            spans.push(whole.start..start);
        }
    }
    spans
}

/// "Best regards," and the name under it, at the very end.
fn signature(text: &Text) -> Option<Span> {
    static SIGNATURE: Pattern = Pattern::new(
        r"(?m)^(?:(?:Best|Kind|Warm) [Rr]egards|Regards|Sincerely|Cheers|Best|Thanks|Thank you),?(?:[ \r\n]+[A-Z][^ \r\n]*){0,5}[ \r\n]*\z",
    );
    let found = SIGNATURE.find(&text.raw)?;
    let is_verdict = text.words_in(&found.range()).iter().any(|word| word.class == WordClass::Negation);
    (found.start() > 0 && !is_verdict).then(|| found.range())
}

fn is_courtesy(text: &Text, clause: &[Word]) -> bool {
    const MOST_WORDS: usize = 12;
    let has_figure = clause.iter().any(|word| word.class == WordClass::Figure);
    clause.len() <= MOST_WORDS && !has_figure && COURTESY.is_match(&text.line(clause))
}

/// "Let me know if you need more." A figure in an offer is still a claim, and so is any clause beside it.
fn is_offer(text: &Text, statement: usize) -> bool {
    if text.claims(statement).iter().any(|claim| claim.is_figure()) {
        return false;
    }
    let mut has_offer = false;
    for clause in text.words(statement).chunk_by(|a, b| a.clause == b.clause) {
        let line = text.line(clause);
        if OFFER.is_match(&line) {
            has_offer = true;
        } else if !OFFER_CONDITION.is_match(&line) && !is_courtesy(text, clause) {
            return false;
        }
    }
    has_offer
}

/// "Here is a summary in 80 words:", with nothing in it but the question and words about the answer.
fn is_announcement(text: &Text, words: &[Word], given: &Terms) -> bool {
    if !ANNOUNCEMENT.is_match(&text.line(&words[..words.len().min(3)])) {
        return false;
    }
    let counts_discourse = |at: usize| words[at..].iter().take(4).any(|word| text.is(word, &DISCOURSE));
    words.iter().enumerate().all(|(at, word)| match word.class {
        WordClass::Function => true,
        WordClass::Negation => false,
        WordClass::Content => text.is(word, &DISCOURSE) || text.term(word).is_some_and(|term| given.has(term)),
        WordClass::Figure => {
            let is_count = word.claim.is_some_and(|claim| text.reading.claims[claim].kind() == Kind::Number);
            is_count && counts_discourse(at)
        }
    })
}

/// The title of a list of sources, or an entry in one. A sentence there is still a statement.
fn is_reference(text: &Text, statement: usize) -> bool {
    let names_sources = |span: &Span| {
        let words = text.words_in(span);
        words.len() <= 2 && SOURCE_LIST.is_match(&text.line(words))
    };
    let own = text.span(statement);
    let label = text.spelling(statement).find(':').map_or(own.clone(), |colon| own.start..own.start + colon);
    if !names_sources(&label) && !text.statements[statement].under.iter().any(names_sources) {
        return false;
    }
    let is_measure = |kind| matches!(kind, Kind::Money | Kind::Percent | Kind::Duration | Kind::Quantity);
    !text.has_any(text.words(statement), &AUXILIARIES)
        && !text.claims(statement).iter().any(|claim| is_measure(claim.kind()))
}
