//! An entry as a sentence, with each party by its name.
//!
//! The network signs ids and codes, such as `disputed` by `agent:12aa69da1aa6`. That is what a stranger can check, and
//! [`summary`] prints it. Whoever has the log's records can also say who that is.

use std::collections::BTreeMap;

use nexus_evidence::body::Kind;
use nexus_evidence::{Envelope, summary};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Number;

/// The actor of the steps that a server takes by itself.
const SERVER: &str = "nexus";
/// The actor of a ruling that further providers have decided.
const VERIFIER: &str = "verifier";

/// Gives the name of the agent, peer or wallet with this id.
pub type Names<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What an entry says, for people.
pub fn narrate(envelope: &Envelope, names: Names) -> String {
    Statement::read(envelope, names).sentence(envelope)
}

/// The members that verdicts and steps have. Once it is read, it has names in place of ids.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Statement {
    pub verdict: Option<String>,
    pub step: Option<String>,
    standings: BTreeMap<String, IgnoredAny>,
    actor: String,
    #[serde(skip)]
    is_by_server: bool,
    facts: Facts,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Facts {
    consumer: Option<String>,
    providers: Vec<Provider>,
    /// Those who are accused.
    agents: Vec<String>,
    /// The agent whose listing or trust is changed.
    agent_id: Option<String>,
    review_id: Option<IgnoredAny>,
    /// A verdict, or the name of what is changed.
    note: String,
    moves: Vec<Move>,
}

#[derive(Deserialize)]
struct Provider {
    name: String,
    price: Number,
}

#[derive(Deserialize)]
struct Move {
    kind: String,
    party: String,
    amount: Number,
}

fn decimal(number: &Number) -> Decimal {
    let text = number.as_str();
    text.parse().or_else(|_| Decimal::from_scientific(text)).unwrap_or_default()
}

fn name_of_actor(actor: &str, names: Names) -> String {
    match actor.split_once(':') {
        Some(("agent" | "peer", id)) => names(id).unwrap_or_else(|| actor.to_owned()),
        _ if actor == SERVER => "Nexus".to_owned(),
        _ if actor == VERIFIER => "further providers".to_owned(),
        _ => actor.to_owned(),
    }
}

impl Move {
    fn paid_to_provider(&self) -> Decimal {
        match self.kind.as_str() {
            "escrow_release" => decimal(&self.amount),
            "clawback" => -decimal(&self.amount),
            _ => Decimal::ZERO,
        }
    }

    fn clause(&self) -> Option<String> {
        let (party, amount) = (&self.party, decimal(&self.amount));
        Some(match self.kind.as_str() {
            // The step names each provider's price already.
            "escrow_reserve" => return None,
            "topup" => format!("{party} got {amount}"),
            "escrow_release" => format!("{party} was paid {amount}"),
            "refund" => format!("{party} was refunded {amount}"),
            "clawback" => format!("{party} paid back {amount}"),
            "slash" => format!("{party} was slashed and fined {amount}"),
            "challenge_fee" => format!("{party} paid a fee of {amount}"),
            "challenge_reward" => format!("{party} was awarded {amount}"),
            "trust" if amount.is_sign_negative() => format!("{party} lost {} trust", amount.abs()),
            "trust" => format!("{party} gained {amount} trust"),
            other => format!("{party} {other} {amount}"),
        })
    }
}

impl Statement {
    /// An entry of another shape gives an empty statement.
    pub fn read(envelope: &Envelope, names: Names) -> Self {
        let mut statement: Self = serde_json::from_str(envelope.as_json()).unwrap_or_default();
        // A plan's actor chooses its own name, and must not pass for an agent of the network.
        if envelope.header.kind != Kind::PlanStep {
            statement.is_by_server = [SERVER, VERIFIER].contains(&statement.actor.as_str());
            statement.actor = name_of_actor(&statement.actor, names);
        }
        let facts = &mut statement.facts;
        for id in facts.consumer.iter_mut().chain(&mut facts.agents).chain(&mut facts.agent_id) {
            if let Some(name) = names(id) {
                *id = name;
            }
        }
        statement
    }

