import type { Output } from "@/lib/api/operations/types";
import { formatInterval } from "@/lib/model/format";
import { group, plain } from "../../plain";
import { removing } from "../../removal";
import { tableOf } from "../../text";

const formatGates = tableOf<Output<"gates.add">>("No gates.", {
  NAME: "name",
  COMMAND: "command",
  TIMEOUT: (gate) => formatInterval(gate.timeout_seconds),
  FILES: "files",
  KIND: (gate) => (gate.probe ? "probe" : "gate"),
  DESCRIPTION: (gate) => gate.description || null,
});

const fields = { files: "--file <glob>", probe: { helpOff: "run it on a clean checkout, and again at the landing" } };

export const gateVerbs = group("gates", "Name the commands that a card can be made to pass", [
  plain("list|ls", "gates.list", formatGates, { isDefault: true }),
  plain("add <name>", "gates.add", formatGates, { fields }),
  plain("set|update <name>", "gates.update", formatGates, { fields }),
  plain("remove|rm <name>", "gates.remove", (gate) => `Removed the gate ${gate.name}.`, removing("gate")),
]);
