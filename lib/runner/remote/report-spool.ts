import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { Client, Output } from "@/lib/api/operations/types";
import { isRefusal, Refusal } from "@/lib/model/errors";
import { clip } from "@/lib/model/format";
import { canonicalJson } from "@/lib/model/json";
import { LIMITS } from "@/lib/model/limits";
import type { Redactor } from "@/lib/model/redact";
import type { Logger } from "@/lib/platform/system/logger";
import { sendUnlessSecret } from "@/lib/platform/system/secret-scan";
import { listFiles } from "@/lib/platform/workspaces";
import { freezeArtifacts } from "@/lib/runner/transfer";
import { type Connection, isOutage } from "./connection";
import type { KeptReport, KeptReports } from "./kept-reports";

type Delivered = Output<"runner.deliver">["card"];

interface Parcel {
  kept: KeptReport;
  attempt?: Promise<Delivered>;
  /** The worker has had no answer yet, so it can still be told of a refusal, and fix its report. */
  workerWaits: boolean;
}

/** Brings workers' reports to the server exactly once. Each is on disk before it is first sent. */
export class ReportSpool {
  private readonly parcels: Map<number, Parcel>;
  private readonly client: Client;

  constructor(
    private readonly store: KeptReports,
    private readonly connection: Connection,
    token: string,
    private readonly log: Logger,
    /** The host's secrets, since a report may outlive its run. */
    private readonly secrets: () => Redactor,
  ) {
    this.client = connection.plain(token);
    this.parcels = new Map(store.all().map((kept) => [kept.report.run_id, { kept, workerWaits: false }]));
  }

  /** Resolves to null if the server cannot be reached: the report is safe, and goes later. */
  async submit(given: Omit<KeptReport, "key">): Promise<Delivered | null> {
    const { run_id: runId } = given.report;
    const earlier = this.parcels.get(runId);
    if (earlier && canonicalJson(earlier.kept.report) === canonicalJson(given.report)) return null;
    if (earlier) throw new Refusal("conflict", `Run ${runId} has already reported. End your turn.`);
    const parcel: Parcel = { kept: { ...given, key: randomUUID() }, workerWaits: true };
    this.store.keep(parcel.kept);
    this.parcels.set(runId, parcel);
    try {
      return await this.connection.twice(() => this.send(parcel));
    } catch (error) {
      if (this.parcels.get(runId) !== parcel) throw error;
      this.log.warn({ run: runId, card: given.card }, "a report is kept until the server can be reached");
      return null;
    } finally {
      parcel.workerWaits = false;
    }
  }

  /** Sends the kept reports of one run, or of all runs. Throws if any of them remains unsent. */
  async flush(runId?: number): Promise<void> {
    for (const [id, parcel] of [...this.parcels]) {
      if ((runId ?? id) !== id || this.parcels.get(id) !== parcel) continue;
      await this.send(parcel).catch((error: unknown) => {
        if (this.parcels.get(id) === parcel) throw error;
      });
    }
  }

  private send(parcel: Parcel): Promise<Delivered> {
    parcel.attempt ??= this.deliver(parcel).finally(() => {
      parcel.attempt = undefined;
    });
    return parcel.attempt;
  }

  private async deliver(parcel: Parcel): Promise<Delivered> {
    const { kept } = parcel;
    let answer: Output<"runner.deliver">;
    try {
      answer = await this.client.call("runner.deliver", kept.report, { idempotencyKey: kept.key });
    } catch (error) {
      if (!isFinal(error)) throw error;
      if (parcel.workerWaits) this.forget(kept);
      // The server knows no such run of this card, as after a restore, so it has nowhere to keep the report.
      else if (error.code === "not_found" || error.code === "forbidden") this.setAside(kept, error);
      else await this.keepAsLate(kept, `It was refused: ${error.message}`);
      throw error;
    }
    if (answer.too_late === null) {
      this.forget(kept);
      return answer.card;
    }
    await this.keepAsLate(kept, answer.too_late);
    throw new Refusal("conflict", `${answer.too_late} This report is kept on the card as a late result.`);
  }

  private async keepAsLate(kept: KeptReport, reason: string): Promise<void> {
    const { run_id, "cards.complete": complete, "cards.requestReview": review, "cards.block": block } = kept.report;
    const { summary = block?.reason, result, metadata, artifacts = [] } = complete ?? review ?? {};
    const listed = z.array(z.string()).safeParse(metadata?.artifacts).data ?? [];
    const declared = [...new Set([...artifacts, ...listed])];
    try {
      const files = await freezeArtifacts(
        ({ filename }, bytes) =>
          sendUnlessSecret(this.secrets(), bytes, (upload) =>
            this.client.call("runner.storeLateFile", { run_id, filename }, { upload }),
          ),
        { bounds: { root: kept.workspace, closed: kept.closed }, uid: kept.uid },
        declared.slice(0, LIMITS.artifacts),
      );
      const attachment_ids = [...new Set(files.flatMap((file) => file.attachment_id ?? []))];
      const lost = declared.filter((_, at) => files[at]?.attachment_id === undefined);
      const told = lost.length > 0 ? `${reason} Not copied from its workspace: ${listFiles(lost)}.` : reason;
      const late = { run_id, reason: clip(told, 4000), summary, result, metadata, attachment_ids };
      await this.client.call("runner.keepLate", late, { idempotencyKey: `${kept.key}/late` });
      this.log.info({ run: run_id, card: kept.card, reason }, "a report was kept as a late result");
      this.forget(kept);
    } catch (error) {
      if (!isFinal(error)) throw error;
      this.setAside(kept, error);
    }
  }

  private forget(kept: KeptReport): void {
    this.store.forget(kept);
    this.parcels.delete(kept.report.run_id);
  }

  private setAside(kept: KeptReport, refusal: Refusal): void {
    const file = this.store.setAside(kept);
    this.parcels.delete(kept.report.run_id);
    this.log.error({ card: kept.card, file, reason: refusal.message }, "the server will not take a report");
  }
}

/** Whether a refusal is final. A refused token is not: a revoked host may join again, and deliver the report then. */
function isFinal(error: unknown): error is Refusal {
  return isRefusal(error) && !isOutage(error) && !isRefusal(error, "unauthenticated");
}
