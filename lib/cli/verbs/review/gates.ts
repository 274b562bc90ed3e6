import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { formatAge } from "@/lib/model/format";
import { repeated, usageError } from "../../options";
import { verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { table } from "../../text";

type GateOptions = { command?: string; description?: string; timeout?: string; file?: string[] };

export function gateVerbs(program: Command, session: Session): void {
  const gates = verb(program, "gates", "Name the commands that a card can be made to pass");
  const show = (gate: Output<"gates.add">): Promise<void> => session.report(gate, () => formatGates([gate]));

  verb(gates, "list", "List named gates", { isDefault: true })
    .alias("ls")
    .action(async () => session.report(await session.call("gates.list", {}), formatGates));

  withGateOptions(writeVerb(gates, "add", "Add a named gate")).action(async (name, options) => {
    const { command, description, timeout, file } = options;
    if (command === undefined) throw usageError("Give --command, with the shell line that must exit 0.");
    await show(await session.write("gates.add", { name, command, description, timeout, files: filesOf(file) }));
  });

  withGateOptions(writeVerb(gates, "set", "Change a named gate, for every card that has it"))
    .alias("update")
    .action(async (name, { command, description, timeout, file }) =>
      show(await session.write("gates.update", { name, command, description, timeout, files: filesOf(file) })),
    );

  writeVerb(gates, "remove", "Remove a named gate. Cards that have it keep their own copy")
    .alias("rm")
    .argument("<name>")
    .action(async (name) =>
      session.report(await session.write("gates.remove", { name }), (gate) => `Removed the gate ${gate.name}.`),
    );
}

function withGateOptions(command: Command): Command<[string], GateOptions> {
  return command
    .argument("<name>")
    .option("--command <line>", "a shell line that must exit 0 in the card's workspace")
    .option("--description <text>", "what it proves; people pick a gate by this")
    .option("--timeout <duration>", "5m unless set")
    .option("--file <glob>", "review flags a diff that touches it; repeatable, or none", repeated);
}

function filesOf(files: string[] | undefined): string[] | undefined {
  return files?.filter((file) => file !== "none");
}

function formatGates(gates: Output<"gates.list">): string[] {
  const rows = gates.map((gate) => [
    gate.name,
    gate.command,
    formatAge(gate.timeout_seconds),
    gate.files.join(", ") || null,
    gate.description || null,
  ]);
  return table(["NAME", "COMMAND", "TIMEOUT", "FILES", "DESCRIPTION"], rows, "No gates.");
}
