import { type ReactNode, useState } from "react";
import { useFleet } from "@/components/data/session";
import { GateBoxes } from "@/components/shared/gate-boxes";
import { FieldRow, Options, SelectField, TextArea, TextField } from "@/components/ui/fields";
import { LOCAL_HOST } from "@/lib/model/access";
import type { GateSpec } from "@/lib/model/checks";
import type { LandMethod } from "@/lib/model/repositories";
import type { RepositoryView } from "@/lib/model/views/repositories";

const LITERAL = { autoCapitalize: "none", spellCheck: false } as const;

const WAYS: Record<LandMethod | "", string> = {
  "": "Lands only when someone asks",
  merge: "Is merged into the branch at its home",
  push: "Is merged, and pushed to the remote",
  "pull-request": "Becomes a pull request",
};

export function hostLabel(host: string): string {
  return host === LOCAL_HOST ? "the server" : host;
}

export function useLiveHosts(): string[] {
  return useFleet().hosts.flatMap(({ name, state }) => (state === "revoked" ? [] : name));
}

export function HostField({ hosts, hint }: { hosts: string[]; hint?: string }): ReactNode {
  return (
    <SelectField name="host" label="Host" hint={hint}>
      <Options of={Object.fromEntries(hosts.map((host) => [host, host === LOCAL_HOST ? "The server" : host]))} />
    </SelectField>
  );
}

export function LocationField({ current }: { current?: string }): ReactNode {
  return (
    <TextField
      name="location"
      label="Path or URL"
      placeholder="/home/me/code/app"
      hint="The absolute path of a clone, or a git URL that Muster keeps a clone of."
      defaultValue={current}
      required
      {...LITERAL}
    />
  );
}

export function SettingFields({ repository }: { repository?: RepositoryView }): ReactNode {
  const [land, setLand] = useState<string>(repository?.land ?? "");
  return (
    <>
      <TextField
        name="branch"
        label="Target branch"
        placeholder="The one that is checked out"
        hint="Cards start from it, and land on it."
        defaultValue={repository?.branch ?? ""}
        required={Boolean(repository?.branch)}
        {...LITERAL}
      />
      <SelectField name="land" label="Approved work" value={land} onChange={({ target }) => setLand(target.value)}>
        <Options of={WAYS} />
      </SelectField>
      <fieldset hidden={land !== "pull-request"} className="flex min-w-0 flex-col gap-4 border-s ps-4">
        <legend className="sr-only">The forge</legend>
        <FieldRow>
          <SelectField name="forge" label="Forge" defaultValue={repository?.forge ?? ""}>
            <Options of={{ "": "As its remote suggests", github: "GitHub", gitea: "Gitea" }} />
          </SelectField>
          <TextField
            data-secret
            name="token_variable"
            label="Token’s variable"
            hint="Its name in the server’s environment."
            defaultValue={repository?.token_variable ?? ""}
            {...LITERAL}
          />
        </FieldRow>
        <TextField
          name="forge_url"
          label="Its page on the forge"
          hint="Only if that does not follow from its remote."
          defaultValue={repository?.forge_url ?? ""}
          {...LITERAL}
        />
      </fieldset>
      <TextArea
        name="setup"
        label="Set-up command"
        placeholder="npm ci"
        hint="It makes each new checkout ready, for a worker or for the gates."
        className="font-mono"
        rows={1}
        defaultValue={repository?.setup ?? ""}
        {...LITERAL}
      />
      <TextArea
        name="copy"
        label="Ignored files to copy in"
        placeholder=".env"
        hint="One a line. Workers can read them."
        className="font-mono"
        rows={1}
        defaultValue={repository?.copy.join("\n")}
        {...LITERAL}
      />
      <GateFields present={repository?.gates ?? []} />
    </>
  );
}

function GateFields({ present }: { present: GateSpec[] }): ReactNode {
  const lines = present.filter(({ name }) => name === null);
  return (
    <>
      <GateBoxes
        name="named_gates"
        legend="Gates that each card must pass"
        chosen={present.flatMap(({ name }) => name ?? [])}
      />
      <TextArea
        name="gates"
        label="Commands that must succeed"
        placeholder="npm test"
        hint="One a line. They run on each hand-off, and again on what would land."
        className="font-mono"
        rows={2}
        defaultValue={lines.map(({ command }) => command).join("\n")}
        {...LITERAL}
      />
      <TextField
        name="gate_timeout"
        label="Time limit of each command"
        hint="Seconds, or such as 10m."
        placeholder="5m"
        defaultValue={lines[0]?.timeout_seconds}
      />
    </>
  );
}
