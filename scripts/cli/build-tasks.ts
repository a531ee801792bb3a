import { Refusal } from "@/lib/core/errors";
import { FORM_NAMES, FORMS, type Form } from "@/lib/core/task-building/forms";
import { describeInterval, explainShortfall, judgeShortcuts } from "@/lib/core/task-building/report";
import { counted, percent } from "@/lib/core/text/numbers";
import type { BuildDetail } from "@/lib/features/task-building/schemas";
import type { Api } from "@/lib/router";
import { modelAdopter } from "./adopt-models";
import { print, printJson, printTable, say } from "./output";
import { jobFailure, seeThrough } from "./see-through";
import { type Session, withApi } from "./session";
import { stopRequested } from "./stop-signal";
import { type AuthorFlags, adoptAuthors, checkAuthorFlags } from "./synthesis-request";

interface BuildFlags extends AuthorFlags {
  name?: string;
  form?: string[];
  size?: number;
  seed?: number;
  allDocuments?: boolean;
  resume?: string;
  json?: boolean;
}

function formsIn({ form, model, local }: BuildFlags): Form[] {
  if (!form) return model || local ? ["mr", "nsr", "para", "ssb"] : ["mr", "nsr"];
  return form
    .flatMap((names) => names.split(","))
    .map((name) => {
      const known = FORM_NAMES.find((one) => one === name.trim().toLowerCase());
      if (known) return known;
      throw new Refusal("invalid", `There is no form "${name}". Choose from ${FORM_NAMES.join(", ")}.`);
    });
}

async function begin(corpus: string | undefined, flags: BuildFlags, api: Api, session: Session) {
  if (flags.resume) return [await api.taskBuilds.resume({ id: flags.resume })];
  if (!corpus) throw new Refusal("invalid", "Name a corpus, or a build to go on with (--resume TASK).");
  const { name = corpus, size, seed } = flags;
  const forms = formsIn(flags);
  const adopt = modelAdopter(api);
  const authors = await adoptAuthors(flags, adopt);
  return api.taskBuilds.start({
    ...{ corpus, name, forms, size, seed, ...authors },
    documents: flags.allDocuments ? "all" : "reserved",
    clearedUrls: session.remote ? [] : adopt.namedUrls,
  });
}

function printBuild(build: BuildDetail): void {
  const { name, form, made, documents, writing, shortcuts } = build;
  if (made === null) return;
  const things = counted(made, form === "exam" ? "draft" : "question");
  print(`${name}: ${FORMS[form].label}, ${things} from ${counted(documents.length, "document")}`);
  if (writing.tried > 0) print(`${writing.passed} of the ${writing.tried} that were written passed.`);
  const shortfall = explainShortfall(build);
  if (shortfall) print(shortfall);
  if (form === "exam") print(`Approve them in the portal, at /review/${encodeURIComponent(name)}/drafts.`);
  if (shortcuts) {
    printTable(
      ["Shortcut", "Score", "95% interval"],
      shortcuts.shortcuts.map((one) => [one.name, percent(one.value), describeInterval(one)]),
    );
    print(judgeShortcuts(shortcuts).text);
  }
  print();
}

export async function buildTasks(corpus: string | undefined, flags: BuildFlags): Promise<void> {
  checkAuthorFlags(flags);
  await withApi(async (api, session) => {
    const interrupt = stopRequested().signal;
    const builds: BuildDetail[] = [];
    for (const { id } of await begin(corpus, flags, api, session)) {
      const events = (signal: AbortSignal) => api.taskBuilds.watch({ id }, { signal });
      if (!interrupt.aborted) await seeThrough(api, session, id, { events });
      else await api.taskBuilds.cancel({ id });
      const build = await api.taskBuilds.get({ id });
      builds.push(build);
      if (!flags.json) printBuild(build);
    }
    if (flags.json) printJson(builds);
    const unfinished = builds.filter(({ made }) => made === null);
    for (const { name } of unfinished)
      say(`${name} is unfinished. To go on: milbench task build --resume '${name}'`);
    if (unfinished[0]) throw jobFailure(unfinished[0].progress);
  });
}
