import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { read } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import { BoardField } from "@/components/shared/board-field";
import { blueprintPath } from "@/components/shared/job-address";
import type { FormValues } from "@/components/ui/form-values";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { BlueprintView } from "@/lib/model/views/blueprints";
import { PlanForm, type Proposal } from "./plan-form";
import { useZone, ZoneField } from "./schedule-fields";
import { fieldName, SlotField, slotValue } from "./slot-field";

export function BlueprintForm({ blueprint }: { blueprint: BlueprintView }): ReactNode {
  const { title, description, needs, allowed, slots } = blueprint;
  const perform = usePerform();
  const preset = useSearchParams();
  const [zone, setZone] = useZone();

  async function propose(form: FormValues): Promise<Proposal> {
    const values = Object.fromEntries(slots.map((slot) => [slot.name, slotValue(form, slot)]));
    const input = { key: blueprint.key, board: form.text("board"), timezone: zone.trim(), values };
    const { plan, hash } = await read("blueprints.preview", input);
    return {
      plan,
      zone: input.timezone,
      save: (confirm, key) => perform("blueprints.use", { ...input, confirm, hash }, key),
    };
  }

  return (
    <Page title={title} narrow>
      <p dir="auto" className="wrap-anywhere -mt-2 text-muted">
        {description}
      </p>
      {needs && (
        <Notice>
          <span className="block font-medium">What its lane needs</span>
          <bdi>{needs}</bdi>
        </Notice>
      )}
      {allowed ? (
        <PlanForm
          propose={propose}
          back={blueprintPath()}
          draft={`blueprint:${blueprint.key}:${preset}`}
          onReset={() => setZone(undefined)}
        >
          <BoardField initial={preset.get("board") ?? undefined} />
          {slots.map((slot) => (
            <SlotField key={slot.name} slot={slot} preset={preset.get(fieldName(slot))} />
          ))}
          <ZoneField required value={zone} onChange={({ target }) => setZone(target.value)} />
        </PlanForm>
      ) : (
        <Notice tone="warn">Your role cannot set up this blueprint. Ask an admin.</Notice>
      )}
    </Page>
  );
}
