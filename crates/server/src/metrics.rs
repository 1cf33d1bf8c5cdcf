//! Prometheus metrics.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use nexus_network::totals::{Count, Totals};
use nexus_report::Counts;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::App;

type Labels = [(&'static str, &'static str); 2];

pub struct Metrics(Family<Labels, Histogram>);

impl Default for Metrics {
    fn default() -> Self {
        Self(Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 3.0, 11))))
    }
}

impl Metrics {
    pub fn observe(&self, operation: &'static str, status: u16, time: Duration) {
        let class = ["1xx", "2xx", "3xx", "4xx", "5xx"][usize::from(status / 100).clamp(1, 5) - 1];
        self.0.get_or_create(&[("operation", operation), ("status", class)]).observe(time.as_secs_f64());
    }
}

/// The library writes a label's value as it is, and an agent chooses the name of the tool that it asks for.
fn label_value(text: &str) -> String {
    text.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"")
}

fn register_tool_calls(registry: &mut Registry, counts: &Counts) {
    type CallLabels = [(&'static str, String); 3];
    let calls = Family::<CallLabels, Counter>::default();
    let costs = Family::<CallLabels, Counter<f64, AtomicU64>>::default();
    for ((agent, tool, outcome), (count, cost)) in &counts.series {
        let labels = [("agent", label_value(agent)), ("tool", label_value(tool)), ("outcome", outcome.to_string())];
        calls.get_or_create(&labels).inc_by(*count);
        costs.get_or_create(&labels).inc_by(*cost);
    }
    registry.register("tool_calls", "Tool calls that have ended, through any proxy of this project", calls);
    registry.register("tool_call_cost", "What those calls were charged", costs);
}

/// A project's figures. The node's own are of all projects, so only the default project gets them.
pub fn render(app: Option<&App>, totals: &Totals, entries: u64, tool_calls: &Counts) -> String {
    let mut registry = Registry::with_prefix("nexus");
    for (name, help, count) in [
        ("interactions", "Calls to providers", Count::Interactions),
        ("successes", "Calls that earned their pay", Count::Successes),
        ("verifications", "Verifications", Count::Verifications),
        ("passes", "Verifications that passed", Count::Passes),
        ("slashes", "Slashes", Count::Slashes),
    ] {
        registry.register(name, help, ConstCounter::new(totals.get(count).unsigned_abs()));
    }
    registry.register("log_entries", "Entries in the evidence log", ConstCounter::new(entries));
    registry.register(
        "open_escrows",
        "Escrows that are not paid or refunded yet",
        ConstGauge::new(totals.get(Count::OpenEscrows)),
    );
    registry.register(
        "open_reviews",
        "Reviews that wait for a ruling",
        ConstGauge::new(totals.get(Count::OpenReviews)),
    );
    register_tool_calls(&mut registry, tool_calls);
    if let Some(app) = app {
        registry.register("http_request_duration_seconds", "This node's time for a call", app.metrics.0.clone());
        registry.register(
            "requests_in_hand",
            "Network requests that this node is working on",
            ConstGauge::new((crate::JOBS - app.jobs.available_permits()) as i64),
        );
        registry.register(
            "verifier_queue",
            "Cases that wait for this node's model",
            ConstGauge::new(app.lane.waiting() as i64),
        );
    }
    let mut text = String::new();
    // Writing to a string cannot fail.
    _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}
