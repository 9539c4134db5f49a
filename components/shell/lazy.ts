import { lazy } from "@/components/ui/lazy";

export const TaskMenu = lazy(() => import("./task-menu"));
export const SearchDialog = lazy(() => import("./search-dialog"));
