"use client";

import { Workflow } from "lucide-react";
import { type ReactNode, useState } from "react";
import { BoardActions } from "@/components/board/board-actions";
import { useSeeded } from "@/components/data/operations";
import { useBoards, useCan } from "@/components/data/session";
import { LazyCanvas } from "@/components/shared/graph/lazy-canvas";
import { type GraphCard, type GraphLink, holdersOf, type Look } from "@/components/shared/graph/model";
import { useKey } from "@/components/ui/keys";
import { Empty } from "@/components/ui/layout";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { useHeld, useHold } from "@/components/ui/use-hold";
import { plural } from "@/lib/model/format";
import type { CardFace } from "@/lib/model/views/card";
import { LinkDialog, LinkOutcome, useLinking } from "./linking";
import { Selected } from "./selected";

/** More cards than this cannot be read when they are all fitted in. */
const READABLE_CARDS = 40;

export function BoardGraph({ asked }: { asked: { board: string; card?: string } }): ReactNode {
  const linking = useLinking(asked.board);
  // A card that comes or goes rearranges them all, and a link would be drawn to another than the one that was aimed at.
  const { props: holding, hold } = useHold();
  const graph = useHeld(useSeeded("boards.graph", asked), hold === "still", linking.made);
  const { cards, links, omitted } = graph;
  const frozen = useBoards().some(({ slug, archived }) => slug === asked.board && archived);
  const [mayLink, mayUnlink] = [useCan("link") && !frozen, useCan("route") && !frozen];
  const [selectedId, setSelectedId] = useState(asked.card);
  const [centre, setCentre] = useState(
    asked.card ?? (cards.length > READABLE_CARDS ? (links[0]?.child ?? cards[0]?.id) : undefined),
  );
  const [linked, setLinked] = useState<CardFace>();
  const select = (id?: string): void => {
    linking.dismiss();
    setSelectedId(id);
  };
  const selected = cards.find(({ id }) => id === selectedId);
  useKey("l", () => setLinked(selected), mayLink && selected !== undefined);
  useKey("escape", select, selected !== undefined);

  // A finished parent is drawn only when the graph is centred on it, and holds nothing back.
  const finished = cards.find(({ status, cancelled }) => status === "done" || (status === "archived" && !cancelled));
  const holders = selected
    ? holdersOf(
        selected.id,
        links.filter(({ parent }) => parent !== finished?.id),
      )
    : [];
  const cycle = linking.attempt?.cycle ?? [];
  const lookOf = (id: string): Look | undefined => {
    if (cycle.includes(id)) return "faulty";
    if (!selected) return undefined;
    if (id === selected.id) return "selected";
    return holders.includes(id) ? "lit" : "faded";
  };
  const lookOfLink = ({ parent, child, kind }: GraphLink): Look | undefined => {
    if (cycle.includes(parent) && cycle[cycle.indexOf(parent) + 1] === child) return "faulty";
    if (!selected) return undefined;
    return kind === "gates" && holders.includes(parent) && lookOf(child) !== "faded" ? "lit" : "faded";
  };

  return (
    <>
      <header className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-3 border-b px-4 py-1">
        <h1 className="font-semibold">Dependency graph</h1>
        <p className="text-muted max-md:order-last max-md:basis-full md:flex-1">
          {omitted > 0 && `Showing ${plural(cards.length, "card")}; ${omitted.toLocaleString("en")} more are open. `}
          {cards.length > 0 && "Select a card to see what holds it back."}
          {cards.length > 1 && mayLink && " Drag from a card to one that must wait for it."}
        </p>
        <div className="ms-auto flex">
          <BoardActions board={asked.board} />
        </div>
      </header>
      {cards.length === 0 ? (
        <Empty icon={Workflow} title="No open cards">
          Open cards appear here, with an arrow from each to those that wait for it.
        </Empty>
      ) : (
        <div className="flex min-h-0 flex-1 max-md:flex-col">
          <div className="relative isolate min-h-0 min-w-0 flex-1">
            <div className="absolute inset-x-3 top-3 z-10 mx-auto max-w-2xl rounded-md bg-surface shadow-lg empty:hidden">
              <LinkOutcome linking={linking} cards={cards} />
            </div>
            <div className="absolute inset-0" {...holding}>
              <LazyCanvas
                label="Dependency graph"
                cards={cards.map((card) => ({ ...drawn(card), look: lookOf(card.id) }))}
                links={links.map((link) => ({ ...link, look: lookOfLink(link) }))}
                centre={centre}
                onSelect={select}
                onLink={mayLink ? (parent, child) => linking.link({ parent, child, kind: "gates" }) : undefined}
              />
            </div>
          </div>
          {selected && (
            <Selected
              card={selected}
              graph={graph}
              holders={holders.flatMap((id) => cards.find((card) => card.id === id) ?? [])}
              mayUnlink={mayUnlink}
              onSelect={(id) => {
                select(id);
                if (id) setCentre(id);
              }}
              onLink={mayLink ? () => setLinked(selected) : undefined}
            />
          )}
        </div>
      )}
      {linked && <LinkDialog card={linked} cards={cards} link={linking.link} onClose={() => setLinked(undefined)} />}
    </>
  );
}

function drawn({ id, title, status, cancelled, assignee }: CardFace): GraphCard {
  const detail = `${cancelled ? "Cancelled" : STATUS_LOOKS[status].label} · ${assignee ?? "unassigned"}`;
  return { id, title, detail, icon: <StatusIcon status={status} /> };
}
