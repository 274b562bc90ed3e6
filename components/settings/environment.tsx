import type { ReactNode } from "react";
import { Checkbox, TextArea } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Refusal } from "@/lib/model/errors";
import { pick, type Seen } from "@/lib/model/seen";
import { type VariableNames, variableStates } from "@/lib/model/variables";

const AS_LINES = { rows: 2, placeholder: "NAME=value", spellCheck: false, className: "font-mono", "data-secret": true };

/** The server never shows a value again, so variables can only be set anew, marked or removed. No draft keeps one. */
export function EnvironmentFields({ of = null }: { of: VariableNames | null | undefined }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        {...AS_LINES}
        name="env"
        label="Environment"
        hint="Variables to set for workers, one to a line. Values are never shown again, nor kept in a draft."
      />
      <TextArea
        {...AS_LINES}
        name="secret_env"
        label="Secrets"
        hint="The same, but kept out of logs and hand-offs. A name such as API_KEY or DB_PASS is a secret in either box."
      />
      {Object.entries(variableStates(of)).map(([name, state]) => (
        <div key={name} className="grid grid-cols-2 gap-2">
          <input type="hidden" name="variable_names" value={name} />
          <Checkbox name={`secret.${name}`} label={`${name} is a secret`} defaultChecked={state === "secret"} />
          {of?.env_names.includes(name) && <Checkbox name={`unset.${name}`} label={`Remove ${name}`} />}
        </div>
      ))}
    </div>
  );
}

/** The part of a form's `seen` that is about its variables. */
export function variablesSeen(of: VariableNames | null): Seen {
  const variables = variableStates(of);
  const marks = Object.entries(variables).map(([name, state]) => [`secret.${name}`, state === "secret"]);
  return { variables, ...Object.fromEntries(marks) };
}

interface VariableEdits {
  env?: Record<string, string | null>;
  secret_env?: Record<string, boolean>;
  seen: Seen;
}

/** The variables that were set, marked or removed, with what was seen of those alone. `more` come from other fields. */
export function variableEdits(values: FormValues, more: Record<string, string> = {}): VariableEdits {
  const shown = values.all("variable_names");
  const [plain, secrets] = [linesOf(values, "env", "environment"), linesOf(values, "secret_env", "secrets")];
  const unset = shown.filter((name) => values.checked(`unset.${name}`)).map((name) => [name, null]);
  const marks = shown.flatMap((name) => {
    const field = `secret.${name}`;
    const mark = values.edits({ [field]: values.checked(field) })[field];
    return mark === undefined ? [] : [[name, mark]];
  });
  const env = { ...Object.fromEntries([...unset, ...plain, ...secrets]), ...more };
  const secret_env = Object.fromEntries([...marks, ...secrets.map(([name]) => [name, true])]);
  const touched = Object.keys({ ...env, ...secret_env });
  if (touched.length === 0) return { seen: {} };
  return { env, secret_env, seen: { variables: pick((values.seen.variables ?? {}) as Seen, touched) } };
}

function linesOf(values: FormValues, field: string, what: string): [name: string, value: string][] {
  const lines = values.text(field).split("\n");
  return lines.flatMap((line, place) => {
    if (line.trim() === "") return [];
    const equals = line.indexOf("=");
    if (equals < 1) throw new Refusal("invalid", `Line ${place + 1} of the ${what} is not NAME=value.`, { field });
    return [[line.slice(0, equals).trim(), line.slice(equals + 1)]];
  });
}
