//! Moving credit, in double entry.

use nexus_evidence::body::Settlement;
use nexus_store::Trail;

use super::Ledger;
use super::entries::{Entry, Facts, text};
use crate::event::MoneyEvent;
use crate::money::{Escrow, EscrowStatus, Transfer, TransferKind};
use crate::state::existing;
use crate::totals::Count;
use crate::{Credits, Id, Result, broken};

pub(super) fn apply(ledger: &mut Ledger, event: MoneyEvent) -> Result<()> {
    match event {
        MoneyEvent::ToppedUp { party, amount, request_id, reason } => {
            let transfer = move_credit(ledger, TransferKind::Topup, party, amount, &request_id)?;
            let facts = Facts { request_id: Some(request_id).filter(|id| !id.is_empty()), ..Facts::default() };
            let actor = ledger.caller.name();
            let entry = Entry { trail: Trail::start(), step: "topped up", actor, facts, detail: text(reason) };
            let description_entry = Some(ledger.log::<Settlement>(entry));
            ledger.put(Transfer { description_entry, ..transfer })
        }
        MoneyEvent::Reserved(escrow) => reserve(ledger, escrow),
        MoneyEvent::Held { escrow, charge, review } => hold(ledger, escrow, charge, review),
        MoneyEvent::Disputed { escrow, review } => {
            let escrow = open_escrow(ledger, escrow)?;
            ledger.put(Escrow { status: EscrowStatus::Disputed, review_id: Some(review), ..escrow })
        }
        MoneyEvent::Paid(escrow) => {
            let escrow = open_escrow(ledger, escrow)?;
            transfer(ledger, TransferKind::EscrowRelease, escrow.provider_id, escrow.amount, &escrow.request_id)?;
            count_as_earned(ledger, &escrow, escrow.amount)?;
            close(ledger, escrow, EscrowStatus::Released)
        }
        MoneyEvent::Refunded(escrow) => {
            let escrow = open_escrow(ledger, escrow)?;
            transfer(ledger, TransferKind::Refund, escrow.consumer_id, escrow.amount, &escrow.request_id)?;
            close(ledger, escrow, EscrowStatus::Refunded)
        }
        MoneyEvent::Reversed(escrow) => reverse(ledger, escrow),
        MoneyEvent::PaidOut { escrows, job } => {
            let (trail, facts) = match job {
                Some(job) => (job.trail(), Facts::of_request(&job.request_id)),
                None => (Trail::start(), Facts::default()),
            };
            let (actor, facts) = (ledger.caller.name(), Facts { escrows, ..facts });
            ledger.log::<Settlement>(Entry { trail, step: "released", actor, facts, detail: None });
            Ok(())
        }
        MoneyEvent::FeeCharged { party, amount, request_id } => {
            transfer(ledger, TransferKind::ChallengeFee, party, amount, &request_id)
        }
        MoneyEvent::Rewarded { party, amount, request_id } => {
            transfer(ledger, TransferKind::ChallengeReward, party, amount, &request_id)
        }
    }
}

pub(super) fn transfer(
    ledger: &mut Ledger,
    kind: TransferKind,
    party: Id,
    amount: Credits,
    request_id: &str,
) -> Result<()> {
    if amount == Credits::ZERO {
        return Ok(());
    }
    let transfer = move_credit(ledger, kind, party, amount, request_id)?;
    ledger.put(transfer)
}

/// Changes both balances, and returns the record of that.
fn move_credit(
    ledger: &mut Ledger,
    kind: TransferKind,
    party: Id,
    amount: Credits,
    request_id: &str,
) -> Result<Transfer> {
    let (from, to) = kind.accounts(party);
    let payer = ledger.wallet(from)?;
    payer.balance = payer.balance - amount;
    let may_owe =
        matches!(from, Id::MINT | Id::TREASURY) || matches!(kind, TransferKind::Clawback | TransferKind::Slash);
    if amount < Credits::ZERO || payer.available() < Credits::ZERO && !may_owe {
        return Err(broken(format!("{} would be overdrawn", payer.agent_name)));
    }
    let payee = ledger.wallet(to)?;
    payee.balance = payee.balance + amount;
    // The entry that routes a request states each reserved price already.
    if kind != TransferKind::EscrowReserve {
        ledger.note_credit(kind, party, amount)?;
    }
    ledger.count(Count::Transfers, 1);
    Ok(Transfer {
        tx_id: ledger.new_id()?,
        request_id: request_id.to_owned(),
        from_agent: from,
        to_agent: to,
        amount,
        tx_type: kind,
        description: String::new(),
        balance_after: ledger.wallet(party)?.balance,
        created_at: ledger.now,
        description_entry: None,
    })
}

