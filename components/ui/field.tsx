import clsx from "clsx";
import { Search } from "lucide-react";
import { type ComponentProps, type ReactNode, type Ref, useId } from "react";

interface FieldProps extends ComponentProps<"input"> {
  label: string;
  hint?: string;
  /** Stands beside the input. */
  action?: ReactNode;
}

export function Field({ label, hint, action, ...props }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className="text-small font-medium">
        {label}
      </label>
      <div className="flex items-center gap-2">
        <input
          id={id}
          aria-describedby={hint && `${id}-hint`}
          spellCheck={false}
          className="h-9 w-full min-w-0 rounded-lg border bg-card px-3 -outline-offset-1 max-sm:text-base"
          {...props}
        />
        {action}
      </div>
      {hint && (
        <p id={`${id}-hint`} className="text-xs/normal text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

interface SearchProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange(value: string): void;
}

export function SearchField({ label, onChange, className, ...props }: SearchProps): ReactNode {
  return (
    <label
      className={clsx(
        "flex min-w-0 items-center gap-2 rounded-lg border bg-card px-2.5 focus-within:border-accent",
        className,
      )}
    >
      <Search className="size-3.5 text-muted" />
      <input
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        maxLength={500}
        onChange={({ target }) => onChange(target.value)}
        className="h-full w-full min-w-0 text-small outline-none max-sm:text-base"
        {...props}
      />
    </label>
  );
}

export function Checkbox({ label, ...props }: ComponentProps<"input"> & { label: string }): ReactNode {
  return (
    <label className="flex w-fit items-center gap-2 text-small">
      <input type="checkbox" className="size-4 accent-accent" {...props} />
      {label}
    </label>
  );
}

interface ChoicesProps {
  label: string;
  options: { value: string; label: ReactNode }[];
  value?: string;
  onChange(value: string): void;
}

/** Radio buttons drawn as pills. */
export function Choices({ label, options, value, onChange }: ChoicesProps): ReactNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex flex-wrap gap-1.5">
      {options.map((option) => (
        <label
          key={option.value}
          className={clsx(
            "relative flex h-8 items-center gap-1.5 rounded-full border px-3 text-small transition-colors",
            "outline-offset-1 outline-accent has-focus-visible:outline-2",
            option.value === value ? "border-accent bg-tint" : "bg-card hover:border-muted/50",
          )}
        >
          <input
            type="radio"
            name={name}
            className="absolute inset-0 cursor-pointer opacity-0"
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}

/** Unseen: `click()` on it opens the system's dialog. The same file can be chosen twice in a row. */
export function FileChooser({ ref, onFiles }: { ref: Ref<HTMLInputElement>; onFiles(files: File[]): void }): ReactNode {
  return (
    <input
      ref={ref}
      type="file"
      multiple
      hidden
      onChange={({ target }) => {
        onFiles([...(target.files ?? [])]);
        target.value = "";
      }}
    />
  );
}
