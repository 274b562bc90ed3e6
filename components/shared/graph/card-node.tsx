import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import { CARD } from "./layout";
import type { GraphCard, Look } from "./model";

export type CardNodeType = Node<{ card: GraphCard }, "card">;

const LOOKS: Record<Look, string> = {
  selected: "border-accent ring-2 ring-accent/40",
  lit: "border-warn ring-2 ring-warn/25",
  faulty: "border-danger ring-2 ring-danger/30",
  faded: "bg-canvas text-muted",
};

const SIZE = { ...CARD, "--card-width": `${CARD.width}px`, "--card-height": `${CARD.height}px` } as CSSProperties;

export function CardNode({ data: { card }, isConnectable }: NodeProps<CardNodeType>): ReactNode {
  return (
    <div
      data-look={card.look}
      title={card.title}
      style={SIZE}
      className={clsx(
        "panel flex flex-col justify-between px-2.5 py-1.5",
        card.look ? LOOKS[card.look] : "border-edge",
      )}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <p dir="auto" className="wrap-anywhere line-clamp-2 font-medium leading-4.5">
        {card.title}
      </p>
      <p className="flex items-center gap-1.5 text-muted text-xs">
        {card.icon}
        <span className="truncate">{card.detail}</span>
      </p>
      <Handle
        type="source"
        position={Position.Right}
        isConnectable={isConnectable}
        className={isConnectable ? "grip" : undefined}
      />
    </div>
  );
}
