import type { ReactNode } from "react";
import { Checkbox, TextArea } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Refusal } from "@/lib/model/errors";

/** The server never shows a value again, so variables can only be set anew or removed. */
export function EnvironmentFields({ names }: { names: string[] }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        name="env"
        label="Environment"
        rows={2}
        placeholder="NAME=value"
        spellCheck={false}
        className="font-mono"
        hint="Variables to set for workers, one to a line. Values are never shown again."
      />
      {names.map((name) => (
        <Checkbox key={name} name="unset" value={name} label={`Remove ${name}`} />
      ))}
    </div>
  );
}

export function environmentOf(values: FormValues): Record<string, string | null> {
  const lines = values.text("env").split("\n");
  const set = lines.flatMap((line, place) => {
    if (line.trim() === "") return [];
    const equals = line.indexOf("=");
    if (equals < 1)
      throw new Refusal("invalid", `Line ${place + 1} of the environment is not NAME=value.`, { field: "env" });
    return [[line.slice(0, equals).trim(), line.slice(equals + 1)]];
  });
  return Object.fromEntries([...values.all("unset").map((name) => [name, null]), ...set]);
}
