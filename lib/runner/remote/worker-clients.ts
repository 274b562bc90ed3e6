import { inputOf, OPERATIONS, parseInput } from "@/lib/api/operations";
import type { CallOptions, Client, Input, OperationName, Output } from "@/lib/api/operations/types";
import { Refusal } from "@/lib/model/errors";
import type { CardView } from "@/lib/model/views/card";
import { sendUnlessSecret } from "@/lib/platform/system/secret-scan";
import type { RunLink } from "@/lib/runner/run-link";
import { boundsOf } from "@/lib/runner/transfer";
import { resolveWorkerUser } from "@/lib/runner/worker-user";
import type { Connection } from "./connection";
import type { ReportSpool } from "./report-spool";

const REPORTS: readonly OperationName[] = ["cards.complete", "cards.requestReview", "cards.block"];
/** The time allowed for a slow operation, such as fetching a URL or asking a model. */
const SLOW_TASK_MS = 300_000;

interface Pass {
  link: RunLink;
  workspace: string;
  /** Set for a token that can end its card's run. */
  card: CardView | undefined;
  self?: Output<"me.show">;
}

/** Speaks for this host's workers, each with its own token. A short outage delays them, and a report is never lost. */
export class WorkerClients {
  private readonly passes = new Map<string, Pass>();

  constructor(
    private readonly connection: Connection,
    private readonly spool: ReportSpool,
    private readonly onKept: () => void,
  ) {}

  admit(link: RunLink, workspace: string, { token, mcp_token, card }: Output<"runner.beginTurn">): void {
    this.passes.set(token, { link, workspace, card: undefined });
    this.passes.set(mcp_token, { link, workspace, card });
  }

  dismiss(link: RunLink): void {
    for (const [token, pass] of this.passes) if (pass.link === link) this.passes.delete(token);
  }

  clientFor(token: string): Client {
    const pass = this.passes.get(token);
    if (!pass) return this.connection.plain(token, SLOW_TASK_MS);
    return {
      call: async (name, input, options) => (await this.call(token, pass, name, input, options)) as Output<typeof name>,
      download: (name, input) => this.patient(token, pass).download(name, input),
    };
  }

  private async call<Name extends OperationName>(
    token: string,
    pass: Pass,
    name: Name,
    given: Input<Name>,
    options?: CallOptions,
  ): Promise<unknown> {
    const { mode } = OPERATIONS[name];
    // The server does not know this host's secrets.
    const { redactor } = pass.link.output;
    const input = mode === "read" ? given : redactor.input(given);
    if (pass.card && isOwnReport(pass.link, name, input)) return this.report(pass, pass.card, name, input);
    // These two operations come with every tool call, so an outage must not let them keep an agent from reporting.
    if (name === "me.show") {
      pass.self ??= await this.patient(token, pass).call("me.show", {});
      return pass.self;
    }
    if (name === "me.notices" && this.connection.isDown)
      throw new Refusal("unavailable", "The server cannot be reached.");
    if (name === "me.notices") return this.connection.plain(token).call(name, input);
    // The server stores no result for an operation of the mode `task`, so such a call cannot be sent twice.
    const client = mode === "task" ? this.connection.plain(token, SLOW_TASK_MS) : this.patient(token, pass);
    if (!options?.upload) return client.call(name, input, options);
    return sendUnlessSecret(redactor, options.upload, (upload) => client.call(name, input, { ...options, upload }));
  }

  private async report(
    { link, workspace }: Pass,
    card: CardView,
    name: OperationName,
    input: unknown,
  ): Promise<unknown> {
    parseInput(inputOf(OPERATIONS[name]), input);
    const { run_as: user } = link.assignment.lane.config;
    const uid = user === null ? undefined : resolveWorkerUser(user, link.host.home).uid;
    const report = { run_id: link.ref.run_id, [name]: input };
    const { closed } = boundsOf(link.host.home, link.assignment.card, workspace);
    const delivered = await this.spool.submit({ card: card.id, report, workspace, closed, uid });
    link.watch.markSubmitted();
    if (delivered) return delivered;
    this.onKept();
    return name === "cards.block" ? card : { ...card, handoff: "submitted" };
  }

  private patient(token: string, { link }: Pass): Client {
    return this.connection.patient(token, () => !link.watch.shuttingDown && !link.watch.swept);
  }
}

function isOwnReport({ assignment }: RunLink, name: OperationName, input: unknown): boolean {
  const { id, run_id } = input as { id?: unknown; run_id?: unknown };
  return REPORTS.includes(name) && id === assignment.card.id && (run_id ?? assignment.run_id) === assignment.run_id;
}
