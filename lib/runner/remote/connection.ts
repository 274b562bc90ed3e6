import { randomUUID } from "node:crypto";
import { Agent as HttpAgent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import { httpClient, type Server } from "@/lib/api/client";
import { OPERATIONS } from "@/lib/api/operations";
import type { Client } from "@/lib/api/operations/types";
import { backoffSeconds } from "@/lib/model/backoff";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { Clock } from "@/lib/platform/system/clock";
import { withReplay } from "./replay";

const FIRST_PAUSE_SECONDS = 0.1;
const LONGEST_PAUSE_SECONDS = 2;

export interface LineOptions {
  url: string;
  clock: Clock;
  /** How long a request may go unanswered before it counts as lost. */
  silenceMs: number;
  /** For uploads, which are copied so that they can be sent again. */
  spoolFolder: string;
}

/** The request may or may not have arrived, and is worth sending again. */
export function isOutage(error: unknown): boolean {
  return isRefusal(error, "unavailable") || isRefusal(error, "rate_limited");
}

/** This host's connection to the server, which may fail at any moment. */
export class Connection {
  /** The last request to end got no answer. */
  isDown = false;
  private windingDown = false;
  private readonly sleepers = new Set<() => void>();
  private readonly agent: HttpAgent;

  constructor(private readonly options: LineOptions) {
    this.agent = new (/^https:/i.test(options.url) ? HttpsAgent : HttpAgent)({ keepAlive: true });
  }

  /** `slowMs` is how long the server may rightly take. */
  server(token: string, slowMs = 0): Server {
    return { url: this.options.url, token, agent: this.agent, silenceMs: this.options.silenceMs + slowMs };
  }

  /** Sends each request once. */
  plain(token: string, slowMs = 0): Client {
    const client = httpClient(this.server(token, slowMs));
    return {
      call: (name, input, options) => this.attempt(() => client.call(name, input, options)),
      download: (name, input) => this.attempt(() => client.download(name, input)),
    };
  }

  /** Sends a request again until it is answered. A write keeps its idempotency key, and so is applied once. */
  patient(token: string, goOn: () => boolean = () => true): Client {
    const client = this.plain(token);
    return {
      call: (name, input, { upload, idempotencyKey: given } = {}) => {
        const idempotencyKey = given ?? (OPERATIONS[name].mode === "write" ? randomUUID() : undefined);
        return withReplay(this.options.spoolFolder, upload, (replay) =>
          this.insist(() => client.call(name, input, { idempotencyKey, upload: replay() }), goOn),
        );
      },
      download: (name, input) => this.insist(() => client.download(name, input), goOn),
    };
  }

  async insist<Value>(work: () => Promise<Value>, goOn: () => boolean = () => true): Promise<Value> {
    for (let failures = 1; ; failures++) {
      try {
        return await work();
      } catch (error) {
        if (!isOutage(error) || this.windingDown || !goOn()) throw error;
      }
      await this.pause(backoffSeconds(FIRST_PAUSE_SECONDS, failures, LONGEST_PAUSE_SECONDS) * 1000);
    }
  }

  /**
   * Tries at most twice, for a caller that cannot wait. One lost request on a working connection is not yet an outage.
   */
  twice<Value>(work: () => Promise<Value>): Promise<Value> {
    const wasUp = !this.isDown;
    return work().catch((error: unknown) => (wasUp && isOutage(error) ? work() : Promise.reject(error)));
  }

  /** Waits, but ends early when the connection comes back. */
  pause(milliseconds = LONGEST_PAUSE_SECONDS * 1000): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.sleepers.delete(wake);
        resolve();
      };
      const cancel = this.options.clock.after(milliseconds, wake);
      this.sleepers.add(wake);
    });
  }

  /**
   * After this, no request is sent twice, and none is sent while the connection is down, so that a shutdown never waits
   * for the server.
   */
  windDown(): void {
    this.windingDown = true;
    this.wakeSleepers();
  }

  close(): void {
    this.windDown();
    this.agent.destroy();
  }

  private async attempt<Value>(send: () => Promise<Value>): Promise<Value> {
    if (this.windingDown && this.isDown) throw new Refusal("unavailable", "The server cannot be reached.");
    try {
      const value = await send();
      this.noteAnswer();
      return value;
    } catch (error) {
      if (isRefusal(error, "unavailable")) this.isDown = true;
      else this.noteAnswer();
      throw error;
    }
  }

  private noteAnswer(): void {
    if (this.isDown) this.wakeSleepers();
    this.isDown = false;
  }

  private wakeSleepers(): void {
    for (const wake of [...this.sleepers]) wake();
  }
}
