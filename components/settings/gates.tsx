import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { linesOf } from "@/components/shared/lines";
import { LiveRows } from "@/components/shared/live-rows";
import { RemoveButton } from "@/components/shared/remove-button";
import { Row } from "@/components/shared/settings-row";
import { FormButton } from "@/components/ui/dialog";
import { Checkbox, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form-values";
import { Command, Section } from "@/components/ui/layout";
import { Badge, Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import type { Input, Output } from "@/lib/api/operations/types";
import { formatInterval } from "@/lib/model/format";

type Gate = Output<"gates.list">[number];

export function Gates(): ReactNode {
  const query = useOperation("gates.list", {});
  const perform = usePerform();
  const gates = query.data;
  const add = (
    <FormButton
      button={{ children: "Add a gate" }}
      title="Add a gate"
      description="Anyone who creates a card can pick it. It runs once the worker has stopped: in a repository, on a clean checkout of its commit."
      verb="Add"
      draft="new-gate"
      submit={(values, key) => {
        const { timeout_seconds: timeout, ...gate } = definitionOf(values);
        return perform("gates.add", { name: values.text("name"), ...gate, timeout }, key);
      }}
    >
      <TextField name="name" label="Name" placeholder="tests" required />
      <GateFields />
    </FormButton>
  );
  return (
    <Section title="Gates" actions={add}>
      {!gates && <Pending query={query} />}
      <LiveRows
        of={gates}
        keyOf={({ name }) => name}
        empty={
          <Notice>No gates. A gate is a command, such as a test suite, that must succeed before a card is done.</Notice>
        }
      >
        {(gate) => <GateRow gate={gate} />}
      </LiveRows>
    </Section>
  );
}

function GateRow({ gate }: { gate: Gate }): ReactNode {
  const perform = usePerform();
  const { name } = gate;
  const detail = (
    <>
      {gate.description && <p dir="auto">{gate.description}</p>}
      <Command>{gate.command}</Command> · within {formatInterval(gate.timeout_seconds)}
    </>
  );
  return (
    <Row name={name} badges={gate.probe && <Badge>Probe</Badge>} detail={detail}>
      <FormButton
        button={{ children: "Edit" }}
        title={`Edit ${name}`}
        description="Every card that has this gate follows the change."
        verb="Save"
        draft={`gate:${name}`}
        seen={gate}
        submit={(values) => {
          const { timeout_seconds: timeout, ...edits } = values.edits(definitionOf(values));
          return perform("gates.update", { name, ...edits, timeout });
        }}
      >
        <GateFields gate={gate} />
      </FormButton>
      <RemoveButton
        subject={{ kind: "gate", name }}
        title={`Remove ${name}`}
        description="Nobody can pick it any more."
        seen={{ command: gate.command }}
        remove={(shown, key) => perform("gates.remove", { name, ...shown }, key)}
      />
    </Row>
  );
}

function GateFields({ gate }: { gate?: Gate }): ReactNode {
  return (
    <>
      <TextArea
        rows={1}
        name="description"
        label="What it proves"
        placeholder="The test suite passes"
        defaultValue={gate?.description}
      />
      <TextArea
        name="command"
        label="Command"
        hint="A shell line. It passes if it exits with 0."
        className="font-mono"
        rows={2}
        defaultValue={gate?.command ?? ""}
        required
      />
      <TextField
        name="timeout"
        label="Time limit"
        hint="Seconds, or such as 10m."
        placeholder="5m"
        defaultValue={gate?.timeout_seconds}
        required={gate !== undefined}
      />
      <TextArea
        name="files"
        label="Files that it relies on"
        hint="Paths or globs, one a line. Review flags a diff that touches them."
        rows={2}
        defaultValue={gate?.files.join("\n")}
      />
      <Checkbox
        name="probe"
        label="It only probes a running service"
        hint="It then runs in the worker’s workspace, and is skipped when the work lands."
        defaultChecked={gate?.probe}
      />
    </>
  );
}

type Definition = Omit<Input<"gates.add">, "name" | "timeout"> & { timeout_seconds?: number | string };

function definitionOf(values: FormValues): Definition {
  const timeout = values.optional("timeout")?.trim();
  return {
    description: values.text("description"),
    command: values.text("command"),
    timeout_seconds: /^\d+$/.test(timeout ?? "") ? Number(timeout) : timeout,
    files: linesOf(values, "files"),
    probe: values.checked("probe"),
  };
}