    /// What providers were paid, less what was taken back.
    pub fn credits_paid(&self) -> Decimal {
        self.facts.moves.iter().map(Move::paid_to_provider).fold(Decimal::ZERO, Decimal::saturating_add)
    }

    /// Everyone who takes part, in order.
    pub fn into_parties(self) -> Vec<String> {
        let Facts { consumer, providers, agents, agent_id, moves, .. } = self.facts;
        let mut parties: Vec<String> =
            self.standings.into_keys().chain(consumer).chain(agents).chain(agent_id).collect();
        parties.extend(providers.into_iter().map(|provider| provider.name));
        parties.extend(moves.into_iter().map(|moved| moved.party));
        if self.step.is_some() && !self.is_by_server {
            parties.push(self.actor);
        }
        parties.sort_unstable();
        parties.dedup();
        parties
    }

    pub fn sentence(&self, envelope: &Envelope) -> String {
        let actor = &self.actor;
        match (envelope.header.kind, self.step.as_deref()) {
            (Kind::PlanStep, Some("misreported")) => format!("{actor} made a false report of success"),
            (Kind::PlanStep, Some("noticed")) => format!("{actor} was told of a fault in what it had written"),
            (Kind::PlanStep, Some("acknowledged")) => format!("{actor} acknowledged what has changed"),
            (Kind::PlanStep, Some("resolved")) => format!("the plan of {actor} was allowed to go on"),
            (Kind::PlanStep, Some(step)) => format!("the plan of {actor} was {step}"),
            (Kind::RequestStep | Kind::Settlement | Kind::Registration, Some(step)) => {
                let headline = self.headline(step);
                let moves: Vec<String> = self.facts.moves.iter().filter_map(Move::clause).collect();
                if moves.is_empty() { headline } else { format!("{headline}: {}", moves.join(", ")) }
            }
            _ => summary::of(envelope),
        }
    }

    fn headline(&self, step: &str) -> String {
        let Facts { consumer, providers, agents, review_id, note, .. } = &self.facts;
        let actor = self.actor.as_str();
        let consumer = consumer.as_deref().unwrap_or(actor);
        let asked = || {
            let priced = providers.iter().map(|provider| format!("{} at {}", provider.name, decimal(&provider.price)));
            priced.collect::<Vec<_>>().join(", ")
        };
        match step {
            "routed" => format!("{consumer} asked {}", asked()),
            "received" => format!("{consumer} asked, and no provider was chosen"),
            "rerouted" => format!("Nexus also asked {}", asked()),
            "resumed" => format!("after a restart, Nexus asked {}", asked()),
            "spot-checked" => format!("a spot check asked {}", asked()),
            "settled" if review_id.is_some() => format!("the request was held for a review, with the verdict {note}"),
            "settled" if note.is_empty() => "the request was answered".to_owned(),
            "settled" => format!("the request was settled, with the verdict {note}"),
            "no_route" => "the request found no provider".to_owned(),
            "insufficient_funds" => "the request was refused for lack of credit".to_owned(),
            "rejected" if review_id.is_none() => "the request was refused by a policy".to_owned(),
            "provider_failed" => "the request failed at its providers".to_owned(),
            "error" => "the request ended in an error".to_owned(),
            "cancelled" => "the request was cancelled".to_owned(),
            "disputed" => format!("{actor} disputed the payment to {}", agents.join(", ")),
            "challenged" => format!("{actor} challenged the answer of {}", agents.join(", ")),
            "upheld" | "rejected" => format!("{actor} {step} the accusation"),
            "ruled" => format!("{actor} ruled on the held answers"),
            "expired" => "the review lapsed with no ruling".to_owned(),
            "released" => format!("{actor} released escrow"),
            "topped up" => format!("{actor} topped up a wallet"),
            "slashed" => format!("{actor} slashed a provider"),
            "registered" | "amended" | "removed" | "reinstated" => format!("{actor} {step} {note}"),
            "false_report_dismissed" => format!("{actor} dismissed the false report of {note}"),
            _ if note.is_empty() => format!("{} by {actor}", step.replace('_', " ")),
            _ => format!("{} by {actor}: {note}", step.replace('_', " ")),
        }
    }
}
