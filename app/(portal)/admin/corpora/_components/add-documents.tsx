"use client";

import { FileUp, FolderUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ChangeEvent, useRef, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { LiveJobProgress } from "@/components/ui/job-progress";
import type { Tone } from "@/components/ui/tone";
import { useHydrated } from "@/components/ui/use-hydrated";
import { messageOf } from "@/lib/core/errors";
import { counted } from "@/lib/core/text/numbers";
import type { CorpusDetails } from "@/lib/features/corpus/schemas";
import { cancelReading, readCorpus } from "../actions";
import { AddUrls } from "./corpus-dialogs";
import { type ChosenFile, droppedFiles, uploadFiles } from "./upload-files";

const GO_ON = "Choose the same files again, and the upload goes on from where it stopped.";

export function AddDocuments({ corpus }: { corpus: CorpusDetails }) {
  const { id, reading, unread, interrupted, failure } = corpus;
  const router = useRouter();
  const inputs = { files: useRef<HTMLInputElement>(null), folder: useRef<HTMLInputElement>(null) };
  const [sending, setSending] = useState<string>();
  const [notice, setNotice] = useState<{ tone: Tone; text: string }>();
  const disabled = !useHydrated() || sending !== undefined;

  async function add(chosen: ChosenFile[] | Promise<ChosenFile[]>) {
    setNotice(undefined);
    setSending("Uploading…");
    try {
      const unchanged = await uploadFiles(id, await chosen, (done, total) =>
        setSending(`Uploaded ${done} of ${counted(total, "file")}…`),
      );
      const { error } = await readCorpus({ id });
      if (error) throw new Error(error.message);
      if (unchanged > 0)
        setNotice({ tone: "info", text: `Unchanged, and not read again: ${counted(unchanged, "file")}.` });
    } catch (error) {
      setNotice({
        tone: "danger",
        text: error instanceof TypeError ? `The connection was lost. ${GO_ON}` : messageOf(error),
      });
    }
    setSending(undefined);
  }

  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    void add([...(target.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    // The same file may be chosen again after it has changed.
    target.value = "";
  }

  const input = { type: "file", multiple: true, hidden: true, disabled, onChange: choose };
  return (
    <div className="space-y-3">
      <section
        aria-label="Add documents"
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          if (!disabled) void add(droppedFiles(event.dataTransfer));
        }}
        className="flex flex-wrap items-center gap-2 rounded-xl border-2 border-control/60 border-dashed bg-surface px-5 py-4 print:hidden"
      >
        <div className="grow basis-64">
          <p role="status" className="font-semibold text-strong">
            {sending ?? "Drop files, a folder or a zip here"}
          </p>
          <p className="text-muted">
            PDF, Word, HTML, Markdown or text. Only new and changed files are read.
          </p>
        </div>
        <input ref={inputs.files} aria-label="Files" {...input} />
        <input ref={inputs.folder} aria-label="Folder" {...input} {...{ webkitdirectory: "" }} />
        <Button icon={<FileUp />} disabled={disabled} onClick={() => inputs.files.current?.click()}>
          Add files
        </Button>
        <Button
          variant="secondary"
          icon={<FolderUp />}
          disabled={disabled}
          onClick={() => inputs.folder.current?.click()}
        >
          Add a folder
        </Button>
        <AddUrls corpus={corpus} />
      </section>
      {notice && <Callout tone={notice.tone}>{notice.text}</Callout>}
      {interrupted > 0 && !sending && !notice && (
        <Callout tone="warning">{`The upload of ${counted(interrupted, "file")} did not finish. ${GO_ON}`}</Callout>
      )}
      {reading && (
        <Card>
          <LiveJobProgress
            url={`/api/v1/corpora/${id}/events`}
            onEnd={() => router.refresh()}
            cancel={() => cancelReading({ id })}
          />
        </Card>
      )}
      {unread > 0 && !reading && !sending && (
        <Callout
          tone={failure ? "danger" : "warning"}
          action={
            <ActionButton variant="secondary" action={() => readCorpus({ id })}>
              Read now
            </ActionButton>
          }
        >
          {`Not read yet: ${counted(unread, "file")}. ${failure ?? ""}`}
        </Callout>
      )}
    </div>
  );
}
