// Keeps secrets out of what is written. A run loses every secret that the server knows, and a person Muster's tokens.
import { type Redactor, TOKENS } from "@/lib/model/redact";
import { inReadTransaction, type Operation, type TaskContext } from "@/lib/platform/context";
import { sendUnlessSecret } from "@/lib/platform/system/secret-scan";
import { redactorForRun } from "@/lib/runs";

export async function screenedInput(scope: TaskContext, { access }: Operation, input: unknown): Promise<unknown> {
  const { run } = scope.actor;
  if (run) return (await redactorOf(scope, run.id)).input(input);
  // Signing in and setting up the install take secrets on purpose, and a runner has screened what it sends.
  const isExempt = access === "public" || access.every((needed) => needed === "install" || needed === "supervise");
  return isExempt ? input : TOKENS.input(input);
}

/** A run's file is refused if it holds a secret, since it may be handed off as an artifact. */
export async function screenedFile<Value>(
  scope: TaskContext,
  receive: (scope: TaskContext) => Promise<Value>,
): Promise<Value> {
  const { run } = scope.actor;
  if (!run || !scope.upload) return receive(scope);
  return sendUnlessSecret(await redactorOf(scope, run.id), scope.upload, (upload) => receive({ ...scope, upload }));
}

function redactorOf(scope: TaskContext, runId: number): Promise<Redactor> {
  return inReadTransaction(scope, (ctx) => redactorForRun(ctx, runId));
}
