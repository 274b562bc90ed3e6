import { type ReactNode, useState } from "react";
import { useOperation, usePerform } from "@/components/data/operations";
import { useBoards, useMe } from "@/components/data/session";
import { AddressField } from "@/components/shared/address-field";
import { LiveRows } from "@/components/shared/live-rows";
import { Row } from "@/components/shared/settings-row";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { SelectField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Pending } from "@/components/ui/pending";
import { describeAddress } from "@/lib/model/addresses";
import { cardPath } from "@/lib/model/paths";
import type { SubscriptionView } from "@/lib/model/views/notifications";
import { Older } from "./older";
import { SUBSCRIPTIONS_PAGE } from "./queries";

export function Subscriptions(): ReactNode {
  const [before, setBefore] = useState<number>();
  const query = useOperation("subscriptions.list", { ...SUBSCRIPTIONS_PAGE, before });
  const perform = usePerform();
  const subscribe: Submit = (values, key) => {
    const board = values.optional("board");
    return perform("subscriptions.add", { board, inbox: board === undefined, to: values.text("to") }, key);
  };
  const add = (
    <FormButton
      button={{ children: "Subscribe" }}
      title="Subscribe"
      description="To follow one card, subscribe on its page."
      verb="Subscribe"
      draft="subscribe"
      submit={subscribe}
    >
      <SubscriptionFields />
    </FormButton>
  );
  const rows = query.data;
  return (
    <Section title="Subscriptions" actions={add}>
      {!rows && <Pending query={query} />}
      <LiveRows
        of={rows}
        keyOf={({ id }) => id}
        empty={<Notice>No subscriptions. Have your inbox, or a board’s news, sent to where you will see it.</Notice>}
      >
        {(row) => <SubscriptionRow row={row} />}
      </LiveRows>
      <Older rows={rows} limit={SUBSCRIPTIONS_PAGE.limit} before={before} onPage={setBefore} />
    </Section>
  );
}

function SubscriptionFields(): ReactNode {
  const boards = useBoards().filter(({ archived }) => !archived);
  const person = useMe().kind === "person";
  const [inbox, setInbox] = useState(person);
  return (
    <>
      <SelectField name="board" label="About" onChange={(event) => setInbox(event.target.value === "")}>
        {person && <option value="">Everything in my inbox</option>}
        {boards.map(({ slug, name }) => (
          <option key={slug} value={slug}>
            Every card of {name}
          </option>
        ))}
      </SelectField>
      <AddressField name="to" label="Send to" single withoutInbox={inbox} />
    </>
  );
}

function SubscriptionRow({ row: { task_id: id, board, to, subscriber } }: { row: SubscriptionView }): ReactNode {
  const perform = usePerform();
  const boardName = useBoards().find(({ slug }) => slug === board)?.name;
  const subject = { id: id ?? undefined, board: board ?? undefined, inbox: board === null };
  const card = id && board && (
    <Link href={cardPath({ board, id })} className="hover:underline">
      Card {id}
    </Link>
  );
  return (
    <Row
      name={card || (board ? `Every card of ${boardName}` : "My inbox")}
      detail={`To ${describeAddress(to)} · by ${subscriber}`}
    >
      <ActionButton look="quiet" action={() => perform("subscriptions.remove", { ...subject, to })}>
        Unsubscribe
      </ActionButton>
    </Row>
  );
}
