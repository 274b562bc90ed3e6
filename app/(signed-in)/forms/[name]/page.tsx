import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { TemplateForm } from "@/components/requests/request-form";

export const metadata: Metadata = { title: "New request" };

export default async function FormPage({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { name } = await params;
  const form = await load("forms.show", { name });
  const board = await load("boards.show", { board: form.board });
  return (
    <Seeded seed={seed}>
      <TemplateForm name={name} board={board} />
    </Seeded>
  );
}
