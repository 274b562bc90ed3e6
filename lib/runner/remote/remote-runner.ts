import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import { secretsOfLane } from "@/lib/model/secrets";
import { VERSION } from "@/lib/model/version";
import { Confiner } from "@/lib/platform/confinement";
import { Latch } from "@/lib/platform/system/latch";
import type { RunnerHost } from "@/lib/runner/host";
import { DEFAULT_STOPPING } from "@/lib/runner/process-tree";
import type { RunLink } from "@/lib/runner/run-link";
import { Runner } from "@/lib/runner/runner";
import { installCliShim } from "@/lib/runner/shim";
import { Connection, isOutage } from "./connection";
import { KeptReports } from "./kept-reports";
import { Lease } from "./lease";
import { Narrator } from "./narrator";
import { offerOf, onOwnTerms } from "./offer";
import { OwnPeers } from "./own-peers";
import { serveRelay } from "./relay";
import { ReportSpool } from "./report-spool";
import { RunnerClient } from "./runner-client";
import { hostSecrets, type JoinedServer, type RunnerSettings, readSettings } from "./settings";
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

/** The runner on a host with no database: it keeps the host's lease, and its connection to the server. */
export class RemoteRunner {
  readonly lease: Lease;
  private settings: RunnerSettings;
  private announced = "";
  private stopped = false;
  private fatal: Refusal | undefined;
  private readonly server: JoinedServer;
  private readonly leaseSeconds: number;
  private readonly latch: Latch;
  private readonly connection: Connection;
  private readonly spool: ReportSpool;
  private readonly narrator: Narrator;
  private readonly peers: OwnPeers;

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
    this.connection = new Connection({ url: this.server.url, clock, silenceMs, spoolFolder });
    this.spool = new ReportSpool(new KeptReports(home), this.connection, this.server.token, log, () =>
      hostSecrets(this.settings, options.env),
    );
    this.narrator = new Narrator(home, this.server, options.say);
    this.peers = new OwnPeers(this.connection.plain(this.server.token), options);
  }

  /** Works until it is stopped, or throws the reason for which the server refuses this host. No worker outlives it. */
  async run(): Promise<void> {
    const { home, env, clock, log, cliPath } = this.options;
    const { connection, spool, lease, narrator } = this;
    const workers = new WorkerClients(connection, spool, this.latch.raise);
    const clientFor: RunnerHost["clientFor"] = (token) => workers.clientFor(token);
    const client = new RunnerClient({
      ...{ connection, home, spool, log, token: this.server.token },
      onOwnTerms: (assignment) => onOwnTerms(this.settings, assignment),
      onRelease: (runId, ending) => narrator.released(runId, ending),
      onTurn({ run_id, workspace }, turn) {
        const link = lease.linkOf(run_id);
        if (link) workers.admit(link, workspace, turn);
      },
    });
    const enter = (link: RunLink): void => {
      lease.cover(link);
      narrator.runBegan(link.assignment);
    };
    const leave = async (link: RunLink): Promise<void> => {
      workers.dismiss(link);
      lease.uncover(link);
      narrator.runLeft(link.assignment);
      await client.forget(link.ref.run_id);
    };
    const relay = await serveRelay({ clientFor, server: (token, slowMs) => connection.server(token, slowMs) });
    try {
      await connection.insist(() =>
        this.announce().catch((error: unknown) => {
          if (isOutage(error)) this.noAnswer(error);
          throw error;
        }),
      );
      await client.sendHeldLogs();
      const host: RunnerHost = {
        ...{ client, clientFor, home, env, clock, log, cliPath },
        confiner: new Confiner(home, env, cliPath),
        apiUrl: relay.url,
        binFolder: installCliShim(home, cliPath),
        stopping: { ...DEFAULT_STOPPING, graceMs: lease.graceMs },
        gates: () => this.settings.gates,
        secrets: () => Object.values(this.settings.lanes).flatMap(({ config }) => secretsOfLane(config, env)),
      };
      await this.work(await Runner.start(host, { standing: true, wake: this.latch.raise, keeper: { enter, leave } }));
    } catch (error) {
      if (isRefusal(error, "unauthenticated")) this.fatal ??= error;
      if (!this.fatal && (!this.stopped || !isOutage(error))) throw error;
    } finally {
      lease.giveUp();
      connection.close();
      await this.peers.stop();
      await relay.close();
    }
    if (this.fatal) throw this.fatal.code === "unauthenticated" ? narrator.shutOut(this.fatal) : this.fatal;
  }

  stop(): void {
    this.stopped = true;
    this.connection.windDown();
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
    await runner
      .stop(`The runner on ${this.server.host} was stopped while the worker was running`)
      .finally(stopRenewing);
  }

  /** Returns how many milliseconds to wait for the next tick. */
  private async tick(runner: Runner): Promise<number> {
    try {
      // Reports are sent first, so that a card whose work is done is not claimed again.
      await this.spool.flush();
      if (!this.lease.isHeld()) return SAFETY_NET_MS;
      await this.announce();
      this.peers.tick(this.settings);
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
    try {
      this.settings = readSettings(this.options.home);
      this.narrator.settingsFault(null);
    } catch (error) {
      this.narrator.settingsFault(messageOf(error));
    }
    // The server must never count on a shorter lease than the one that this process keeps.
    const offer = { ...offerOf(this.settings), lease_seconds: this.leaseSeconds };
    if (JSON.stringify(offer) === this.announced) return;
    await this.connection.plain(this.server.token).call("runner.announce", offer);
    this.announced = JSON.stringify(offer);
  }

  /** Renews on a timer, without waiting for the last answer, so that one lost request does not delay the next. */
  private keepRenewing(runner_id: string): () => void {
    const { clock } = this.options;
    const client = this.connection.plain(this.server.token, this.lease.renewEveryMs);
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
        .then(() => this.lease.isHeld() && this.narrator.inContact())
        .catch((error: unknown) => {
          if (isRefusal(error) && !isOutage(error) && error.code !== "internal") return this.quit(error);
          this.noAnswer(error);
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
    const client = this.connection.plain(this.server.token, LONG_POLL_MS);
    let cursor: number | undefined;
    while (!this.stopped) {
      try {
        const { cursor: latest, standing } = await client.call("runner.wait", { cursor });
        cursor = latest;
        this.latch.raise();
        if (standing && !this.stopped) this.narrator.hear(standing);
        await sleep(BREATHER_MS);
      } catch (error) {
        if (isRefusal(error, "unauthenticated")) this.quit(error);
        else if (!this.stopped) await this.connection.pause(AFTER_OUTAGE_MS);
      }
    }
  }

  private onLease(isHeld: boolean): void {
    if (!isHeld && !this.stopped) this.narrator.leaseLost();
    this.latch.raise();
  }

  private quit(reason: Refusal): void {
    if (this.stopped) return;
    this.fatal = reason;
    this.lease.giveUp();
    this.stop();
  }

  private noAnswer(error: unknown): void {
    if (!this.stopped) this.narrator.noAnswer(error);
  }
}
