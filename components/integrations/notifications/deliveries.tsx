import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useTimed } from "@/components/data/live/clock";
import { useOperation, usePerform } from "@/components/data/operations";
import { AddressField } from "@/components/shared/address-field";
import { LiveRows } from "@/components/shared/live-rows";
import { Row } from "@/components/shared/settings-row";
import { Age } from "@/components/ui/age";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Options, SelectField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Badge, Notice, type Tone } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { describeAddress } from "@/lib/model/addresses";
import type { DeliveryState } from "@/lib/model/delivery-states";
import { formatAge } from "@/lib/model/format";
import type { DeliveryView } from "@/lib/model/views/notifications";
import { Older } from "./older";
import { DELIVERIES_PAGE } from "./queries";

const LABELS: Record<DeliveryState, string> = { pending: "Waiting", failed: "Failed", delivered: "Delivered" };
const TONES: Record<DeliveryState, Tone> = { pending: "warn", failed: "danger", delivered: "ok" };
/** A try writes no event, so only asking shows how it went. */
const REFETCH_MS = 2000;

export function Deliveries(): ReactNode {
  const [filter, setFilter] = useState<{ state?: DeliveryState; before?: number }>({});
  const query = useOperation("deliveries.list", { ...DELIVERIES_PAGE, ...filter }, { refetchInterval: REFETCH_MS });
  const perform = usePerform();
  const test: Submit = async (values) => {
    const { to } = await perform("deliveries.test", { to: values.text("to") });
    toast.success(`It reached ${describeAddress(to)}`);
  };
  const actions = (
    <div className="flex items-center gap-2">
      <SelectField
        name="state"
        label="Show deliveries"
        hideLabel
        onChange={(event) => setFilter({ state: (event.target.value || undefined) as DeliveryState | undefined })}
      >
        <Options of={{ "": "All", ...LABELS }} />
      </SelectField>
      <FormButton
        button={{ children: "Send a test" }}
        title="Send a test"
        description="It is sent at once, and you are told whether it arrived."
        verb="Send"
        draft="test-delivery"
        submit={test}
      >
        <AddressField name="to" label="Send to" single />
      </FormButton>
    </div>
  );
  const rows = query.data;
  return (
    <Section title="Deliveries" actions={actions}>
      {!rows && <Pending query={query} />}
      <LiveRows
        of={rows}
        keyOf={({ id }) => id}
        empty={<Notice>None here. Each notice is listed with whether it arrived, and if not, why.</Notice>}
      >
        {(row) => <DeliveryRow row={row} />}
      </LiveRows>
      <Older
        rows={rows}
        limit={DELIVERIES_PAGE.limit}
        before={filter.before}
        onPage={(before) => setFilter({ ...filter, before })}
      />
    </Section>
  );
}

function DeliveryRow({ row }: { row: DeliveryView }): ReactNode {
  const perform = usePerform();
  const { id, state, error, next_at } = row;
  const next = useTimed((now) =>
    error && next_at && next_at > now ? ` · next try in ${formatAge(next_at - now)}` : "",
  );
  const detail = (
    <>
      To {describeAddress(row.to)} · <Age of={row.created_at} />
      {next}
      {error && <bdi className="block text-danger">{error}</bdi>}
    </>
  );
  return (
    <Row name={row.title} badges={<Badge tone={TONES[state]}>{LABELS[state]}</Badge>} detail={detail}>
      {error && <ActionButton action={() => perform("deliveries.retry", { delivery: id })}>Retry</ActionButton>}
    </Row>
  );
}
