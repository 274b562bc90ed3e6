import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import type { Result } from "@/lib/model/errors";
import { call, unwrap } from "./api";

type Action<Name extends OperationName> = (
  input: Input<Name>,
  idempotencyKey?: string,
) => Promise<Result<Output<Name>>>;

/** The operations that have a server action. The page passes them in, since components may not import `app`. */
export type ServerActions = { [Name in OperationName]?: Action<Name> };

/** Next runs a tab's server actions and navigations one after another. This counts those that are under way. */
let queued = 0;

/** From the start of a navigation, whoever began it, until the address changes. */
let navigating = false;

export function noteNavigation(): void {
  navigating = true;
}

export function noteArrival(): void {
  navigating = false;
}

/** Returns the function that ends the wait. */
export function holdRouter(): () => void {
  queued += 1;
  return () => {
    queued -= 1;
  };
}

const listeners = new Set<() => void>();

/** Hears of each write of this tab that has gone through. Returns the function that stops that. */
export function onOwnWrite(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Sends a write at once. A server action that would have to wait its turn goes to the same operation by REST. */
export async function write<Name extends OperationName>(
  actions: ServerActions,
  name: Name,
  input: Input<Name>,
  idempotencyKey?: string,
): Promise<Output<Name>> {
  const action: Action<Name> | undefined = actions[name];
  const release = action && queued === 0 && !navigating ? holdRouter() : undefined;
  const value = await (action && release
    ? unwrap(action(input, idempotencyKey)).finally(release)
    : call(name, input, idempotencyKey));
  for (const listener of listeners) listener();
  return value;
}
