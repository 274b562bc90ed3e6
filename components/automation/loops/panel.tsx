"use client";

import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/data/operations";
import { Link } from "@/components/ui/link";
import { Pending } from "@/components/ui/pending";
import { MECHANISM_WORDS, type Mechanism } from "@/lib/model/manifest";
import { Fields } from "./fields";

/** A clock that dies writes no event, so only asking finds it out. */
export const WATCHING_CLOCKS = { refetchInterval: 10_000 };

interface Subject {
  /** Of a card, a job or a conversation. */
  id: string;
  /** One of a conversation's loops, in place of all. */
  only?: Mechanism;
}

export function ManifestPanel(subject: Subject): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="min-w-0" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="w-fit rounded py-1 text-muted hover:text-ink">Manifest</summary>
      {open && <Manifests {...subject} />}
    </details>
  );
}

function Manifests({ id, only }: Subject): ReactNode {
  const query = useOperation("manifest.show", { id }, WATCHING_CLOCKS);
  if (!query.data) return <Pending query={query} />;
  const manifests = query.data.filter(({ mechanism }) => !only || mechanism === only);
  if (manifests.length === 0) {
    return (
      <p className="mt-1 text-muted">
        No goal, heartbeat or loop is set here.{" "}
        <Link href="/loops" className="underline">
          See which one fits
        </Link>
        .
      </p>
    );
  }
  return manifests.map((manifest) => (
    <div key={manifest.mechanism} className="mt-2 flex flex-col gap-1.5">
      {manifests.length > 1 && <p className="font-medium">{MECHANISM_WORDS[manifest.mechanism].label}</p>}
      <Fields manifest={manifest} />
    </div>
  ));
}
