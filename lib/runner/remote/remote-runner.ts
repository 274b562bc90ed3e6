import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import { VERSION } from "@/lib/model/version";
import type { RunnerHost } from "@/lib/runner/host";
import { DEFAULT_STOPPING } from "@/lib/runner/process-tree";
import type { RunLink } from "@/lib/runner/run-link";
import { Runner } from "@/lib/runner/runner";
import { installCliShim } from "@/lib/runner/shim";
import { Latch } from "@/lib/system/latch";
import { Courier } from "./courier";
import { KeptReports } from "./kept-reports";
import { Lease } from "./lease";
import { isOutage, Line } from "./line";
import { offerOf, onOwnTerms } from "./offer";
import { serveRelay } from "./relay";
import { RunnerClient } from "./runner-client";
import { type RunnerSettings, readSettings } from "./settings";
import { WorkerClients } from "./worker-clients";

const SAFETY_NET_MS = 5000;
/** As long as the server holds `runner.wait` open. */
const LONG_POLL_MS = 5000;
const LEAST_SILENCE_MS = 2000;
const AFTER_OUTAGE_MS = 500;
/** Lets a burst of events be answered by one tick. */
const BREATHER_MS = 20;

export interface RemoteRunnerOptions extends Pick<RunnerHost, "home" | "env" | "clock" | "log"> {
  /** The CLI's entry file, for workers to run. */
  cliPath: string;
  uptimeMs(): number;
  /** Tells the host's owner something, in a sentence. */
  say(line: string): void;
}

/** The runner on a host with no database: it keeps the host's lease, and its line to the server. */
export class RemoteRunner {
  readonly lease: Lease;
  private settings: RunnerSettings;
  private announced = "";
  private complaint = "";
  private stopped = false;
  private fatal: Refusal | undefined;
  private readonly server: NonNullable<RunnerSettings["server"]>;
  private readonly leaseSeconds: number;
  private readonly latch: Latch;
  private readonly line: Line;
  private readonly courier: Courier;

  constructor(private readonly options: RemoteRunnerOptions) {
    const { home, clock, log, uptimeMs } = options;
    this.settings = readSettings(home);
    if (!this.settings.server) {
      throw new Refusal(
        "invalid",
        "This host has joined no server. Settings, or `muster hosts add`, gives the line to run.",
      );
    }
    this.server = this.settings.server;
    this.leaseSeconds = this.settings.lease_seconds;
    this.latch = new Latch(clock);
    const spoolFolder = home.path("runner", "uploads");
    rmSync(spoolFolder, { recursive: true, force: true });
    mkdirSync(dirname(home.runnerLease), { recursive: true });
    const onChange = (isHeld: boolean): void => this.onLease(isHeld);
    this.lease = new Lease({ seconds: this.leaseSeconds, file: home.runnerLease, clock, uptimeMs, onChange });
    const silenceMs = Math.max(LEAST_SILENCE_MS, this.lease.renewEveryMs);
    this.line = new Line({ url: this.server.url, clock, silenceMs, spoolFolder });
    this.courier = new Courier(new KeptReports(home), this.line, this.server.token, log);
  }

  /** Works until it is stopped, or throws the reason that the server will not have it. No worker outlives it. */
  async run(): Promise<void> {
    const { home, env, clock, log, cliPath } = this.options;
    const { line, courier, lease } = this;
    const workers = new WorkerClients(line, courier, this.latch.raise);
    const clientFor: RunnerHost["clientFor"] = (token) => workers.clientFor(token);
    const client = new RunnerClient({
      ...{ line, courier, log, token: this.server.token },
      onOwnTerms: (assignment) => onOwnTerms(this.settings, assignment),
      onTurn({ run_id, workspace }, turn) {
        const link = lease.linkOf(run_id);
        if (link) workers.admit(link, workspace, turn);
      },
    });
    const leave = async (link: RunLink): Promise<void> => {
      workers.dismiss(link);
      lease.uncover(link);
      await client.forget(link.ref.run_id);
    };
    const relay = await serveRelay({ clientFor, server: (token, slowMs) => line.server(token, slowMs) });
    try {
      await line.insist(() => this.announce().catch((error: unknown) => Promise.reject(this.complain(error))));
      const host: RunnerHost = {
        ...{ client, clientFor, home, env, clock, log },
        apiUrl: relay.url,
        binFolder: installCliShim(home, cliPath),
        stopping: { ...DEFAULT_STOPPING, graceMs: lease.graceMs },
        gates: () => this.settings.gates,
      };
      const keeper = { enter: (link: RunLink) => lease.cover(link), leave };
      await this.work(await Runner.start(host, { standing: true, wake: this.latch.raise, keeper }));
    } catch (error) {
      if (!this.stopped || !isOutage(error)) throw this.fatal ?? error;
    } finally {
      lease.giveUp();
      line.close();
      await relay.close();
    }
    if (this.fatal) throw this.fatal;
  }

