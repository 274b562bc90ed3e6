import { linesOf } from "@/components/shared/lines";
import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import type { LandMethod } from "@/lib/model/repositories";
import type { RepositoryView } from "@/lib/model/views/repositories";

type Settings = Omit<Input<"repos.add">, "name" | "location" | "host">;

export function settingsOf(values: FormValues, before?: RepositoryView): Settings {
  const named = values.all("named_gates");
  // A command may have several lines, which the field cannot tell from several commands.
  let typed = `\n${values.text("gates").replaceAll("\r", "")}\n`;
  const whole = (before?.gates ?? []).flatMap(({ command }) => {
    if (!command.includes("\n") || !typed.includes(`\n${command}\n`)) return [];
    typed = typed.replace(`\n${command}\n`, "\n");
    return command;
  });
  const lines = [...whole, ...typed.split("\n").flatMap((line) => line.trim() || [])];
  const order = (before?.gates ?? []).map(({ name, command }) => (name && named.includes(name) ? name : command));
  const gates = [...named, ...lines];
  const isSame = gates.length === order.length && gates.every((gate) => order.includes(gate));
  return {
    branch: values.optional("branch")?.trim(),
    land: values.choice<LandMethod>("land") ?? null,
    forge: values.choice<NonNullable<RepositoryView["forge"]>>("forge") ?? null,
    forge_url: values.optional("forge_url")?.trim() ?? null,
    token_variable: values.optional("token_variable")?.trim() ?? null,
    setup: values.optional("setup") ?? null,
    copy: linesOf(values, "copy"),
    gates: isSame ? order : gates,
    gate_timeout: lines.length > 0 ? values.optional("gate_timeout") : undefined,
  };
}

/** Only what differs from the settings that the form opened with, so that another admin's change meanwhile stays. */
export function changedSettings(values: FormValues, before: RepositoryView): Settings {
  const { gates, gate_timeout, ...plain } = settingsOf(values, before);
  const differs = (one: unknown, other: unknown): boolean => JSON.stringify(one) !== JSON.stringify(other);
  const changed = Object.entries(plain).filter(([key, value]) => differs(value, before[key as keyof typeof plain]));
  const oldGates = before.gates.map(({ name, command }) => name ?? command);
  const oldTimeout = before.gates.find(({ name }) => name === null)?.timeout_seconds.toString();
  const changesGates = differs(gates, oldGates) || gate_timeout !== oldTimeout;
  return { ...Object.fromEntries(changed), ...(changesGates && { gates, gate_timeout }) };
}
