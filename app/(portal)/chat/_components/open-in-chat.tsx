"use client";

import { MessagesSquare } from "lucide-react";
import { useRouter } from "next/navigation";
import { openQuestion } from "@/app/(portal)/chat/actions";
import { ActionButton } from "@/components/ui/action-button";

export function OpenInChat({ runId, answerKey }: { runId: number; answerKey: string }) {
  const router = useRouter();
  return (
    <ActionButton
      variant="ghost"
      size="sm"
      icon={<MessagesSquare />}
      action={() => openQuestion({ id: runId, key: answerKey })}
      onSuccess={({ id }) => router.push(`/chat/${id}`)}
    >
      Open in chat
    </ActionButton>
  );
}
