import { Check, type LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { t } from "@/components/text";
import { IconButton } from "./button";

interface Props {
  icon: LucideIcon;
  label: string;
  text(): string;
  className?: string;
}

/** Left out on a plain-HTTP origin, where a page has no clipboard. */
export function CopyButton({ icon, label, text, className }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 1500);
    return () => clearTimeout(timer);
  }, [copied]);
  if (!navigator.clipboard) return null;
  return (
    <IconButton
      icon={copied ? Check : icon}
      label={copied ? t.app.copied : label}
      className={className}
      onClick={() =>
        navigator.clipboard.writeText(text()).then(
          () => setCopied(true),
          () => {},
        )
      }
    />
  );
}
