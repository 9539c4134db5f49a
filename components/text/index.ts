import { en } from "./en";

/** What every language has to provide. */
export type Dictionary = typeof en;

export const t: Dictionary = en;
