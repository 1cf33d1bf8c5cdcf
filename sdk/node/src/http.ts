export const defaultUrl = (): string => process.env.NEXUS_URL ?? "http://127.0.0.1:9500";

export class NexusError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(`HTTP ${status}: ${message}`);
  }
}

/** Returns the reply's text. */
export async function send(
  base: string,
  credential: string,
  method: string,
  path: string,
  body?: object,
  seconds = 10,
): Promise<string> {
  const reply = await fetch(base.replace(/\/+$/, "") + path, {
    method,
    headers: { authorization: `Bearer ${credential}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
    redirect: "error",
    signal: AbortSignal.timeout(seconds * 1000),
  });
  const text = await reply.text();
  if (!reply.ok) throw new NexusError(reply.status, text.slice(0, 500));
  return text;
}
