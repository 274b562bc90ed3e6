import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { BOARD_COOKIE, preferredBoard } from "@/components/shell/preferences";
import { boardPath } from "@/lib/model/paths";
import { visit } from "./_server/visit";

export default async function Home(): Promise<never> {
  const boards = await (await visit()).load("boards.list", {});
  const board = preferredBoard(boards, (await cookies()).get(BOARD_COOKIE)?.value);
  redirect(board ? boardPath(board.slug) : "/inbox");
}
