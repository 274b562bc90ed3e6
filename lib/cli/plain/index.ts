import type { Input, OperationName, Output } from "@/lib/api/operations/types";
import { usageError } from "../options";
import { type Verbs, verb, writeVerb } from "../program";
import type { Lines, Session } from "../session";
import { addFields, type Layout, readFields, type Source } from "./fields";
import { MANIFEST } from "./manifest";

export { addFields, readFields, type Spelling, type Spellings } from "./fields";

interface Settings<Name extends OperationName> extends Layout<Name> {
  /** In place of the operation's. */
  summary?: string;
  /** The group's name alone runs this verb. */
  isDefault?: true;
  /**
   * An operation that requires a board gets the current one, and any other gets the one that the caller named, if any.
   * This sends it the current board even so, or only that of `--board`.
   */
  board?: "current" | "flag";
  /** Refuses a command line with no flag, which would change nothing. */
  needsFlag?: true;
  /** Takes `--idempotency-key` although the operation is no write. */
  takesKey?: true;
  /** Returns the fields to change, just before the call. */
  adjust?(input: Input<Name>, session: Session): Partial<Input<Name>> | Promise<Partial<Input<Name>>>;
  warnings?(output: Output<Name>): readonly string[];
}

/**
 * A verb that calls one operation and prints its result. Its description and flags come from the operation.
 * `usage` is its name, any aliases, and the fields that are arguments: `remove|rm <name>`.
 */
export function plain<Name extends OperationName>(
  usage: string,
  operation: Name,
  print: NoInfer<(output: Output<Name>, input: Input<Name>) => Lines>,
  settings: NoInfer<Settings<Name>> = {},
): Verbs {
  return (parent, session) => {
    const { summary, mode } = MANIFEST[operation];
    const [names = "", ...args] = usage.split(" ");
    const [name = "", ...aliases] = names.split("|");
    const writes = mode === "write" || settings.takesKey;
    const declare = writes ? writeVerb : verb;
    const command = declare(parent, name, settings.summary ?? summary, { isDefault: settings.isDefault });
    const sources = addFields(command.aliases(aliases), operation, args, settings);

    command.action(async () => {
      const flags = sources.slice(args.length);
      if (settings.needsFlag && flags.every(({ parsed }) => parsed() === undefined)) {
        throw usageError(`Give at least one of ${flags.map(({ label }) => label).join(", ")}.`);
      }
      const input = await inputOf(operation, sources, settings, session);
      const output = await (writes ? session.write(operation, input) : session.call(operation, input));
      await session.report(output, () => print(output, input));
      session.warn(...(settings.warnings?.(output) ?? []));
    });
  };
}

/** A verb that only holds others, which may be plain or written by hand. */
export function group(name: string, description: string, verbs: readonly Verbs[]): Verbs {
  return (parent, session) => {
    const command = verb(parent, name, description);
    if (session.words?.includes(name) ?? true) several(verbs)(command, session);
  };
}

export function several(verbs: readonly Verbs[]): Verbs {
  return (parent, session) => {
    for (const register of verbs) register(parent, session);
  };
}

async function inputOf<Name extends OperationName>(
  operation: Name,
  sources: readonly Source[],
  { defaults, only, board, adjust }: Settings<Name>,
  session: Session,
): Promise<Input<Name>> {
  const { fields } = MANIFEST[operation];
  const input: Record<string, unknown> = { ...defaults, ...only, ...(await readFields<Name>(sources, session)) };
  if (fields.board && fields.id?.required) {
    const id = input.id as string | undefined;
    Object.assign(input, fields.run_id ? session.guardedCard(id) : session.card(id));
  } else if (board === "flag") input.board = session.options.board;
  else if (fields.board) input.board ??= board || fields.board.required ? session.board : session.namedBoard;
  Object.assign(input, await adjust?.(input as Input<Name>, session));

  const missing = sources.find(({ name, within, field }) => field.required && !within && input[name] === undefined);
  if (missing) throw usageError(`Give ${missing.label}${missing.help && `: ${missing.help}`}.`);
  return input as Input<Name>;
}
