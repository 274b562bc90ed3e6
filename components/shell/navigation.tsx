import clsx from "clsx";
import { Ellipsis } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { COUNT_ONLY } from "@/components/data/queries";
import { LOOSE_PATCHES } from "@/components/learning/patches/queries";
import { useInteractive } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Menu, MenuItem } from "@/components/ui/menu";
import { type Place, type PlaceName, placeAt } from "./places";

/** How many places the bar holds at each width. The rest are under More, which is lit when one of them is open. */
const ROOM = [
  { upTo: 4, inBar: "", inMenu: "hidden", more: "" },
  { upTo: 5, inBar: "max-lg:hidden", inMenu: "lg:hidden", more: "max-lg:text-ink" },
  { upTo: 7, inBar: "max-xl:hidden", inMenu: "xl:hidden", more: "max-xl:text-ink" },
];
const NO_ROOM = { inBar: "hidden", inMenu: "", more: "text-ink!" };

const roomFor = (index: number): typeof NO_ROOM => ROOM.find(({ upTo }) => index < upTo) ?? NO_ROOM;

const ITEM =
  "relative flex items-center justify-center whitespace-nowrap rounded-md font-medium text-muted hover:text-ink aria-[current]:text-ink max-md:flex-1 max-md:flex-col max-md:text-[11px] md:h-7 md:gap-1.5 md:px-2.5 md:aria-[current]:bg-hover";
const ICON = "size-4.5 md:size-3.5 md:max-lg:hidden";

/** In the header on a wide screen, and under the thumb on a phone. */
export function Navigation({ places }: { places: Place[] }): ReactNode {
  const current = placeAt(places, usePathname());
  const counts: Partial<Record<PlaceName, number>> = {
    review: useSeeded("review.queue", COUNT_ONLY).total + useSeeded("patches.list", LOOSE_PATCHES).items.length,
    inbox: useSeeded("attention.list", COUNT_ONLY).total,
  };
  const more = (
    <button
      type="button"
      aria-label="More pages"
      disabled={!useInteractive()}
      className={clsx(ITEM, current && roomFor(places.indexOf(current)).more)}
    >
      <Ellipsis className={ICON} />
      More
    </button>
  );
  return (
    <nav
      aria-label="Main"
      className="flex bg-surface max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-20 max-md:h-13 max-md:border-t md:ms-2 md:gap-0.5"
    >
      {places.map(
        (place, index) =>
          roomFor(index) !== NO_ROOM && (
            <Link
              key={place.name}
              href={place.href}
              aria-current={place === current ? "page" : undefined}
              className={clsx(ITEM, roomFor(index).inBar)}
            >
              <place.icon className={ICON} />
              {place.label}
              <Count count={counts[place.name]} />
            </Link>
          ),
      )}
      <Menu trigger={more}>
        {places.map((place, index) => (
          <div key={place.name} className={roomFor(index).inMenu}>
            <MenuItem asChild>
              <Link href={place.href} aria-current={place === current ? "page" : undefined}>
                <place.icon />
                {place.label}
              </Link>
            </MenuItem>
          </div>
        ))}
      </Menu>
    </nav>
  );
}

function Count({ count }: { count?: number }): ReactNode {
  if (!count) return null;
  return (
    <span className="min-w-4 rounded-full bg-accent/12 px-1 text-center text-[11px]/4 text-accent tabular-nums max-md:absolute max-md:start-[calc(50%+10px)] max-md:top-1">
      {count}
    </span>
  );
}
