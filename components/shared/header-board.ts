import { createContext } from "react";

/** The slug of the board that the header names. */
export const HeaderBoard = createContext<string | undefined>(undefined);
