import { type ReactNode, useState } from "react";
import { Checkbox, SelectField, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import type { TargetView } from "@/lib/model/views/notifications";

type Words = [label: string, hint: string];

const API_ADDRESS: Words = ["API address", "Left empty, it is the service’s own."];

/** By how the address starts. A kind that ends in a colon takes a name. */
const KINDS: Record<string, { label: string; location?: Words; variable?: Words }> = {
  "webhook:": {
    label: "Signed webhook",
    location: ["URL", "Each notice is posted to it as JSON."],
    variable: ["Secret variable", "Left empty, Muster makes a signing secret."],
  },
  slack: {
    label: "Slack bot",
    variable: ["Token variable", "Its name, such as SLACK_BOT_TOKEN."],
    location: API_ADDRESS,
  },
  "slack:": {
    label: "Slack incoming webhook",
    variable: ["URL variable", "The name of the variable that holds the URL."],
  },
  telegram: {
    label: "Telegram bot",
    variable: ["Token variable", "Its name, such as TELEGRAM_BOT_TOKEN."],
    location: API_ADDRESS,
  },
  "file:": { label: "File", location: ["Path", "An absolute path on the server. Notices are added to its end."] },
};

/** A URL can be a secret, and people paste a token in place of its variable, so no draft keeps either. */
export function TargetFields({ target }: { target?: TargetView }): ReactNode {
  const [kind, setKind] = useState(target?.address.replace(/:.*/, ":") ?? "webhook:");
  const named = kind.endsWith(":");
  return (
    <>
      {!target && (
        <SelectField name="kind" label="Kind" value={kind} onChange={(event) => setKind(event.target.value)}>
          {Object.entries(KINDS).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
      )}
      {!target && named && <TextField name="address" label="Name" hint={`Its address will be ${kind}NAME.`} required />}
      {(named ? (["location", "variable"] as const) : (["variable", "location"] as const)).map((name) => {
        const words = KINDS[kind]?.[name];
        return (
          words && (
            <TextField
              data-secret
              key={name}
              name={name}
              label={words[0]}
              hint={words[1]}
              defaultValue={target?.[name] ?? ""}
            />
          )
        );
      })}
      <Checkbox
        name="shared"
        label="Anyone may send to it"
        hint="Otherwise only orchestrators and admins may."
        defaultChecked={target?.shared}
      />
    </>
  );
}

export function settingsOf(values: FormValues): Omit<Input<"targets.add">, "address"> {
  return {
    location: values.optional("location")?.trim() ?? null,
    variable: values.optional("variable")?.trim() ?? null,
    shared: values.checked("shared"),
  };
}
