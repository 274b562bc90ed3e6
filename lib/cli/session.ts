import type { Input, OperationName, Output, Upload } from "@/lib/api/operations/types";
import { isRefusal, messageOf, Refusal } from "@/lib/model/errors";
import type { Seen } from "@/lib/model/seen";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import { savedBoard } from "./current-board";
import { connect } from "./identity";
import type { Connection, Io } from "./io";
import { usageError } from "./options";
import { Printer } from "./printer";
import { describeDependent } from "./text";

export interface SharedOptions {
  board?: string;
  json?: boolean;
  idempotencyKey?: string;
  runId?: number;
  seen?: Seen;
}

export interface CardRef {
  id: string;
  board?: string;
}

export type Lines = string | readonly string[];

/** What every verb works with: the caller's connection, the board and card that they mean, and the output. */
export class Session {
  options: SharedOptions = {};
  exitCode = 0;
  /** The command line. While it is set, a group that it does not name stays empty, so that the CLI starts sooner. */
  words: readonly string[] | undefined;
  readonly print: Printer;
  private opened: Promise<Connection> | undefined;
  private writes = 0;
  private readonly written = new Set<unknown>();

  constructor(readonly io: Io) {
    this.print = new Printer(io);
  }

  connection(): Promise<Connection> {
    this.opened ??= connect(this.io);
    return this.opened;
  }

  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return (await this.connection()).client.call(name, input);
  }

  /** A command may write several times, so each write after the first gets a key derived from the given one. */
  async write<Name extends OperationName>(name: Name, input: Input<Name>, upload?: Upload): Promise<Output<Name>> {
    const key = this.options.idempotencyKey;
    this.writes += 1;
    const idempotencyKey = key === undefined || this.writes === 1 ? key : `${key}#${this.writes}`;
    // What was seen holds only until the command's own first write to each card.
    const { id } = input as { id?: unknown };
    const seen = this.written.has(id) ? undefined : this.options.seen;
    this.written.add(id);
    return (await this.connection()).client.call(name, seen ? { ...input, seen } : input, { idempotencyKey, upload });
  }

  /** The board that the caller named, by the flag or the environment. */
  get namedBoard(): string | undefined {
    return this.options.board ?? (this.io.env.MUSTER_BOARD || undefined);
  }

  get board(): string {
    return (this.namedBoard ?? savedBoard(this.io) ?? DEFAULT_BOARD).trim().toLowerCase();
  }

  /** The card that this worker runs for. */
  get ownCard(): string | undefined {
    return this.io.env.MUSTER_CARD || undefined;
  }

  card(id = this.ownCard): CardRef {
    if (id === undefined) throw usageError("Name a card, by its id.");
    return { id, board: this.namedBoard };
  }

  /** A card, with the run that the caller believes to be its open one. */
  guardedCard(id?: string): CardRef & { run_id?: number } {
    const ref = this.card(id);
    const ownRun = ref.id === this.ownCard ? this.io.env.MUSTER_RUN_ID : undefined;
    return { ...ref, run_id: this.options.runId ?? (ownRun ? Number(ownRun) : undefined) };
  }

  /** Splits `ID WORD...`. A worker may leave the id out, so there the first word is one only if it looks like one. */
  cardAndText(first: string | undefined, rest: readonly string[]): { id: string; text: string | undefined } {
    const omitted = this.ownCard !== undefined && first !== undefined && !/^t_\S+$/.test(first);
    const words = omitted ? [first, ...rest] : rest;
    return { id: this.card(omitted ? undefined : first).id, text: words.join(" ").trim() || undefined };
  }

  /** Prints a result: as JSON if that was asked for, and else in words. */
  report<Value>(value: Value, describe: (value: Value) => Lines): Promise<void> {
    return this.options.json ? this.print.json(value) : this.print.lines(describe(value));
  }

  /** Acts on each card in turn; one refusal does not stop the rest. The JSON is a list if several were named. */
  async eachCard<Value>(
    named: readonly string[],
    act: (id: string) => Promise<Value>,
    describe: (value: Value) => Lines,
  ): Promise<void> {
    const ids = named.length > 0 ? [...new Set(named)] : [this.card().id];
    const results: Value[] = [];
    for (const id of ids) {
      try {
        const result = await act(id);
        if (this.options.json) results.push(result);
        else await this.print.lines(describe(result));
      } catch (error) {
        this.fail(error);
        if (!isRefusal(error) || error.code === "unavailable" || error.code === "unauthenticated") break;
      }
    }
    if (this.options.json && (named.length > 1 || results.length > 0)) {
      await this.print.json(named.length > 1 ? results : results[0]);
    }
  }

  warn(...warnings: readonly string[]): void {
    for (const warning of warnings) this.print.note(`muster: ${warning}`);
  }

  fail(error: unknown): void {
    const refusal = isRefusal(error) ? error : new Refusal("internal", messageOf(error));
    this.exitCode = Math.max(this.exitCode, refusal.code === "invalid" ? 2 : 1);
    if (this.options.json) this.print.note(JSON.stringify({ error: refusal }));
    else this.warn(...linesOf(refusal));
  }

  async close(): Promise<void> {
    // A failure to connect was reported by the call that needed the connection.
    const connection = await this.opened?.catch(() => undefined);
    await connection?.close();
  }
}

function linesOf({ message, details: { flag, dependents = [] } }: Refusal): string[] {
  return [flag ? `${message} (${flag})` : message, ...dependents.map(describeDependent)];
}
