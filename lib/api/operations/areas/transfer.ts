import * as transfer from "@/lib/upkeep/transfer";

export const TRANSFER_OPERATIONS = {
  "cards.port": transfer.portCards,
  "boards.export": transfer.exportBoard,
  "boards.import": transfer.importBoard,
} as const;