fn open_escrow(ledger: &Ledger, id: Id) -> Result<Escrow> {
    let escrow = existing::<Escrow>(ledger.tx, id)?;
    if !escrow.status.is_open() {
        return Err(broken(format!("escrow {id} is not open")));
    }
    Ok(Escrow::clone(&escrow))
}

fn add_pending(ledger: &mut Ledger, provider: Id, amount: Credits) -> Result<()> {
    let wallet = ledger.wallet(provider)?;
    wallet.pending = wallet.pending + amount;
    Ok(())
}

fn reserve(ledger: &mut Ledger, escrow: Escrow) -> Result<()> {
    transfer(ledger, TransferKind::EscrowReserve, escrow.consumer_id, escrow.amount, &escrow.request_id)?;
    add_pending(ledger, escrow.provider_id, escrow.amount)?;
    ledger.count(Count::Escrows, 1);
    ledger.count(Count::OpenEscrows, 1);
    if escrow.consumer_id == Id::TREASURY {
        ledger.count(Count::SpotCheckCost, escrow.amount.0);
    }
    ledger.put(escrow)
}

fn hold(ledger: &mut Ledger, id: Id, charge: Credits, review_id: Option<Id>) -> Result<()> {
    let escrow = open_escrow(ledger, id)?;
    let amount = charge.min(escrow.amount);
    if amount < escrow.amount {
        transfer(ledger, TransferKind::Refund, escrow.consumer_id, escrow.amount - amount, &escrow.request_id)?;
        add_pending(ledger, escrow.provider_id, amount - escrow.amount)?;
    }
    let release_at = review_id.is_none().then(|| ledger.now.plus(ledger.settings.dispute_window));
    let created_at = escrow.created_at.min(ledger.now);
    ledger.put(Escrow { amount, status: EscrowStatus::Held, created_at, release_at, review_id, ..escrow })
}

fn count_as_earned(ledger: &mut Ledger, escrow: &Escrow, amount: Credits) -> Result<()> {
    let provider = ledger.wallet(escrow.provider_id)?;
    provider.total_earned = provider.total_earned + amount;
    let consumer = ledger.wallet(escrow.consumer_id)?;
    consumer.total_spent = consumer.total_spent + amount;
    ledger.count(Count::Volume, amount.0);
    Ok(())
}

fn close(ledger: &mut Ledger, escrow: Escrow, status: EscrowStatus) -> Result<()> {
    add_pending(ledger, escrow.provider_id, Credits::ZERO - escrow.amount)?;
    ledger.count(Count::OpenEscrows, -1);
    ledger.put(Escrow { status, resolved_at: Some(ledger.now), ..escrow })
}

fn reverse(ledger: &mut Ledger, id: Id) -> Result<()> {
    let escrow = existing::<Escrow>(ledger.tx, id)?;
    if escrow.status != EscrowStatus::Released {
        return Err(broken(format!("escrow {id} was not paid")));
    }
    transfer(ledger, TransferKind::Clawback, escrow.provider_id, escrow.amount, &escrow.request_id)?;
    transfer(ledger, TransferKind::Refund, escrow.consumer_id, escrow.amount, &escrow.request_id)?;
    count_as_earned(ledger, &escrow, Credits::ZERO - escrow.amount)?;
    ledger.put(Escrow { status: EscrowStatus::Refunded, resolved_at: Some(ledger.now), ..Escrow::clone(&escrow) })
}
