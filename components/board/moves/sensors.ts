import {
  type ClientRect,
  type CollisionDetection,
  closestCenter,
  type KeyboardCoordinateGetter,
  KeyboardSensor,
  type KeyboardSensorProps,
  MouseSensor,
  pointerWithin,
  TouchSensor,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import type { SyntheticEvent } from "react";
import { columnAt, type DropData } from "./drop-column";

const ARROWS: Record<string, { axis: "x" | "y"; sign: number }> = {
  ArrowLeft: { axis: "x", sign: -1 },
  ArrowRight: { axis: "x", sign: 1 },
  ArrowUp: { axis: "y", sign: -1 },
  ArrowDown: { axis: "y", sign: 1 },
};

/** Selecting text in a field, or choosing from a menu, is no drag. */
function startsOnCard({ target, currentTarget }: SyntheticEvent): boolean {
  return target instanceof Element && currentTarget.contains(target) && !target.closest("input, textarea, select");
}

class CardMouseSensor extends MouseSensor {
  static override activators = MouseSensor.activators.map(({ eventName, handler }) => ({
    eventName,
    handler: (...call: Parameters<typeof handler>) => startsOnCard(call[0]) && handler(...call),
  }));
}

interface KeyboardInternals {
  listeners: { add(name: string, handler: EventListener): void };
  handleKeyDown: EventListener;
}

/** The library starts to listen on a timer, which a busy page runs only after the next key, so that key is lost. */
class CardKeyboardSensor extends KeyboardSensor {
  constructor(props: KeyboardSensorProps) {
    super(props);
    const { listeners, handleKeyDown } = this as unknown as KeyboardInternals;
    // The key that lifted the card reaches the window last, and so is not taken for the drop.
    window.addEventListener("keydown", () => listeners.add("keydown", handleKeyDown), { once: true });
  }
}

function centre(rect: ClientRect): { x: number; y: number } {
  return { x: rect.left + rect.width / 2, y: rect.top + rect.height / 2 };
}

/** An arrow goes to the nearest column that way which would take the card. */
const nextColumn: KeyboardCoordinateGetter = (event, { context }) => {
  const arrow = ARROWS[event.code];
  const { collisionRect, droppableRects, droppableContainers, over } = context;
  if (!arrow || !collisionRect) return undefined;
  event.preventDefault();
  const here = centre(over?.rect ?? collisionRect);
  const across = arrow.axis === "x" ? "y" : "x";
  const ahead = droppableContainers.getEnabled().flatMap(({ id, data }) => {
    const rect = droppableRects.get(id);
    if (!rect?.width || (data.current as DropData).refuses) return [];
    const there = centre(rect);
    const distance = (there[arrow.axis] - here[arrow.axis]) * arrow.sign;
    return distance > 1 ? { there, cost: distance + 10 * Math.abs(there[across] - here[across]) } : [];
  });
  const next = ahead.sort((a, b) => a.cost - b.cost)[0]?.there;
  return next && { x: next.x - collisionRect.width / 2, y: next.y - collisionRect.height / 2 };
};

const MOUSE = { activationConstraint: { distance: 5 } };
// A finger that moves at once is scrolling.
const TOUCH = { activationConstraint: { delay: 250, tolerance: 8 } };
const KEYBOARD = {
  coordinateGetter: nextColumn,
  scrollBehavior: "auto" as const,
  keyboardCodes: { start: ["Space"], cancel: ["Escape", "Tab"], end: ["Space", "Enter"] },
};

export function useCardSensors(): ReturnType<typeof useSensors> {
  return useSensors(
    useSensor(CardMouseSensor, MOUSE),
    useSensor(TouchSensor, TOUCH),
    useSensor(CardKeyboardSensor, KEYBOARD),
  );
}

/** What is under the pointer; for the keyboard, what is under the middle of the card. */
export const findTarget: CollisionDetection = (drag) => {
  if (drag.pointerCoordinates) {
    const column = columnAt(drag.pointerCoordinates);
    return column ? [{ id: column.id }] : [];
  }
  const under = pointerWithin({ ...drag, pointerCoordinates: centre(drag.collisionRect) });
  const floating = under.filter(({ data }) => data?.droppableContainer.data.current.floating);
  if (floating.length > 0) return floating;
  return under.length > 0 ? under : closestCenter(drag);
};
