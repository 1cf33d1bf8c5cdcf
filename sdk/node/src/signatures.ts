import { createHmac, timingSafeEqual } from "node:crypto";

const CLOCK_GAP = 300;

/** Tells the server's calls from anyone else's. */
export class Signatures {
  // Only valid signatures are kept, so a stranger cannot fill this or push one out.
  readonly #seen = new Map<string, number>();

  /** Why a call must be refused, if it must. */
  fault(key: string | undefined, timestamp: string, signature: string, body: Buffer): string | undefined {
    if (!key) return "this agent is not registered yet";
    const expected = createHmac("sha256", key).update(`${timestamp}.`).update(body).digest("hex");
    const given = Buffer.from(signature);
    if (given.length !== expected.length || !timingSafeEqual(given, Buffer.from(expected)))
      return "the signature is missing or wrong";
    const now = Date.now() / 1000;
    if (!(Math.abs(now - Number(timestamp)) <= CLOCK_GAP)) return "the call is too old, or the clocks differ";
    for (const [old, time] of this.#seen) {
      if (time >= now - CLOCK_GAP) break;
      this.#seen.delete(old);
    }
    if (this.#seen.has(expected)) return "the call is a replay";
    this.#seen.set(expected, Number(timestamp));
    return undefined;
  }
}
