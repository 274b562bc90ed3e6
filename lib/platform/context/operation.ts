import { z } from "zod";
import type { Actor, Permission } from "@/lib/model/access";
import type { Seen } from "@/lib/model/seen";
import type { App, Context, WriteContext } from "./context";
import { type Guard, seenField, takesSeen } from "./guard";

/** A method and a path under /api/v1. Each `{name}` fills the input field of that name. */
type Route = `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;

export type Upload = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Download {
  filename: string;
  contentType: string;
  size: number | null;
  content: AsyncIterable<Uint8Array>;
}

/** What a handler has outside a transaction. */
export interface TaskContext {
  app: App;
  actor: Actor;
  upload?: Upload;
  /** What the sender saw, for a `prepare` that spends or writes something before the guard is checked. */
  seen?: Seen;
}

interface Description<Input extends z.ZodType, Output extends z.ZodType> {
  summary: string;
  route: Route;
  /** A caller needs any one of these permissions. The handler checks whatever depends on the card. */
  access: readonly Permission[] | "public";
  input: Input;
  output: Output;
  /** The request's body is a file, and the input comes in the query. */
  upload?: true;
  /** The size limit of an upload that is not an attachment. */
  uploadLimit?: { bytes: number; of: string };
  /** The result holds a credential, so a stored copy of it is encrypted. */
  secret?: true;
  /** Turns the result into the file that it describes. */
  download?(app: App, result: z.output<Output>): Download | Promise<Download>;
}

interface Read<Input extends z.ZodType, Output extends z.ZodType> extends Description<Input, Output> {
  mode: "read";
  run(ctx: Context, input: z.output<Input>): Promise<z.output<Output>>;
}

interface Write<Input extends z.ZodType, Output extends z.ZodType, Prepared> extends Description<Input, Output> {
  mode: "write";
  /** How a sender names what they saw. It is checked in the write's transaction, before `run`. */
  guard?: Guard<z.output<Input>>;
  /** Slow work, done before the write lock is taken. */
  prepare?(ctx: TaskContext, input: z.output<Input>): Promise<Prepared>;
  /** Runs last, whether or not the write committed. */
  cleanUp?(prepared: Prepared): void;
  /** The part of what was prepared that tells one request from another under the same idempotency key. */
  fingerprint?(prepared: Prepared): string;
  run(ctx: WriteContext, input: z.output<Input>, prepared: Prepared): Promise<z.output<Output>>;
  /** Waits, after the commit, for what the write set off, and gives the final answer. A repeated request waits too. */
  follow?(
    ctx: TaskContext,
    input: z.output<Input>,
    result: z.output<Output>,
  ): z.output<Output> | Promise<z.output<Output>>;
}

interface Task<Input extends z.ZodType, Output extends z.ZodType> extends Description<Input, Output> {
  mode: "task";
  /** Checked just before `run`, which must itself refuse whatever changes while it works. */
  guard?: Guard<z.output<Input>>;
  run(ctx: TaskContext, input: z.output<Input>): Promise<z.output<Output>>;
}

export type Operation = Read<z.ZodType, z.ZodType> | Write<z.ZodType, z.ZodType, unknown> | Task<z.ZodType, z.ZodType>;

/** An operation that sees one snapshot. */
export function read<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Omit<Read<Input, Output>, "mode">,
): Read<Input, Output> {
  return { ...operation, mode: "read" };
}

/** An operation that commits whole or not at all, together with its idempotency key. */
export function write<
  Input extends z.ZodType,
  Output extends z.ZodType,
  Prepared = undefined,
  Guarded extends Guard<z.output<Input>> | undefined = undefined,
>(
  operation: Omit<Write<Input, Output, Prepared>, "mode" | "guard"> & { guard?: Guarded },
): Omit<Write<Input, Output, Prepared>, "guard"> & { guard?: Guarded } {
  return { ...operation, mode: "write" };
}

/** An operation that opens its own transactions, if any. It must be harmless to repeat. */
export function task<
  Input extends z.ZodType,
  Output extends z.ZodType,
  Guarded extends Guard<z.output<Input>> | undefined = undefined,
>(
  operation: Omit<Task<Input, Output>, "mode" | "guard"> & { guard?: Guarded },
): Omit<Task<Input, Output>, "guard"> & { guard?: Guarded } {
  return { ...operation, mode: "task" };
}

export function guardOf(operation: Operation): Guard<unknown> | undefined {
  return operation.mode === "read" ? undefined : operation.guard;
}

const guardedInputs = new WeakMap<Operation, z.ZodType>();

/** All that a caller may send: the handler's input, and `seen` if the guard takes it. */
export function inputOf(operation: Operation): z.ZodType {
  const { input } = operation;
  if (!takesSeen(guardOf(operation))) return input;
  if (!(input instanceof z.ZodObject)) throw new Error(`A guarded input must be an object: ${operation.route}`);
  const guarded = guardedInputs.get(operation) ?? input.safeExtend({ seen: seenField });
  guardedInputs.set(operation, guarded);
  return guarded;
}
