import type { ReactNode } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import type { CardDetails } from "@/components/data/queries";
import { AddressField } from "@/components/shared/address-field";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { Section } from "@/components/ui/layout";
import { Steady } from "@/components/ui/steady";

export function CardSubscriptions({ card: { task } }: { card: CardDetails }): ReactNode {
  const perform = usePerform();
  const { id } = task;
  const { data: subscriptions = [] } = useOperation("subscriptions.list", { id });
  if (task.status === "archived") return null;
  const add = (
    <FormButton
      button={{ look: "quiet", children: "Subscribe" }}
      title="Subscribe to this card"
      description="Hear when it is blocked, ready for review, done or halted. Its new children are included."
      verb="Subscribe"
      draft={`subscribe:${id}`}
      submit={(values, key) => perform("subscriptions.add", { id, to: values.text("to") }, key)}
    >
      <AddressField name="to" label="Send to" defaultValue="inbox" single />
    </FormButton>
  );
  return (
    <Section title="Notifications" actions={add}>
      {subscriptions.length > 0 && (
        <ul>
          {[...new Set(subscriptions.map(({ to }) => to))].map((to) => (
            <Steady key={to} identity={to}>
              <li className="-me-2 flex items-center justify-between gap-2">
                <bdi className="truncate">{to}</bdi>
                <ActionButton
                  look="quiet"
                  aria-label={`Unsubscribe ${to}`}
                  action={() => perform("subscriptions.remove", { id, to })}
                >
                  Unsubscribe
                </ActionButton>
              </li>
            </Steady>
          ))}
        </ul>
      )}
    </Section>
  );
}
