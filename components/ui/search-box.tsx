"use client";

import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useRef } from "react";

const PAUSE_MS = 250;

interface SearchBoxProps {
  label: string;
  value: string;
  hrefOf: (search: string) => string;
}

/** Changes the address when typing pauses. */
export function SearchBox({ label, value, hrefOf }: SearchBoxProps) {
  const router = useRouter();
  const input = useRef<HTMLInputElement>(null);
  const pause = useRef<number>(undefined);

  function search() {
    clearTimeout(pause.current);
    pause.current = undefined;
    router.replace(hrefOf(input.current?.value.trim() ?? ""), { scroll: false });
  }

  // A link or the Back button changes the search too, but must not undo what is being typed.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(pause.current), []);

  return (
    <form
      className="relative w-full max-w-sm print:hidden"
      onSubmit={(event) => {
        event.preventDefault();
        search();
      }}
    >
      <Search className="pointer-events-none absolute top-1/2 left-3 -translate-y-1/2 text-muted" />
      <input
        ref={input}
        type="search"
        name="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        defaultValue={value}
        className="control pl-9!"
        onChange={() => {
          clearTimeout(pause.current);
          pause.current = window.setTimeout(search, PAUSE_MS);
        }}
        // Left to wait, the search would overtake the link that was just clicked.
        onBlur={() => pause.current && search()}
      />
    </form>
  );
}
