import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useOptimistic, useTransition } from "react";
import { useBoards } from "@/components/data/session";
import { useInteractive } from "@/components/ui/button";
import { SelectField } from "@/components/ui/fields";
import { ProgressBar } from "@/components/ui/link";
import { plural } from "@/lib/model/format";
import { DEFAULT_DAYS, type InsightsFilter, insightsPath, TIME_ZONE_COOKIE } from "./address";

const PERIODS = [7, 14, 30, 90, 365];

export function Filters({ filter }: { filter: InsightsFilter }): ReactNode {
  const router = useRouter();
  const disabled = !useInteractive();
  const [loading, startLoading] = useTransition();
  const [shown, show] = useOptimistic(filter);
  const boards = useBoards().filter((board) => !board.archived || board.slug === filter.board);
  const periods = [...new Set([...PERIODS, filter.days ?? DEFAULT_DAYS])].sort((a, b) => a - b);
  const choose = (change: InsightsFilter): void =>
    startLoading(() => {
      show({ ...shown, ...change });
      router.push(insightsPath({ ...shown, ...change }));
    });

  useEffect(() => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    if (timeZone === filter.time_zone) return;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing where Muster is served over plain HTTP.
    document.cookie = `${TIME_ZONE_COOKIE}=${encodeURIComponent(timeZone)}; path=/; max-age=31536000; samesite=lax`;
    router.refresh();
  }, [filter.time_zone, router]);

  return (
    <div className="grid w-full grid-cols-2 gap-2 sm:w-sm">
      {loading && <ProgressBar />}
      <SelectField
        name="board"
        label="Board"
        hideLabel
        disabled={disabled}
        value={shown.board ?? ""}
        onChange={({ target }) => choose({ board: target.value || undefined })}
      >
        <option value="">Every board</option>
        {boards.map(({ slug, name }) => (
          <option key={slug} value={slug}>
            {name}
          </option>
        ))}
      </SelectField>
      <SelectField
        name="days"
        label="Period"
        hideLabel
        disabled={disabled}
        value={shown.days}
        onChange={({ target }) => choose({ days: Number(target.value) })}
      >
        {periods.map((days) => (
          <option key={days} value={days}>
            {filter.until ? `${plural(days, "day")} to ${filter.until}` : `Last ${plural(days, "day")}`}
          </option>
        ))}
      </SelectField>
    </div>
  );
}
