"use client";

import { Search as SearchIcon, SearchX } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { useBoards } from "@/components/data/session";
import { SelectField, TextField } from "@/components/ui/fields";
import { Form, SubmitButton } from "@/components/ui/form";
import { Empty, Page, Rows } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import type { Input } from "@/lib/api/operations/types";
import { cardPath, searchPath } from "@/lib/model/paths";
import { QUERY_CHARACTERS } from "@/lib/model/views/search";
import { Hit } from "./hit";

type Asked = { asked: Input<"cards.search"> };

export function Search({ asked }: Asked): ReactNode {
  const router = useRouter();
  const boards = useBoards();
  return (
    <Page title="Search">
      <Form
        key={`${asked.board} ${asked.query}`}
        // The address holds the search, and an old draft would stand above another search's results.
        draft={false}
        className="grid grid-cols-[1fr_auto] items-center gap-2 md:grid-cols-[1fr_12rem_auto]"
        submit={async (values) => router.push(searchPath(values.text("q"), { board: values.optional("board") }))}
      >
        <div className="max-md:col-span-2">
          <TextField
            name="q"
            type="search"
            label="Words to find"
            hideLabel
            placeholder="Words, or a card’s id"
            defaultValue={asked.query}
            maxLength={QUERY_CHARACTERS}
            autoFocus={!asked.query}
          />
        </div>
        <SelectField name="board" label="Board" hideLabel defaultValue={asked.board}>
          <option value="">All boards</option>
          {boards.map(({ slug, name }) => (
            <option key={slug} value={slug}>
              {name}
            </option>
          ))}
        </SelectField>
        <SubmitButton>Search</SubmitButton>
      </Form>
      {asked.query ? (
        <Results asked={asked} />
      ) : (
        <Empty icon={SearchIcon} title="Find any card">
          Search reads titles, descriptions, comments and hand-offs. The start of a word is enough.
        </Empty>
      )}
    </Page>
  );
}

function Results({ asked }: Asked): ReactNode {
  const { hits, next, indexing } = useSeeded("cards.search", asked);
  const boards = useBoards();
  const nameOf = (slug: string): string | undefined =>
    boards.length > 1 ? boards.find((board) => board.slug === slug)?.name : undefined;
  const pageAt = (after?: string): string => searchPath(asked.query, { board: asked.board, after });
  return (
    <>
      {indexing && <Notice>Many cards have just arrived, and some cannot be found yet. Try again shortly.</Notice>}
      {hits.length === 0 ? (
        <Empty icon={SearchX} title="No card matches">
          A card must hold every word. Try fewer or shorter ones{asked.board && ", or all boards"}.
        </Empty>
      ) : (
        <Rows>
          {hits.map((hit) => (
            <li key={hit.id}>
              <Link href={cardPath(hit)} className="flex px-3 py-2 -outline-offset-2 hover:bg-hover">
                <Hit hit={hit} board={nameOf(hit.board)} />
              </Link>
            </li>
          ))}
        </Rows>
      )}
      <Pager first={asked.after && pageAt()} next={next ? pageAt(next) : undefined} />
    </>
  );
}
