import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { TextField } from "@/components/ui/fields";

/** With the server alone and unlabelled, there is nothing to choose. */
export function useHasHostChoice(): boolean {
  const { hosts } = useFleet();
  return hosts.length > 1 || hosts.some(({ labels }) => labels.length > 0);
}

export function HostLabelsField({ labels = [], hideLabel }: { labels?: string[]; hideLabel?: boolean }): ReactNode {
  const hosts = useFleet().hosts.filter(({ state }) => state !== "revoked");
  const known = new Set(hosts.flatMap((host) => [host.name, ...host.labels]));
  return (
    <TextField
      name="host_labels"
      label="Host labels"
      hideLabel={hideLabel}
      autoCapitalize="none"
      placeholder="Any host"
      hint={`Only a host with all of them runs it. There are: ${[...known].sort().join(", ")}.`}
      defaultValue={labels.join(", ")}
    />
  );
}
