import { useEffect, useRef, useState } from "react";
import type { SessionTimes } from "@/lib/features/accounts/schemas";

const SESSION = "/api/v1/account/session";
const ASK_EVERY_MS = 15_000;
const LONGEST_WARNING_MS = 120_000;
const ACTIVITY = ["pointerdown", "keydown", "wheel"];

export interface Warning {
  seconds: number;
  /** False when the absolute limit is the nearer one. */
  extendable: boolean;
}

function leavePage(): void {
  location.replace(`/sign-in?ended=time&next=${encodeURIComponent(location.pathname + location.search)}`);
}

/** Reports the user's own activity, and follows the server's clock, which other tabs also move. */
export function useSessionClock(): { warning: Warning | null; extend: () => void } {
  const [warning, setWarning] = useState<Warning | null>(null);
  const extend = useRef(() => {});

  useEffect(() => {
    const clock = { ends: Infinity, extendable: true, warnFor: 0, asked: 0, active: false };

    async function ask(active: boolean) {
      Object.assign(clock, { asked: Date.now(), active: false });
      const response = await (active
        ? fetch(`${SESSION}/activity`, { method: "POST" })
        : fetch(SESSION)
      ).catch(() => null);
      const times: SessionTimes | null = response?.ok ? await response.json().catch(() => null) : null;
      if (!times) {
        clock.active ||= active;
        if (response?.status === 401 || Date.now() > clock.ends) leavePage();
        return;
      }
      clock.ends = Date.now() + Math.min(times.idleSeconds, times.absoluteSeconds) * 1000;
      clock.extendable = times.idleSeconds < times.absoluteSeconds;
      if (active) clock.warnFor = Math.min(LONGEST_WARNING_MS, (times.idleSeconds * 1000) / 2);
      show();
    }

    const isNear = () => clock.ends - Date.now() <= clock.warnFor;
    function show() {
      const seconds = Math.max(0, Math.ceil((clock.ends - Date.now()) / 1000));
      setWarning(isNear() ? { seconds, extendable: clock.extendable } : null);
    }

    const timer = setInterval(() => {
      const due = Date.now() - clock.asked >= ASK_EVERY_MS || Date.now() > clock.ends;
      if (due || (clock.active && clock.extendable && isNear())) void ask(clock.active);
      else show();
    }, 1000);
    const listening = new AbortController();
    const notice = () => {
      clock.active = true;
    };
    for (const name of ACTIVITY)
      addEventListener(name, notice, { capture: true, passive: true, signal: listening.signal });
    extend.current = () => void ask(true);
    void ask(true);
    return () => {
      clearInterval(timer);
      listening.abort();
    };
  }, []);

  return { warning, extend: () => extend.current() };
}
