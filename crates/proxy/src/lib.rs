//! Signed receipts for MCP tool calls.
//!
//! A transport (`stdio`, `listen`) passes each message through a `channel`, which picks out tool calls and their
//! outcomes for the `notary` to admit, sign and log. Everything else goes through as it came.

mod amount;
mod bridge;
mod catalogue;
mod channel;
mod child;
#[cfg(any(test, feature = "fuzz"))]
pub mod fuzz;
mod http;
mod listen;
mod message;
mod notary;
mod pipe;
mod policy;
mod program;
mod settings;
mod stdio;

use std::sync::Arc;
use std::time::Duration;

pub use amount::Amount;
use anyhow::Result;
pub use child::BEHIND_PROXY;
pub use listen::CALLER_SCOPE;
use nexus_store::Store;
pub use policy::{Grant, Policy, PolicyFile, Replay, Replayed};
pub use settings::{Caller, Listen, Server, Settings, Side, TrustFile};

/// Runs the proxy until its client or server leaves, or it is told to stop. Returns the exit code.
pub fn run(store: Store, settings: Settings) -> Result<u8> {
    // One client is served fastest with no hand-over between threads.
    let mut builder = match settings.listen {
        Some(_) => tokio::runtime::Builder::new_multi_thread(),
        None => tokio::runtime::Builder::new_current_thread(),
    };
    let runtime = builder.enable_all().build()?;
    let notary = Arc::new(notary::Notary::new(store, settings)?);
    let code = runtime.block_on(async {
        match &notary.settings.listen {
            Some(listen) => listen::serve(notary.clone(), listen).await.map(|()| 0),
            None => stdio::serve(notary.clone()).await,
        }
    });
    // A read of standard input cannot be interrupted, and must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(if notary.settings.listen.is_some() { 500 } else { 0 }));
    code
}

/// Resolves when the process is asked to stop.
async fn stop_signal() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { _ = terminate.recv() => {}, _ = tokio::signal::ctrl_c() => {} };
    }
    _ = tokio::signal::ctrl_c().await;
}

/// Tells the operator, on standard error.
fn warn(message: impl std::fmt::Display) {
    use std::io::Write;
    _ = writeln!(std::io::stderr(), "nexus: {}", message.to_string().replace(char::is_control, " "));
}

/// A panic elsewhere leaves these maps whole, so a poisoned lock is used as it is.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
