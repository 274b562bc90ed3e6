import clsx from "clsx";
import { Search, TriangleAlert, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { useFleet, useMe } from "@/components/data/session";
import { Button, useInteractive } from "@/components/ui/button";
import { useKey } from "@/components/ui/keys";
import { isFiltered, NOBODY, parseView, type ViewSettings } from "@/lib/model/board-view";
import type { CardFace } from "@/lib/model/views/card";
import { changeView, clearFilters } from "./use-view";

const TYPING_PAUSE_MS = 200;
const COMPACT = "control md:h-7 md:min-h-7 md:py-0";
export const PRESSED = "aria-pressed:bg-hover aria-pressed:text-ink";

/** `cards` are those in view, whose tenants and assignees are offered. */
export function Filters({ view, cards }: { view: ViewSettings; cards: CardFace[] }): ReactNode {
  const search = useRef<HTMLDivElement>(null);
  const tenantList = useId();
  const tenants = [...new Set(cards.flatMap((card) => card.tenant ?? []))].sort();
  useKey("f", () => search.current?.querySelector("input")?.select());
  return (
    <>
      <div ref={search} className="relative max-md:w-full md:w-48">
        <Search className="pointer-events-none absolute start-2 top-1/2 size-3.5 -translate-y-1/2 text-muted" />
        <Typed
          name="q"
          value={view.q}
          type="search"
          aria-label="Filter by text"
          placeholder="Filter by text"
          className="ps-7"
        />
      </div>
      <AssigneeFilter chosen={view.assignee} seen={cards.flatMap((card) => card.assignee ?? [])} />
      <Typed
        name="tenant"
        value={view.tenant}
        list={tenantList}
        aria-label="Filter by tenant"
        placeholder="Tenant"
        className="w-24 max-md:flex-1"
      />
      <datalist id={tenantList}>
        {tenants.map((tenant) => (
          <option key={tenant} value={tenant} />
        ))}
      </datalist>
      <Typed
        name="priority"
        value={view.priority}
        type="number"
        aria-label="Lowest priority"
        placeholder="Priority ≥"
        title="This priority or a larger one"
        className="w-26"
      />
      <Button
        look="quiet"
        aria-pressed={view.problems === true}
        title="Blocked, failing, or unable to start"
        className={PRESSED}
        onClick={() => changeView({ problems: !view.problems })}
      >
        <TriangleAlert className={clsx(view.problems && "text-danger")} /> Only problems
      </Button>
      {isFiltered(view) && (
        <Button look="quiet" onClick={clearFilters}>
          <X /> Clear
        </Button>
      )}
    </>
  );
}

function AssigneeFilter({ chosen, seen }: { chosen?: string; seen: string[] }): ReactNode {
  const { lanes, people } = useFleet();
  const me = useMe().name;
  const interactive = useInteractive();
  const names = new Set([...lanes.map((lane) => lane.name), ...people, ...seen, chosen ?? NOBODY]);
  names.delete(NOBODY);
  return (
    <select
      aria-label="Filter by assignee"
      value={chosen ?? ""}
      disabled={!interactive}
      onChange={(event) => changeView({ assignee: event.target.value })}
      className={clsx(COMPACT, "w-38 md:w-32", chosen ? "border-accent" : "text-muted")}
    >
      <option value="">Any assignee</option>
      <option value={NOBODY}>Unassigned</option>
      {[...names].sort().map((name) => (
        <option key={name} value={name}>
          {name === me ? `${name} (you)` : name}
        </option>
      ))}
    </select>
  );
}

interface TypedProps extends ComponentProps<"input"> {
  name: "q" | "tenant" | "priority";
  value: string | number | undefined;
}

/** Applies once the typing pauses, and follows the address when that changes in another way. */
function Typed({ name, value, className, ...props }: TypedProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  const sent = useRef(value);
  const interactive = useInteractive();
  useEffect(() => {
    if (field.current && value !== sent.current) field.current.value = String(value ?? "");
    sent.current = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);

  const apply = (): void => {
    const typed = parseView(new URLSearchParams({ [name]: field.current?.value ?? "" }))[name];
    const refining = sent.current !== undefined;
    sent.current = typed;
    changeView({ [name]: typed }, refining);
  };
  return (
    <input
      ref={field}
      dir="auto"
      autoComplete="off"
      maxLength={200}
      disabled={!interactive}
      defaultValue={value}
      onChange={() => {
        clearTimeout(timer.current);
        timer.current = setTimeout(apply, TYPING_PAUSE_MS);
      }}
      onKeyDown={(event) => event.key === "Escape" && !event.nativeEvent.isComposing && event.currentTarget.blur()}
      className={clsx(COMPACT, value !== undefined && "border-accent", className)}
      {...props}
    />
  );
}
