"use client";

import type { ReactNode } from "react";
import { usePerform, useSeeded } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { Revert } from "@/components/learning/patches/decisions";
import { FormButton } from "@/components/ui/dialog";
import { FoldedRow } from "@/components/ui/folded-row";
import { Command, Rows, Section } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { Steady } from "@/components/ui/steady";
import type { SkillVersionView, SkillView } from "@/lib/model/views/patches";
import { passRate, Version } from "./version";

export function Skills(): ReactNode {
  const skills = useSeeded("skills.list", {});
  return (
    <Section title="Skills">
      {skills.length === 0 ? (
        <p className="text-muted">
          There is no skill yet. Put one at <Command>skills/NAME/SKILL.md</Command> in the data folder, or approve a
          patch that makes one.
        </p>
      ) : (
        <>
          <p className="text-muted">
            A version is measured by how its cards fared with gates, the judge and reviewers. Being used earns nothing.
          </p>
          <Rows>
            {skills.map((skill) => (
              <Skill key={skill.name} skill={skill} />
            ))}
          </Rows>
        </>
      )}
    </Section>
  );
}

function Skill({ skill: { name, description, problem, flagged, versions } }: { skill: SkillView }): ReactNode {
  const current = versions.find((version) => version.current);
  const summary = (
    <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-4">
      <span className="flex min-w-0 flex-1 basis-56 flex-col items-start">
        <span className="flex flex-wrap items-center gap-x-2">
          <bdi className="wrap-anywhere font-medium">{name}</bdi>
          {flagged && <Badge tone="danger">Does worse</Badge>}
          {problem && <Badge tone="warn">Cannot be read</Badge>}
        </span>
        <bdi className="max-w-full truncate text-muted text-xs">{description}</bdi>
      </span>
      <span className="text-muted text-xs tabular-nums">{current && passRate(current.outcomes)}</span>
    </span>
  );
  return (
    <FoldedRow summary={summary} startsOpen={flagged}>
      {problem && <Notice tone="warn">{problem}</Notice>}
      {flagged && current && <Flag name={name} version={current} />}
      <ul aria-label={`Versions of ${name}`} className="divide-y">
        {versions.map((version) => (
          <Version key={version.hash} version={version} />
        ))}
      </ul>
    </FoldedRow>
  );
}

function Flag({ name, version: { hash, patch } }: { name: string; version: SkillVersionView }): ReactNode {
  const perform = usePerform();
  const decides = useCan("approve");
  return (
    <Notice tone="warn">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="flex-1 basis-56">
          Cards do worse with this version than with an earlier one. Workers still get it.
          {patch === null && " There is no patch to revert, so going back means editing its file."}
        </p>
        {decides && (
          <div className="flex gap-2">
            <Steady identity={hash}>
              <FormButton
                button={{ children: "Keep it" }}
                title={`Keep this version of ${name}`}
                description="The flag and its alert are cleared. The numbers go on being counted."
                verb="Keep"
                draft={false}
                seen={{ hash }}
                submit={(values, key) => perform("skills.keep", { name, version: String(values.seen.hash) }, key)}
              />
              {patch !== null && <Revert patch={patch} target={`skill:${name}`} />}
            </Steady>
          </div>
        )}
      </div>
    </Notice>
  );
}
