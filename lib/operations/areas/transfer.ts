import * as transfer from "@/lib/transfer";

export const TRANSFER_OPERATIONS = {
  "cards.port": transfer.portCards,
  "boards.export": transfer.exportBoard,
  "boards.import": transfer.importBoard,
} as const;
