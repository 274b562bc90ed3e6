import type { ReactNode } from "react";
import { toast } from "sonner";
import { unwrap } from "@/components/data/api";
import { usePerform } from "@/components/data/operations";
import { useCan, useMe } from "@/components/data/session";
import { Row } from "@/components/shared/settings-row";
import { ActionButton } from "@/components/ui/button";
import { FormButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/fields";
import type { Submit } from "@/components/ui/form";
import { Rows } from "@/components/ui/layout";
import { Badge } from "@/components/ui/notice";
import type { Result } from "@/lib/model/errors";
import { AgentAddresses } from "./agent-addresses";
import { Telegram } from "./telegram";
import { Tokens } from "./tokens";

export function Account({ signOut }: { signOut: () => Promise<Result<void>> }): ReactNode {
  const me = useMe();
  const perform = usePerform();
  const hasAccount = useCan("account");
  return (
    <>
      <Rows>
        <Row name={me.name} detail={`${me.roles.join(", ")} · ${me.boards?.join(", ") ?? "every board"}`}>
          {hasAccount && me.roles.includes("admin") && (
            <FormButton
              button={{ look: "quiet", children: "Rename" }}
              title="Change your name"
              description="You sign in with the new name. Cards that are assigned to the old one keep it."
              verb="Save"
              draft="my-name"
              submit={(values) => perform("me.update", { name: values.text("name") })}
            >
              <TextField name="name" label="Name" defaultValue={me.name} required />
            </FormButton>
          )}
          <ActionButton action={() => unwrap(signOut()).then(() => location.assign("/sign-in"))}>Sign out</ActionButton>
        </Row>
        {hasAccount && <PasswordRow />}
      </Rows>
      {hasAccount && <Tokens person={me.name} />}
      {hasAccount && <AgentAddresses />}
      {hasAccount && <Telegram person={me.name} />}
    </>
  );
}

function PasswordRow(): ReactNode {
  const { has_password } = useMe();
  const perform = usePerform();
  const submit: Submit = async (values) => {
    await perform("me.update", {
      password: values.text("password"),
      current_password: values.optional("current_password"),
    });
    toast.success("Your password is saved");
  };
  const title = has_password ? "Change password" : "Set a password";
  return (
    <Row
      name="Password"
      badges={!has_password && <Badge tone="accent">Not set</Badge>}
      detail={
        has_password
          ? "You can sign in with your name and password."
          : "Without one, you need a new link from an admin each time you sign in."
      }
    >
      <FormButton
        button={{ children: title }}
        title={title}
        description="This signs you out everywhere else."
        verb="Save"
        draft={false}
        submit={submit}
      >
        {has_password && (
          <TextField
            name="current_password"
            label="Current password"
            type="password"
            autoComplete="current-password"
            hint="Not needed just after signing in."
          />
        )}
        <TextField
          name="password"
          label="New password"
          type="password"
          autoComplete="new-password"
          hint="At least 8 characters."
          required
        />
      </FormButton>
    </Row>
  );
}
