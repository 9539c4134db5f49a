import { t } from "@/components/text";

export function dayName(time: number): string {
  const [day, today] = [new Date(time), new Date()];
  const daysAgo = Math.round((today.setHours(0, 0, 0, 0) - day.setHours(0, 0, 0, 0)) / 86_400_000);
  if (daysAgo <= 0) return t.sidebar.today;
  if (daysAgo === 1) return t.sidebar.yesterday;
  const year = day.getFullYear() === today.getFullYear() ? undefined : "numeric";
  return day.toLocaleDateString(t.locale, { day: "numeric", month: "long", year });
}