  stop(): void {
    this.stopped = true;
    this.line.windDown();
    this.latch.raise();
  }

  private async work(runner: Runner): Promise<void> {
    const stopRenewing = this.keepRenewing(runner.id);
    void this.listen();
    while (!this.stopped) {
      const waitMs = await this.tick(runner);
      await sleep(BREATHER_MS);
      await this.latch.wait(waitMs);
    }
    await runner.stop().finally(stopRenewing);
  }

  /** Returns how long to wait for the next. */
  private async tick(runner: Runner): Promise<number> {
    try {
      // First, so that a card whose work is done is not claimed again.
      await this.courier.flush();
      if (!this.lease.isHeld()) return SAFETY_NET_MS;
      await this.announce();
      await runner.tick({ errands: true });
      const untilDue = (runner.nextAt?.getTime() ?? Number.POSITIVE_INFINITY) - this.options.clock.now().getTime();
      return Math.min(SAFETY_NET_MS, untilDue);
    } catch (error) {
      if (isOutage(error)) return AFTER_OUTAGE_MS;
      if (!isRefusal(error, "unauthenticated")) this.options.log.error({ err: error }, "a tick failed");
      return SAFETY_NET_MS;
    }
  }

  /** Tells the server what this host offers, whenever its settings file has changed. */
  private async announce(): Promise<void> {
    const { home, say } = this.options;
    try {
      this.settings = readSettings(home);
    } catch (error) {
      this.complain(error);
    }
    // The server must never count on a shorter lease than the one that this process keeps.
    const offer = { ...offerOf(this.settings), lease_seconds: this.leaseSeconds };
    if (JSON.stringify(offer) === this.announced) return;
    const { host, refused } = await this.line.plain(this.server.token).call("runner.announce", offer);
    this.announced = JSON.stringify(offer);
    const served = offer.lanes.map(({ name }) => name).filter((name) => !refused.some(({ lane }) => lane === name));
    const lanes = served.length > 0 ? `${plural(served.length, "lane")}: ${served.join(", ")}` : "no lane yet";
    say(`This host is "${host}" at ${this.server.url}, and serves ${lanes}.`);
    if (offer.lanes.length === 0)
      say("Add one in another terminal: muster runner lanes add NAME --command 'SHELL LINE'");
    for (const { lane, reason } of refused) say(`The lane "${lane}" was refused. ${reason}`);
  }

  /** On a timer, and without waiting for the last answer, so that one lost request costs no more than itself. */
  private keepRenewing(runner_id: string): () => void {
    const { clock } = this.options;
    const client = this.line.plain(this.server.token, this.lease.renewEveryMs);
    let cancel: (() => void) | undefined;
    let isOver = false;
    const renewIn = (milliseconds: number): void => {
      cancel?.();
      if (!isOver) cancel = clock.after(milliseconds, renew);
    };
    const renew = (): void => {
      renewIn(this.lease.renewEveryMs);
      this.lease
        .renew(() => client.call("runner.renew", { runner_id, version: VERSION }))
        .catch((error: unknown) => {
          if (isRefusal(error) && !isOutage(error) && error.code !== "internal") return this.quit(error);
          if (!this.lease.isHeld()) this.complain(error);
          renewIn(Math.min(this.lease.renewEveryMs / 2, 4 * AFTER_OUTAGE_MS));
        });
    };
    renew();
    return () => {
      isOver = true;
      cancel?.();
    };
  }

  private async listen(): Promise<void> {
    const client = this.line.plain(this.server.token, LONG_POLL_MS);
    let cursor: number | undefined;
    while (!this.stopped) {
      try {
        ({ cursor } = await client.call("runner.wait", { cursor }));
        this.latch.raise();
        await sleep(BREATHER_MS);
      } catch (error) {
        if (isRefusal(error, "unauthenticated")) this.quit(error);
        else if (!this.stopped) await this.line.pause(AFTER_OUTAGE_MS);
      }
    }
  }

  private onLease(isHeld: boolean): void {
    if (!isHeld) this.complain("The lease could not be renewed, so this host has stopped its workers.");
    else if (this.complaint) this.options.say("In contact with the server.");
    if (isHeld) this.complaint = "";
    this.latch.raise();
  }

  private quit(reason: Refusal): void {
    if (this.stopped) return;
    this.fatal = reason;
    this.lease.giveUp();
    this.stop();
  }

  /** Says it once, however often it happens in a row. */
  private complain(error: unknown): unknown {
    const text = `${messageOf(error)}${isOutage(error) ? " Still trying." : ""}`;
    const endsTheRunner = isRefusal(error) && !isOutage(error) && error.code !== "invalid";
    if (text !== this.complaint && !endsTheRunner && !this.stopped) this.options.say(text);
    this.complaint = text;
    return error;
  }
}
