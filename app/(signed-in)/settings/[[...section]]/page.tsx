import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { signOut } from "@/app/sign-in/actions";
import { ALL_BOARDS } from "@/components/data/queries";
import { Seeded } from "@/components/data/seeded";
import { DELIVERIES_PAGE, SUBSCRIPTIONS_PAGE } from "@/components/integrations/notifications/queries";
import { sectionsFor } from "@/components/settings/sections";
import { Settings } from "@/components/settings/settings";
import { can } from "@/lib/model/access";

export const metadata: Metadata = { title: "Settings" };

export default async function SettingsPage({
  params,
}: {
  params: Promise<{ section?: string[] }>;
}): Promise<ReactNode> {
  const { actor, load, seed } = await visit();
  const asked = (await params).section?.join("/") ?? (can(actor, "administer") ? "boards" : "account");
  const section = sectionsFor(actor).find((candidate) => candidate === asked) ?? notFound();
  if (section === "forms") await load("forms.list", ALL_BOARDS);
  if (["boards", "repositories", "forms"].includes(section)) await load("repos.list", {});
  if (["repositories", "gates", "forms"].includes(section)) await load("gates.list", {});
  if (section === "models") await load("models.list", {});
  if (section === "notifications") {
    await load("targets.list", {});
    await load("subscriptions.list", SUBSCRIPTIONS_PAGE);
    await load("deliveries.list", DELIVERIES_PAGE);
  }
  if (section === "folders") await load("patchFolders.list", {});
  if (section === "backups") await load("backups.show", {});
  if (section === "people") await load("users.list", {});
  if (section === "account" && can(actor, "account")) {
    await load("tokens.list", { person: actor.name });
    await load("telegram.list", { person: actor.name });
  }
  return (
    <Seeded seed={seed}>
      <Settings section={section} signOut={signOut} />
    </Seeded>
  );
}
