import { Command, type CommandOptions, type ParseOptionsResult } from "@commander-js/extra-typings";
import { VERSION } from "@/lib/model/version";
import { parseJson } from "./options";
import type { Session, SharedOptions } from "./session";
import { printable } from "./text";

/** Adds some verbs to the program. */
export type Verbs = (program: Command, session: Session) => void;

/** Reads an argument such as "- fixed the build" as text, as Hermes does, and not as an unknown option. */
class Verb extends Command {
  override createCommand(name?: string): Command {
    return new Verb(name);
  }

  override parseOptions(argv: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(argv);
    while (this.commands.length === 0 && unknown.length > 0) {
      const [next = ""] = unknown;
      if (next === "--") operands.push(...unknown.splice(0).slice(1));
      else if (/^--?[^\s=]+(=|$)/.test(next)) break;
      else operands.push(...unknown.splice(0, 1));
    }
    return { operands, unknown };
  }
}

export function createProgram(session: Session): Command {
  const { stdout, stderr } = session.io;
  return withSharedOptions(new Verb("muster"))
    .description("A durable Kanban board for a fleet of AI agents and a few people.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(printable(text)),
      outputError: (text, write) => write(text.replace(/^error:/, "muster:")),
    })
    .hook("preAction", (_program, action) => {
      session.options = { ...action.optsWithGlobals(), ...action.opts() } as SharedOptions;
    });
}

export function verb(parent: Command, name: string, description: string, settings?: CommandOptions): Command {
  return withSharedOptions(parent.command(name, settings).description(description));
}

/** A verb that changes something through `session.write`. */
export function writeVerb(parent: Command, name: string, description: string, settings?: CommandOptions): Command {
  const command = verb(parent, name, description, settings);
  command.option("--idempotency-key <key>", "a repeat with this key returns the first result and changes nothing");
  return command;
}

/** A verb, written by hand, whose write takes `seen`. A plain verb gets that flag from its operation. */
export function guardedVerb(parent: Command, name: string, description: string, settings?: CommandOptions): Command {
  const command = writeVerb(parent, name, description, settings);
  const help = "fields of the JSON that you read, with their values then; refused if one has changed";
  command.option("--seen <json>", help, parseJson);
  return command;
}

function withSharedOptions(command: Command): Command {
  command.option("--board <slug>", "the board to work on").option("--json", "print JSON");
  return command;
}
