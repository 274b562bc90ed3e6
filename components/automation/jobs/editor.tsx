"use client";

import { type ReactNode, useState } from "react";
import { read } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import { useCan } from "@/components/data/session";
import { AddressField } from "@/components/shared/address-field";
import { BoardField } from "@/components/shared/board-field";
import { useInteractive } from "@/components/ui/button";
import { FieldRow, MoreOptions, SelectField, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { type JobKind, jobPath } from "@/lib/model/job-words";
import { DEFAULT_JOB } from "@/lib/model/jobs";
import type { JobView } from "@/lib/model/views/jobs";
import { changesOf, newJobOf } from "./job-values";
import { PlanForm, type Proposal } from "./plan-form";
import { ContextFields, LimitFields } from "./run-fields";
import { ScheduleFields } from "./schedule-fields";
import { versionOf } from "./version";
import { CardFields, ModelFields, MoreCardFields, PromptFields, ScriptFields } from "./work-fields";

export function JobEditor({ job }: { job?: JobView }): ReactNode {
  const creates = useCan("create");
  const writes = job ? job.moves?.includes("update") : creates;
  const refusal = creates ? "You may not change this job." : "Your role lets you read jobs, but not write them.";
  return (
    <Page title={job ? `Edit “${job.name}”` : "New job"} narrow>
      {writes ? <JobForm job={job} /> : <Notice>{refusal}</Notice>}
    </Page>
  );
}

function JobForm({ job }: { job?: JobView }): ReactNode {
  const [kind, setKind] = useState<JobKind>(job?.kind ?? "card");
  const [repeat, setRepeat] = useState(job?.repeat ?? null);
  const perform = usePerform();
  const scripts = useCan("route") || Boolean(job?.script ?? job?.command);

  async function propose(values: FormValues): Promise<Proposal> {
    const zone = values.text("timezone").trim();
    if (!job) {
      const input = { ...newJobOf(values, kind), schedule: values.text("schedule"), board: values.text("board") };
      const { plan, hash } = await read("jobs.preview", input);
      return { plan, zone, save: (confirm, key) => perform("jobs.create", { ...input, confirm, hash }, key) };
    }
    const { changes, seen } = changesOf(values, kind, job);
    const { plan, hash } = await read("jobs.preview", { ...changes, board: job.board, job: job.id, based_on: seen });
    const input = { ...changes, job: job.id, hash, seen };
    return { plan, zone, save: (confirm, key) => perform("jobs.update", { ...input, confirm }, key) };
  }

  return (
    <PlanForm
      propose={propose}
      back={job ? jobPath(job.id) : "/cron"}
      draft={`job:${job?.id ?? "new"}`}
      seen={job && { ...versionOf(job), card: job.card }}
      onReset={() => {
        setKind(job?.kind ?? "card");
        setRepeat(job?.repeat ?? null);
      }}
    >
      <FieldRow>
        <TextField name="name" label="Name" placeholder="Taken from what it does" defaultValue={job?.name} />
        <SelectField
          name="kind"
          label="At each due time"
          disabled={!useInteractive()}
          value={kind}
          onChange={({ target }) => setKind(target.value as JobKind)}
        >
          <option value="card">Make a card</option>
          <option value="prompt">Prompt a lane</option>
          {scripts && <option value="script">Run a script, with no model</option>}
        </SelectField>
      </FieldRow>
      {!job && <BoardField />}
      {/* Hidden and disabled rather than removed, so that trying another kind loses nothing that was typed. */}
      <Only when={kind === "card"}>
        <CardFields job={job} />
      </Only>
      <Only when={kind === "prompt"}>
        <PromptFields job={job} />
      </Only>
      {kind === "script" && <ScriptFields job={job} />}
      <ScheduleFields job={job} repeat={repeat} />
      <AddressField name="deliver" label="Report to" defaultValue={(job ?? DEFAULT_JOB).deliver} />
      <MoreOptions>
        <AddressField name="failure_deliver" label="Report failures elsewhere" defaultValue={job?.failure_deliver} />
        <Only when={kind === "card"}>
          <MoreCardFields job={job} />
        </Only>
        <Only when={kind !== "script"}>
          <ModelFields job={job} />
        </Only>
        {kind === "prompt" && scripts && <ScriptFields job={job} first />}
        <TextField
          name="workdir"
          label="Folder"
          placeholder={kind === "card" ? "Each card's own workspace" : "Its own scratch folder"}
          defaultValue={job?.workdir ?? ""}
        />
        <ContextFields job={job} />
        <LimitFields job={job} kind={kind} onRepeat={setRepeat} />
      </MoreOptions>
    </PlanForm>
  );
}

function Only({ when, children }: { when: boolean; children: ReactNode }): ReactNode {
  return (
    <fieldset hidden={!when} disabled={!when} className="flex min-w-0 flex-col gap-4">
      {children}
    </fieldset>
  );
}
