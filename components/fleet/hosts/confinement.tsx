import type { ReactNode } from "react";
import { useFleet } from "@/components/data/session";
import { Badge } from "@/components/ui/notice";
import { describeConfinement, gapsOf, whyUnconfinable } from "@/lib/model/confinement";
import { confinementsOf, describeLaneConfinement, usualConfinement } from "@/lib/model/placement";
import type { ConfineLevel, Confinement } from "@/lib/model/views/confinement";
import type { HostView } from "@/lib/model/views/hosts";

export const LEVEL_LABELS: Record<ConfineLevel, string> = { standard: "Standard", strict: "Strict", none: "None" };

/** A lane at the usual level has no badge. */
export function ConfinementBadge({ lane }: { lane: string }): ReactNode {
  const { hosts } = useFleet();
  const levels = confinementsOf(hosts, lane).map(({ confinement }) => confinement.level);
  const isLoose = levels.includes("none");
  if (!isLoose && !levels.includes("strict")) return null;
  return (
    <span title={describeLaneConfinement(hosts, lane)} className="shrink-0">
      <Badge tone={isLoose ? "warn" : "neutral"}>{isLoose ? "Not confined" : "Strict"}</Badge>
    </span>
  );
}

/** What is in force on a host, first for work that names no level and then for each lane that differs. */
export function HostConfinement({ host }: { host: HostView }): ReactNode {
  const usual = usualConfinement(host);
  const others = host.lanes.filter(
    ({ confinement, refused }) => !refused && describeConfinement(confinement) !== describeConfinement(usual),
  );
  return (
    <>
      <InForce host={host} confinement={usual} />
      {others.map(({ name, confinement }) => (
        <InForce key={name} host={host} confinement={confinement} lane={name} />
      ))}
    </>
  );
}

function InForce({ host, confinement, lane }: { host: HostView; confinement: Confinement; lane?: string }): ReactNode {
  const { can_confine: ability } = host;
  const obstacle = whyUnconfinable(confinement, ability);
  if (obstacle) return <p className="text-danger">{obstacle}</p>;
  const isLoose = confinement.level === "none";
  return (
    <details>
      <summary className={isLoose ? "w-fit text-warn" : "w-fit"}>
        {lane && `${lane}: `}
        {describeConfinement(confinement)}
        {!ability && !isLoose && ", by a mechanism not yet known"}
      </summary>
      <p className="text-muted">
        A worker can still {gapsOf(confinement, ability?.as_root ?? false).join("; ")}.
        {confinement.mechanism === "landlock" && ` ${ability?.obstacle}`}
      </p>
    </details>
  );
}
