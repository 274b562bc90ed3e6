"use client";

import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { TextField } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import type { SelfView } from "@/lib/model/views/people";
import { Doorway } from "./doorway";

export function Welcome({ me }: { me: SelfView }): ReactNode {
  const perform = usePerform();
  const submit: Submit = async (values) => {
    await perform("me.update", { name: values.text("name"), password: values.text("password") });
    location.assign("/");
  };
  const skip = (
    <a href="/" className="link">
      Skip for now
    </a>
  );
  return (
    <Doorway title="Welcome to Muster" footer={skip}>
      <p className="text-muted">You are signed in. Your link worked once, so choose how you will sign in next time.</p>
      <Form draft={false} submit={submit} after="leave" className="flex flex-col gap-4">
        <TextField
          name="name"
          label="Name"
          hint="One word, shown beside all that you do."
          defaultValue={me.name}
          readOnly={!me.roles.includes("admin")}
          autoComplete="username"
          autoCapitalize="none"
          required
        />
        <TextField
          name="password"
          label="Password"
          hint="At least 8 characters."
          type="password"
          autoComplete="new-password"
          required
        />
        <FormError />
        <SubmitButton className="md:h-8">Save and continue</SubmitButton>
      </Form>
    </Doorway>
  );
}
