import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Welcome } from "@/components/shell/account/welcome";
import { can } from "@/lib/model/access";

export const metadata: Metadata = { title: "Welcome" };

export default async function WelcomePage(): Promise<ReactNode> {
  const me = await (await visit()).load("me.show", {});
  if (me.has_password || !can(me, "account")) redirect("/");
  return <Welcome me={me} />;
}
