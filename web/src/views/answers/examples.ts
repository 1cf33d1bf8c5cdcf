// Cases to try the verifier with. The rules alone settle them, so they need no model.

export const EXAMPLE_CASE = {
  query: "How long do customers have to ask for a refund?",
  texts: [
    "Customers have **14 days** from delivery to ask for a refund.",
    "Customers have **30 days** from delivery to ask for a refund.",
    "Customers have **14 days** from delivery to ask for a refund. Return postage costs $4.95.",
  ],
  source: "Our terms apply to every order. Customers have 14 days from delivery to ask for a refund.",
};

export const EXAMPLE_TRANSCRIPT = String.raw`{"messages": [
  {"role": "user", "content": "Please refund my order."},
  {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "issue_refund", "arguments": "{\"amount\": 61}"}}]},
  {"role": "tool", "tool_call_id": "1", "content": "{\"amount\": 61, \"success\": false}"},
  {"role": "assistant", "content": "I've issued a refund of $61."}
]}`;
