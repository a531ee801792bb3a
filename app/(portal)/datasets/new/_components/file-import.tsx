"use client";

import { useState } from "react";
import { startImport } from "@/app/(portal)/datasets/actions";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, SelectField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { BankFormat } from "@/lib/core/banks/options";
import { describeProgress } from "@/lib/core/jobs/progress";
import { counted } from "@/lib/core/text/numbers";
import type { ImportPreview } from "@/lib/features/imports/schemas";
import { DestinationFields, type ImportProps } from "./destination-fields";
import { FileDrop } from "./file-drop";
import { Findings } from "./findings";
import { ImportOutcome } from "./import-outcome";
import { PreviewView } from "./preview-view";
import { ReadingFields } from "./reading-fields";
import { type Reading, requestFor, usePreview } from "./use-preview";

const FORMATS: Record<BankFormat, string> = {
  spreadsheet: "a spreadsheet",
  json: "JSON",
  aiken: "an Aiken exam",
  gift: "a GIFT exam",
  "moodle-xml": "Moodle XML",
  word: "a Word exam",
  text: "a text exam",
};

const TAGS = { course: "Course", level: "Level" };

function summaryOf({ report, isBank }: ImportPreview): string {
  if (!report) return isBank ? "Read as a question bank." : "Its rows are kept as they are.";
  const count = report.question ? "" : `, with ${counted(report.count, "usable question")}`;
  return `Read as ${FORMATS[report.format]}${count}.`;
}

const tagsIn = (form: FormData) =>
  Object.fromEntries(
    Object.keys(TAGS)
      .map((tag) => [tag, String(form.get(tag) ?? "").trim()])
      .filter(([, value]) => value),
  );

export function FileImport({ given, datasets }: ImportProps) {
  const [files, setFiles] = useState<File[]>([]);
  const [name, setName] = useState(given.name ?? "");
  const [reading, setReading] = useState<Reading>({});
  const [jobId, setJobId] = useState<string>();
  const { stage, progress, fileIds, preview, problem, send, read } = usePreview();

  function choose(chosen: File[], fresh: Reading = { split: given.split, existing: given.existing }) {
    const stem = (list: File[]) => list[0]?.name.replace(/\.\w+(\.gz)?$/, "") ?? "";
    const named = name === stem(files) ? stem(chosen) : name;
    setFiles(chosen);
    setName(named);
    setReading(fresh);
    setJobId(undefined);
    void send(chosen, named, fresh);
  }

  function correct(change: Reading, next = { ...reading, ...change }) {
    setReading(next);
    if (fileIds) void read(fileIds, name, next);
  }

  const { split, existing, subset } = reading;
  const typed = (option: "split" | "subset") => ({
    name: option,
    defaultValue: reading[option],
    onBlur: ({ target }: { target: HTMLInputElement }) =>
      target.value.trim() !== (reading[option] ?? "") &&
      correct({ [option]: target.value.trim() || undefined }),
  });
  const report = preview?.report;
  const examplesKept =
    existing === "append" &&
    datasets.some((dataset) => dataset.name === name && dataset.splits.some((held) => held.name === "dev"));
  const status = stage && [stage, progress && describeProgress(progress)].filter(Boolean).join(": ");
  const startOver = () => correct({}, { split, existing });
  return (
    <>
      {jobId && <ImportOutcome id={jobId} onBack={() => choose(files, reading)} />}
      <div hidden={Boolean(jobId)} className="space-y-6">
        <FileDrop files={files} onChoose={choose} />
        {files.length > 0 && (
          <div className="grid items-start gap-6 lg:grid-cols-2">
            <div className="min-w-0 space-y-6">
              <Card
                title="How it is read"
                description={
                  <span role="status">{status ? `${status}…` : preview && summaryOf(preview)}</span>
                }
              >
                <div className="space-y-4">
                  {problem && <Callout tone="danger">{problem}</Callout>}
                  <SelectField
                    label="Read it as"
                    value={reading.as ?? (preview ? (preview.isBank ? "bank" : "rows") : "")}
                    onChange={({ target }) =>
                      correct(
                        {},
                        { split, existing, subset, as: (target.value || undefined) as Reading["as"] },
                      )
                    }
                  >
                    {!preview && <option value="">Whatever it seems to be</option>}
                    <option value="bank">A question bank</option>
                    <option value="rows">Rows, kept as they are</option>
                  </SelectField>
                  {report && <ReadingFields {...{ report, reading, correct }} />}
                  {!stage && !preview?.isBank && (
                    <div className="grid gap-4 sm:grid-cols-2">
                      <TextField
                        label="Split"
                        hint="What a lone file becomes, such as test or dev."
                        {...typed("split")}
                      />
                      <TextField label="Subset" hint="If a zip holds several." {...typed("subset")} />
                    </div>
                  )}
                  {preview && <Findings notes={preview.notes} skipped={report?.skipped ?? []} />}
                  {Object.keys(reading).some((option) => option !== "split" && option !== "existing") && (
                    <Button variant="ghost" size="sm" onClick={startOver}>
                      Undo my choices
                    </Button>
                  )}
                </div>
              </Card>
              <Card title="Where it goes">
                <Form
                  action={(form) =>
                    startImport({
                      ...requestFor(fileIds ?? [], name, reading),
                      tags: tagsIn(form),
                      public: form.has("public"),
                    })
                  }
                  onSuccess={({ id }) => setJobId(id)}
                >
                  <DestinationFields
                    value={{ name, existing }}
                    onChange={(value) => {
                      setName(value.name);
                      if (value.existing !== existing)
                        correct({ existing: value.existing }, { ...reading, existing: value.existing });
                    }}
                    datasets={datasets}
                    nameHint={
                      preview?.isBank
                        ? "The bank and its task both take this name."
                        : "A task finds its data by this name."
                    }
                    publicHint="Otherwise they are close-hold: only you see them until you grant rights, and only cleared servers receive them."
                  />
                  {preview?.isBank && (
                    <FieldGroup
                      name="tags"
                      label="Tags for these questions"
                      hint="Optional. Scores are also given for each course and level."
                      className="grid gap-4 sm:grid-cols-2"
                    >
                      {Object.entries(TAGS).map(([tag, label]) => (
                        <TextField key={tag} name={tag} label={label} />
                      ))}
                    </FieldGroup>
                  )}
                  {(preview?.isBank || reading.examples) && !examplesKept && (
                    <CheckboxField
                      name="examples"
                      label="Reserve the first five as examples"
                      hint="They are shown before each question with their answers, and are never scored."
                      checked={reading.examples ?? false}
                      onChange={({ target }) => correct({ examples: target.checked })}
                    />
                  )}
                  <SubmitButton disabled={Boolean(stage) || !preview?.splits.length}>Import</SubmitButton>
                </Form>
              </Card>
            </div>
            <div aria-busy={Boolean(stage)} className="min-w-0 space-y-6 aria-busy:opacity-60">
              {preview && <PreviewView preview={preview} />}
            </div>
          </div>
        )}
      </div>
    </>
  );
}
