import { linesOf } from "@/components/shared/lines";
import { inOrderOf } from "@/components/shared/ticks";
import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import type { LandMethod } from "@/lib/model/repositories";
import { pick, type Seen } from "@/lib/model/seen";
import type { RepositoryView } from "@/lib/model/views/repositories";

type Settings = Omit<Input<"repos.add">, "name" | "location" | "host">;

/** The form shows gates as names, lines and one time limit, so it keeps what it saw of them in that shape too. */
export function repositorySeen(repository: RepositoryView): Seen {
  const { gates } = repository;
  return {
    ...pick(repository, ["branch", "land", "forge", "forge_url", "token_variable", "setup", "copy", "gates"]),
    gate_lines: gates.map(({ name, command }) => name ?? command),
    gate_timeout: gates.find(({ name }) => name === null)?.timeout_seconds.toString(),
  };
}

export function settingsOf(values: FormValues): Settings {
  const before = (values.seen.gate_lines ?? []) as string[];
  // A command may have several lines, which the field cannot tell from several commands.
  let typed = `\n${values.text("gates").replaceAll("\r", "")}\n`;
  const whole = before.filter((command) => {
    if (!command.includes("\n") || !typed.includes(`\n${command}\n`)) return false;
    typed = typed.replace(`\n${command}\n`, "\n");
    return true;
  });
  const lines = [...whole, ...typed.split("\n").flatMap((line) => line.trim() || [])];
  return {
    branch: values.optional("branch")?.trim(),
    land: values.choice<LandMethod>("land") ?? null,
    forge: values.choice<NonNullable<RepositoryView["forge"]>>("forge") ?? null,
    forge_url: values.optional("forge_url")?.trim() ?? null,
    token_variable: values.optional("token_variable")?.trim() ?? null,
    setup: values.optional("setup") ?? null,
    copy: linesOf(values, "copy"),
    gates: inOrderOf(before, [...values.all("named_gates"), ...lines]),
    gate_timeout: lines.length > 0 ? values.optional("gate_timeout") : undefined,
  };
}

export function repositoryEdits(values: FormValues): Settings & { seen: Seen } {
  const { gates, gate_timeout, ...plain } = settingsOf(values);
  const edits = values.edits(plain);
  // The gates and their time limit are set together.
  const hasLines = values.optional("gates") !== undefined;
  const { seen } = values.edits({ gate_lines: gates, gate_timeout: hasLines ? (gate_timeout ?? null) : undefined });
  if (Object.keys(seen).length === 0) return edits;
  return { ...edits, gates, gate_timeout, seen: { ...edits.seen, gates: values.seen.gates } };
}
