import dynamic from "next/dynamic";

/** Only narrow screens use a sheet, so it stays out of the first load. */
export const Sheet = dynamic(() => import("./dialog").then((module) => module.Sheet), { ssr: false });
