import type { ReactNode } from "react";
import { Checkbox, TextArea } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Refusal } from "@/lib/model/errors";

interface Variables {
  env_names: string[];
  secret_names: string[];
  pass_env?: string[];
}

const AS_LINES = { rows: 2, placeholder: "NAME=value", spellCheck: false, className: "font-mono" };

/** The server never shows a value again, so variables can only be set anew, marked or removed. */
export function EnvironmentFields({ of }: { of: Variables | null | undefined }): ReactNode {
  const { env_names: own = [], secret_names: secret = [], pass_env: passed = [] } = of ?? {};
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        {...AS_LINES}
        name="env"
        label="Environment"
        hint="Variables to set for workers, one to a line. Values are never shown again."
      />
      <TextArea
        {...AS_LINES}
        name="secret_env"
        label="Secrets"
        hint="The same, but kept out of logs and hand-offs. A name such as API_KEY or DB_PASS is a secret in either box."
      />
      {[...new Set([...own, ...passed])].map((name) => (
        <div key={name} className="grid grid-cols-2 gap-2">
          <Checkbox name="secret" value={name} label={`${name} is a secret`} defaultChecked={secret.includes(name)} />
          {own.includes(name) && <Checkbox name="unset" value={name} label={`Remove ${name}`} />}
          {secret.includes(name) && <input type="hidden" name="was_secret" value={name} />}
        </div>
      ))}
    </div>
  );
}

/** Only the marks that were changed are sent, so that a stale page undoes nobody's. */
export function environmentOf(values: FormValues): {
  env: Record<string, string | null>;
  secret_env: Record<string, boolean>;
} {
  const [plain, secrets] = [linesOf(values, "env", "environment"), linesOf(values, "secret_env", "secrets")];
  const [ticked, were] = [values.all("secret"), values.all("was_secret")];
  return {
    env: Object.fromEntries([...values.all("unset").map((name) => [name, null]), ...plain, ...secrets]),
    secret_env: Object.fromEntries([
      ...were.filter((name) => !ticked.includes(name)).map((name) => [name, false]),
      ...ticked.filter((name) => !were.includes(name)).map((name) => [name, true]),
      ...secrets.map(([name]) => [name, true]),
    ]),
  };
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
