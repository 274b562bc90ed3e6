import type { Metadata } from "next";
import type { ReactNode } from "react";
import { findCaller } from "@/app/_server/caller";
import { safeDestination } from "@/app/_server/destination";
import { type SearchParams, single } from "@/app/_server/visit";
import { SignIn } from "@/components/shell/account/sign-in";
import { signIn } from "./actions";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { next, link } = await searchParams;
  const caller = await findCaller();
  return <SignIn signIn={signIn} next={safeDestination(next)} link={single(link)} signedInAs={caller?.name} />;
}
