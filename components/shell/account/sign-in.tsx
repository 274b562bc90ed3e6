"use client";

import type { ReactNode } from "react";
import { unwrap } from "@/components/data/api";
import { TextField } from "@/components/ui/fields";
import { Form, FormError, type Submit, SubmitButton } from "@/components/ui/form";
import { Command } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { Result } from "@/lib/model/errors";
import { Doorway } from "./doorway";

interface SignInProps {
  signIn: (name: string, password: string) => Promise<Result<void>>;
  next: string;
  /** What became of the sign-in link that led here. */
  link?: string;
  signedInAs?: string;
}

export function SignIn({ signIn, next, link, signedInAs }: SignInProps): ReactNode {
  const submit: Submit = async (values) => {
    await unwrap(signIn(values.text("name"), values.text("password")));
    // A full load, so that nothing cached for the last person stays.
    location.assign(next);
  };
  const footer = (
    <>
      No password? Ask an admin for a sign-in link, or run <Command>muster users link NAME</Command> on the server.
    </>
  );
  return (
    <Doorway title="Sign in to Muster" footer={footer}>
      {link === "used" && (
        <Notice tone="warn">
          That sign-in link has been used or has expired. Only your newest link works, once, and none after you sign in.
        </Notice>
      )}
      {link === "failed" && <Notice tone="danger">Muster could not check that link. Open it again in a moment.</Notice>}
      {signedInAs && (
        <a href={next} className="link">
          Continue as {signedInAs}
        </a>
      )}
      <Form draft={false} submit={submit} after="leave" className="flex flex-col gap-4">
        <TextField name="name" label="Name" autoComplete="username" autoCapitalize="none" required autoFocus />
        <TextField name="password" label="Password" type="password" autoComplete="current-password" required />
        <FormError />
        <SubmitButton className="md:h-8">Sign in</SubmitButton>
      </Form>
    </Doorway>
  );
}
