import dynamic from "next/dynamic";

export const TaskMenu = dynamic(() => import("./task-menu"), { ssr: false });
export const SearchDialog = dynamic(() => import("./search-dialog"), { ssr: false });
