import type { ReactNode } from "react";
import { useCan, useFleet } from "@/components/data/session";
import { Age } from "@/components/ui/age";
import { Rows } from "@/components/ui/layout";
import { Badge, type Tone } from "@/components/ui/notice";
import { Steady, useSteadyList } from "@/components/ui/steady";
import { LOCAL_HOST } from "@/lib/model/access";
import { describeAllowedLanes, describeGatePolicy, whyHostCannotConfine } from "@/lib/model/placement";
import type { HostView } from "@/lib/model/views/hosts";
import { HostConfinement } from "./confinement";
import { HostActions } from "./host-actions";

export function HostRows(): ReactNode {
  const { props, rows } = useSteadyList(useFleet().hosts, ({ name }) => name);
  return (
    <Rows {...props}>
      {rows.map(({ key, entry: host, gone }) => (
        <Steady key={key} identity={`${key} ${host.drained} ${host.state === "revoked"}`} gone={gone}>
          <HostRow host={host} />
        </Steady>
      ))}
    </Rows>
  );
}

function HostRow({ host }: { host: HostView }): ReactNode {
  const isServer = host.name === LOCAL_HOST;
  const [tone, label] = lookOf(host);
  const lanes = host.state === "revoked" ? [] : host.lanes;
  const served = lanes.filter(({ refused }) => !refused);
  const limits = [
    host.allowed_lanes && `May serve ${describeAllowedLanes(host.allowed_lanes)}`,
    host.gates !== "any" && `Runs ${describeGatePolicy(host.gates)}`,
    !isServer && host.board_env && "Gets the boards’ variables",
  ].filter(Boolean);
  return (
    <li aria-label={host.name} className="grid items-start gap-x-4 gap-y-1 px-3 py-2.5 md:grid-cols-[1fr_auto]">
      <div className="wrap-anywhere flex min-w-0 flex-col gap-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="font-medium">{host.name}</span>
          {isServer && <span className="text-muted">this server</span>}
          <Badge tone={tone}>{label}</Badge>
          {host.state === "absent" && host.drained && <Badge tone="warn">Drained</Badge>}
        </div>
        <p className="text-muted text-xs tabular-nums">
          {host.state === "revoked" ? `${host.running} running` : `${host.running} of ${host.slots} slots in use`} ·{" "}
          {host.version ? `Muster ${host.version}` : "Version unknown"} ·{" "}
          {host.last_contact_at === null ? (
            "Not heard from yet"
          ) : (
            <>
              Last heard <Age of={host.last_contact_at} />
            </>
          )}
        </p>
        {host.state !== "revoked" && (
          <dl className="grid grid-cols-[5.25rem_minmax(0,1fr)] gap-y-0.5 text-xs [&>dt]:text-muted">
            <dt>Lanes</dt>
            <dd className="flex flex-wrap gap-x-3">
              {served.length === 0 && <span className="text-muted">None</span>}
              {served.map(({ name, running, slots }) => (
                <span key={name}>
                  {name}{" "}
                  <span className="text-muted tabular-nums">
                    {running}/{slots}
                  </span>
                </span>
              ))}
            </dd>
            <dt>Confinement</dt>
            <dd>
              <HostConfinement host={host} />
            </dd>
            <Fact name="Labels" text={host.labels.join(", ")} />
            <Fact name="Rules" text={limits.join(" · ")} />
          </dl>
        )}
        {lanes.map(
          ({ name, refused }) =>
            refused && (
              <p key={name} className="text-warn text-xs">
                {refused === whyHostCannotConfine(host)
                  ? `The lane ${name} waits for that.`
                  : `It offers the lane ${name}, which is refused. ${refused}`}
              </p>
            ),
        )}
      </div>
      {useCan("install") && <HostActions host={host} />}
    </li>
  );
}

function Fact({ name, text }: { name: string; text: string }): ReactNode {
  return (
    text && (
      <>
        <dt>{name}</dt>
        <dd>{text}</dd>
      </>
    )
  );
}

function lookOf({ name, state, running }: HostView): [Tone, string] {
  if (state === "revoked") return ["neutral", "Revoked"];
  if (state === "absent") return name === LOCAL_HOST ? ["danger", "No dispatcher"] : ["warn", "Absent"];
  if (state === "draining") return ["warn", running > 0 ? "Draining" : "Drained"];
  return ["ok", "Up"];
}
