import { lazy } from "@/components/ui/lazy";

/** Only narrow screens use a sheet, so it stays out of the first load. */
export const Sheet = lazy(async () => ({ default: (await import("./dialog")).Sheet }));
