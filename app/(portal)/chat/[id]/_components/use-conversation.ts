import { useEffect, useState } from "react";
import { followEvents, type StreamTrouble } from "@/components/ui/follow-events";
import type { ChatEvent, ConversationView } from "@/lib/core/chat/conversation";
import { applyEvent } from "@/lib/core/chat/events";

/** Follows the conversation's one stream. A hidden tab lets go of it, since a browser has only six. */
export function useConversation(initial: ConversationView) {
  const [view, setView] = useState(initial);
  const [trouble, setTrouble] = useState<StreamTrouble>({});

  useEffect(() => {
    let leave: (() => void) | undefined;
    function onEvent(event: ChatEvent) {
      setView((current) => applyEvent(current, event));
      if (event.conversation) setTrouble({});
    }
    function follow() {
      leave?.();
      if (!document.hidden)
        leave = followEvents(`/api/v1/conversations/${initial.id}/events`, onEvent, setTrouble);
    }
    follow();
    document.addEventListener("visibilitychange", follow);
    return () => {
      document.removeEventListener("visibilitychange", follow);
      leave?.();
    };
  }, [initial.id]);

  return { view, ...trouble };
}
