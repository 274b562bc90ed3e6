import "@xyflow/react/dist/base.css";
import "./graph.css";
import { type Edge, MarkerType, type OnConnectEnd, Panel, ReactFlow, useReactFlow } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo } from "react";
import { Button } from "@/components/ui/button";
import { CardNode, type CardNodeType } from "./card-node";
import { arrange, CARD, type Positions } from "./layout";
import type { GraphCard, GraphLink, Look } from "./model";

const NODE_TYPES = { card: CardNode };
const FIT = { maxZoom: 1, padding: 0.08 };
const STROKES: Partial<Record<Look, string>> = { lit: "var(--warn)", faulty: "var(--danger)", faded: "var(--edge)" };
const WORDS = { "node.a11yDescription.default": "Press Enter to see what holds this card back." };

export interface CanvasProps {
  label: string;
  cards: GraphCard[];
  links: (GraphLink & { look?: Look })[];
  /** The card to bring to the middle. Without one, the whole graph is fitted in. */
  centre?: string;
  /** Without it, the graph is only a picture, and leaves the wheel to the page. */
  onSelect?(id?: string): void;
  onLink?(parent: string, child: string): void;
}

export function Canvas({ label, cards, links, centre, onSelect, onLink }: CanvasProps): ReactNode {
  // As text, so that a change of status or selection moves nothing.
  const shape = JSON.stringify([cards.map(({ id }) => id), links.map(({ parent, child }) => ({ parent, child }))]);
  const positions = useMemo(() => arrange(...(JSON.parse(shape) as Parameters<typeof arrange>)), [shape]);
  const nodes = cards.map(
    (card): CardNodeType => ({
      id: card.id,
      type: "card",
      data: { card },
      position: positions.get(card.id) ?? { x: 0, y: 0 },
      ...CARD,
      measured: CARD,
      ...(onSelect && {
        ariaRole: "button",
        ariaLabel: `${card.title}, ${card.detail}`,
        domAttributes: { "aria-pressed": card.look === "selected", "aria-roledescription": "card" },
      }),
    }),
  );
  const titleOf = (id: string): string => cards.find((card) => card.id === id)?.title ?? id;
  const edges = links.map(({ parent, child, kind, look }): Edge => {
    const stroke = (look && STROKES[look]) ?? "var(--muted)";
    const gates = kind === "gates";
    return {
      id: `${parent} ${child}`,
      source: parent,
      target: child,
      ariaLabel: `${titleOf(child)} ${gates ? "waits for" : "is related to"} ${titleOf(parent)}`,
      style: { stroke, strokeWidth: look && look !== "faded" ? 2 : 1.25, strokeDasharray: gates ? undefined : "4 4" },
      markerEnd: gates ? { type: MarkerType.ArrowClosed, color: stroke } : undefined,
    };
  });
  const drop: OnConnectEnd = (event, { fromNode }) => {
    const point = "changedTouches" in event ? event.changedTouches[0] : event;
    const child = point && cardAt(document.elementFromPoint(point.clientX, point.clientY));
    if (fromNode && child && child !== fromNode.id) onLink?.(fromNode.id, child);
  };
  const press = (event: KeyboardEvent): void => {
    const id = cardAt(event.target);
    if (id && (event.key === "Enter" || event.key === " ")) onSelect?.(id);
  };
  return (
    <ReactFlow
      aria-label={label}
      ariaLabelConfig={WORDS}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      fitView={!centre}
      fitViewOptions={FIT}
      minZoom={0.15}
      maxZoom={1.5}
      nodesDraggable={false}
      nodesFocusable={Boolean(onSelect)}
      nodesConnectable={Boolean(onLink)}
      edgesFocusable={false}
      elementsSelectable={false}
      connectOnClick={false}
      connectionDragThreshold={5}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      zoomOnScroll={false}
      panOnScroll={Boolean(onSelect)}
      preventScrolling={Boolean(onSelect)}
      onNodeClick={onSelect && ((_event, { id }) => onSelect(id))}
      onPaneClick={() => onSelect?.()}
      onConnectEnd={drop}
      onKeyDown={press}
    >
      <View centre={centre} positions={positions} />
    </ReactFlow>
  );
}

function cardAt(target: EventTarget | null): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>(".react-flow__node")?.dataset.id : undefined;
}

function View({ centre, positions }: { centre?: string; positions: Positions }): ReactNode {
  const { zoomIn, zoomOut, fitView, setCenter, viewportInitialized } = useReactFlow();
  const { x, y } = positions.get(centre ?? "") ?? {};
  useEffect(() => {
    if (!viewportInitialized || x === undefined || y === undefined) return;
    void setCenter(x + CARD.width / 2, y + CARD.height / 2, { zoom: 0.9 });
  }, [x, y, setCenter, viewportInitialized]);
  return (
    <Panel position="bottom-left" className="panel m-2! flex">
      <Button look="quiet" aria-label="Zoom in" onClick={() => zoomIn()}>
        <Plus />
      </Button>
      <Button look="quiet" aria-label="Zoom out" onClick={() => zoomOut()}>
        <Minus />
      </Button>
      <Button look="quiet" aria-label="Show the whole graph" onClick={() => fitView(FIT)}>
        <Maximize />
      </Button>
    </Panel>
  );
}
