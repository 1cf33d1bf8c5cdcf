// The checker's page. All text from a pack is set as text, never as HTML.

const ROWS_AT_ONCE = 200;
const byId = (id) => document.getElementById(id);
const program = Uint8Array.from(atob(byId("program").textContent.trim()), (character) => character.charCodeAt(0));
const workerUrl = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));

let worker;
let calls = [];
let rowsShown = ROWS_AT_ONCE;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text ?? "", className });
}

function fill(id, rows) {
  const body = byId(id).querySelector("tbody");
  body.replaceChildren();
  for (const cells of rows) {
    body.insertRow().append(...cells.map((cell) => (cell instanceof Node ? cell : element("td", cell))));
  }
  byId(id).hidden = rows.length === 0;
}

function say(verdict, className, detail = "") {
  byId("verdict").replaceChildren(element("strong", verdict, className), " ", detail);
}

function outcomeInWords(call) {
  const parts = [call.outcome];
  if (call.reason) parts.push(`(${call.reason})`);
  if (call.decided_by) parts.push(`after a decision by ${call.decided_by}`);
  return parts.join(" ");
}

function showCalls() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const cells = (call) => [call.time, call.agent, call.tool, outcomeInWords(call), call.cost, call.trace_id];
  const matching = calls.filter((call) => {
    const text = cells(call).join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  fill("calls", matching.slice(0, rowsShown).map(cells));
  byId("count").textContent = `Showing ${Math.min(rowsShown, matching.length)} of ${matching.length} calls.`;
  byId("more").hidden = matching.length <= rowsShown;
}

function showReport({ verified, checks, period, totals, steps, disclosures }) {
  fill(
    "checks",
    checks.map(({ name, status, detail }) => [element("td", status, status), name, detail]),
  );
  if (!verified) return say("Not verified.", "failed", "Do not rely on anything in this pack.");
  if (period) {
    say("Verified.", "ok", `From ${period.since} until ${period.until}, the log of ${period.did} has ${totals}.`);
    fill(
      "losses",
      period.losses.map((loss) => [loss]),
    );
    calls.sort((one, other) => one.index - other.index);
    byId("period").hidden = false;
    return showCalls();
  }
  say("Verified.", "ok", "This is what its signers state.");
  fill(
    "steps",
    steps.map(({ time, kind, summary }) => [time, kind, summary]),
  );
  fill(
    "content",
    (disclosures ?? []).map(({ part, text }) => [part, element("td", text ?? "(not text)", "content")]),
  );
}

function start() {
  worker?.terminate();
  calls = [];
  rowsShown = ROWS_AT_ONCE;
  for (const id of ["checks", "steps", "content", "losses", "period"]) byId(id).hidden = true;
  const [pack] = byId("pack").files;
  const keys = [...byId("keys").files];
  if (!pack || keys.length === 0) return say("", "", `Choose ${pack ? "the keys" : "a pack"}.`);

  say("Checking…", "");
  const current = new Worker(workerUrl);
  worker = current;
  current.onerror = (event) => say("Not verified.", "failed", `The checker failed: ${event.message}`);
  current.onmessage = ({ data }) => {
    if (current !== worker) return;
    if (data.calls) calls.push(...data.calls);
    else if (data.report) showReport(data.report);
    else if (data.error) say("Not verified.", "failed", data.error);
    else say("Checking…", "", `${Math.floor(100 * data.done)}%`);
  };
  current.postMessage({ program, keys, pack });
}

byId("pack").onchange = start;
byId("keys").onchange = start;
byId("filter").oninput = () => {
  rowsShown = ROWS_AT_ONCE;
  showCalls();
};
byId("more").onclick = () => {
  rowsShown += ROWS_AT_ONCE;
  showCalls();
};
start();
