import type { Actor } from "@/lib/model/access";
import { isRefusal, Refusal } from "@/lib/model/errors";
import type { Seen } from "@/lib/model/seen";
import { authenticate, requireLiveRun } from "@/lib/people/credentials";
import {
  type App,
  type Context,
  guardOf,
  inputOf,
  inReadTransaction,
  inWriteTransaction,
  NotedRefusal,
  type Operation,
  requireAccess,
  requireAsSeen,
  takesSeen,
} from "@/lib/platform/context";
import { asStorageRefusal } from "@/lib/platform/db";
import { parseInput } from "./parse";
import { once } from "./receipts";
import { OPERATIONS } from "./registry";
import { screenedFile, screenedInput } from "./secrets";
import { requireTenantAware } from "./tenants";
import type { CallOptions, Client, OperationName, Output } from "./types";

/** The one way in, for every surface: permission, then input, then the handler in its transaction. */
export async function invoke<Name extends OperationName>(
  app: App,
  actor: Actor,
  name: Name,
  rawInput: unknown,
  options: CallOptions = {},
): Promise<Output<Name>> {
  const operation: Operation = OPERATIONS[name];
  requireAccess(actor, operation);
  requireTenantAware(actor, name);
  const { seen, ...parsed } = parseInput(inputOf(operation), rawInput) as { seen?: Seen };
  const scope = { app, actor, upload: options.upload, seen };
  const guard = guardOf(operation);
  const requireUnchanged = async (ctx: Context): Promise<void> => {
    if (takesSeen(guard)) await requireAsSeen(ctx, guard, parsed, seen);
  };
  if (operation.mode === "task") {
    if (seen) await inReadTransaction(scope, requireUnchanged);
    return (await operation.run(scope, parsed)) as Output<Name>;
  }
  if (operation.mode === "read")
    return (await inReadTransaction(scope, (ctx) => operation.run(ctx, parsed))) as Output<Name>;

  const input = await screenedInput(scope, operation, parsed);
  const prepared = await screenedFile(scope, async (screened) => operation.prepare?.(screened, input));
  try {
    const result = await inWriteTransaction(scope, (ctx) => {
      const work = async (): Promise<unknown> => {
        // Every write by a run passes here, and it must still be the live run.
        if (actor.run) await requireLiveRun(ctx, actor.run.id);
        await requireUnchanged(ctx);
        return operation.run(ctx, input, prepared);
      };
      const key = options.idempotencyKey;
      if (key === undefined || operation.access === "public") return work();
      // The same answer to another question is another request.
      const identity = [name, input, operation.fingerprint?.(prepared), ...(seen ? [seen] : [])];
      return once(ctx, { key, identity, secret: operation.secret ?? false }, work);
    });
    return (operation.follow ? await operation.follow(scope, input, result) : result) as Output<Name>;
  } catch (error) {
    if (error instanceof NotedRefusal) await inWriteTransaction(scope, error.note);
    throw error;
  } finally {
    operation.cleanUp?.(prepared);
  }
}

export function clientFor(app: App, actor: Actor): Client {
  return {
    // Named as they are over HTTP, so that a runner never takes a full disk for its worker's failure.
    call: (name, input, options) =>
      invoke(app, actor, name, input, options).catch((error: unknown) => {
        throw asStorageRefusal(error) ?? error;
      }),
    async download(name, input) {
      const operation: Operation = OPERATIONS[name];
      if (!operation.download) throw new Refusal("invalid", `${name} does not return a file.`);
      return operation.download(app, await invoke(app, actor, name, input));
    },
  };
}

/** Authenticates on every call, as a surface does, so that a token that dies stops working at once. */
export function clientForToken(app: App, token: string): Client {
  const connect = async (): Promise<Client> => clientFor(app, await authenticate(app, token));
  return {
    call: async (name, input, options) => (await connect()).call(name, input, options),
    download: async (name, input) => (await connect()).download(name, input),
  };
}

/** What to tell the caller about any error. An unexpected one is logged, and its details stay here. */
export function toRefusal(app: App, error: unknown): Refusal {
  const unexpected = isRefusal(error) ? error.cause : error;
  if (unexpected) app.log.error({ err: unexpected }, "an operation failed");
  if (isRefusal(error)) return error;
  return asStorageRefusal(error) ?? new Refusal("internal", "Muster hit an unexpected error. Its log has the details.");
}
