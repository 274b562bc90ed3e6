import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { describeSource, FIELD_WORDS, MANIFEST_FIELDS } from "@/lib/model/manifest";
import type { ManifestEntry, ManifestView } from "@/lib/model/views/manifest";
import { FlagBadge } from "./flag";

/** Laid out by its own width, since it also stands in a drawer and beside a conversation. */
export function Fields({ manifest }: { manifest: ManifestView }): ReactNode {
  return (
    <dl className="@container panel divide-y">
      {MANIFEST_FIELDS.map((field) => {
        const entries = manifest.fields[field];
        const flags = manifest.flags.filter((flag) => flag.field === field);
        return (
          <div key={field} className="grid @lg:grid-cols-[9rem_minmax(0,1fr)] gap-x-4 gap-y-1 px-3 py-2">
            <dt className="font-medium">
              {FIELD_WORDS[field].label}
              <span className="@lg:ms-0 ms-2 @lg:block font-normal text-muted text-xs">{FIELD_WORDS[field].asks}</span>
            </dt>
            <dd className="flex min-w-0 flex-col gap-1">
              {entries.map((entry, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: two criteria may read the same, and rows hold no state
                <Entry key={index} {...entry} />
              ))}
              {flags.map((flag) => (
                <p key={flag.message} className="wrap-anywhere">
                  <FlagBadge flag={flag} /> <bdi className="ms-1">{flag.message}</bdi>
                </p>
              ))}
              {entries.length + flags.length === 0 && <p className="text-muted">None</p>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Entry({ label, value, source }: ManifestEntry): ReactNode {
  const where = describeSource(source);
  return (
    <div className="flex items-baseline justify-between gap-4">
      <p className="wrap-anywhere min-w-0">
        <span className="me-1 text-muted">{label}</span> <bdi>{value}</bdi>
      </p>
      <span className="wrap-anywhere max-w-1/3 shrink-0 text-end text-muted text-xs">
        {source.link ? (
          <Link href={source.link} aria-label={`${label}: set by ${where}`} className="underline hover:text-ink">
            {where}
          </Link>
        ) : (
          where
        )}
      </span>
    </div>
  );
}
