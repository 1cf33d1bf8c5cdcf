import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { type Report, type Result, resultOf } from "./results.js";

const PROGRAM = process.platform === "win32" ? "nexus.exe" : "nexus";

/** A case got no verdict: it is malformed, or a source or a model cannot be had. */
export class VerifyError extends Error {
  override name = "VerifyError";
}

/** NEXUS_BINARY, else the binary of the package `nexus-trust`, else the one on the PATH. */
function findBinary(): string {
  if (process.env.NEXUS_BINARY) return process.env.NEXUS_BINARY;
  try {
    return createRequire(import.meta.url).resolve(`nexus-trust/${PROGRAM}`);
  } catch {
    return PROGRAM;
  }
}

/** One `nexus verify --stream`, which answers each line with a line, in order. */
export class Process {
  isUsable = true;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #waiting: { resolve: (result: Result) => void; reject: (cause: VerifyError) => void }[] = [];
  #lastError: string | undefined;

  constructor(options: string[]) {
    const binary = findBinary();
    this.#child = spawn(binary, ["verify", "--stream", ...options], { stdio: ["pipe", "pipe", "inherit"] });
    createInterface({ input: this.#child.stdout }).on("line", (line) => this.#settleNext(line));
    // If the child has gone, `close` says why.
    this.#child.stdin.on("error", () => {});
    this.#child.on("error", (cause) => {
      this.#end(`cannot start ${binary}: ${cause.message}. Install the package nexus-trust, or set NEXUS_BINARY`);
    });
    // Exit code 2 follows the line that says why it could not start.
    this.#child.on("close", (code, signal) => {
      this.#end(code === 2 && this.#lastError ? this.#lastError : `nexus ended with ${signal ?? `exit code ${code}`}`);
    });
  }

  submit(lines: string[]): Promise<Result>[] {
    const results = lines.map(() => new Promise<Result>((resolve, reject) => this.#waiting.push({ resolve, reject })));
    this.#keepAlive(true);
    this.#child.stdin.write(lines.join("\n") + "\n");
    return results;
  }

  close(): void {
    this.#child.kill();
    this.#end("the verifier was closed");
  }

  #settleNext(line: string): void {
    let reply: Report | { error: string };
    try {
      reply = JSON.parse(line);
    } catch {
      // A process that is killed may leave half a line.
      return;
    }
    const waiting = this.#waiting.shift();
    if ("error" in reply) {
      this.#lastError = reply.error;
      waiting?.reject(new VerifyError(reply.error));
    } else {
      waiting?.resolve(resultOf(reply));
    }
    this.#keepAlive(this.#waiting.length > 0);
  }

  #end(why: string): void {
    this.isUsable = false;
    for (const { reject } of this.#waiting.splice(0)) reject(new VerifyError(why));
  }

  /** An idle child does not keep Node running. It ends when its input closes. */
  #keepAlive(isBusy: boolean): void {
    for (const handle of [this.#child, this.#child.stdin as Socket, this.#child.stdout as Socket]) {
      if (isBusy) handle.ref();
      else handle.unref();
    }
  }
}
