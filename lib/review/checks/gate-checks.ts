import type { CheckView, GateResult, GateSpec } from "@/lib/model/checks";
import { firstLine } from "@/lib/model/format";
import type { ChangesView } from "@/lib/model/views/history";
import { reliesOn } from "@/lib/platform/system/gate-files";

/** One check for each gate in force. A gate with no result for its present command has not passed. */
export function gateChecks(gates: GateSpec[], results: GateResult[], changes?: ChangesView): CheckView[] {
  const stoppedEarly = results.some((result) => result.exit_code !== 0);
  return gates.map((gate) => {
    const name = `${gate.probe ? "Probe" : "Gate"} ${gate.name ?? firstLine(gate.command, 60)}`;
    // A probe and a gate may share a command and run in different folders.
    const alike = results.filter(({ command }) => command === gate.command);
    const result = alike.find(({ name }) => name === gate.name) ?? alike[0];
    if (!result) {
      const detail = stoppedEarly
        ? "Not run, since an earlier gate failed"
        : "Not run: it was added or changed meanwhile. Hand off again";
      return { kind: "gate", name, passed: stoppedEarly ? null : false, detail };
    }
    const ending = result.exit_code === null ? "Did not run to its end" : `Exited with code ${result.exit_code}`;
    const detail = result.timed_out ? `Timed out after ${gate.timeout_seconds} s` : ending;
    const touched = changes?.files.filter(reliesOn(gate)).map(({ path }) => path) ?? [];
    return {
      kind: "gate",
      name,
      passed: result.exit_code === 0,
      detail,
      gate: { ...result, name: gate.name, probe: gate.probe, touched },
    };
  });
}
