import { str } from "@/lib/core/python/print";
import type { Dict, Value } from "@/lib/core/python/values";
import type { TaskDefinition } from "./definition";
import { type Columns, RowProblem } from "./fields";
import { OptionReader, type Order, rotated, unmoved } from "./option-order";
import type { Example, Question } from "./question";
import { RowRenderer } from "./row-renderer";

/** The part of a question that its row's templates decide. */
export type Wording = Omit<Question, "position" | "variant" | "subject" | "tags" | "passage">;

/** Renders a task's rows, as questions and as solved examples. */
export class RowReader {
  private readonly options: OptionReader | null;
  private readonly questions: RowRenderer;
  private readonly examples: RowRenderer;
  private readonly filterReadsChoices: boolean;
  /** The first row decides for the whole task, as in lm-evaluation-harness. */
  private modes: { inputs: boolean; targets: boolean } | undefined;

  constructor(
    private readonly definition: TaskDefinition,
    columns: Columns,
  ) {
    const { options, templates, examples, scoring } = definition;
    this.options = options && new OptionReader(options, columns);
    this.questions = new RowRenderer(templates, columns, this.options);
    this.examples = new RowRenderer(examples.templates, columns, this.options);
    const steps = scoring.filters.flatMap((pipeline) => pipeline.steps);
    this.filterReadsChoices = steps.some((step) => step.name === "multi_choice_regex");
  }

  /** The question with its options in the row's own order. */
  asWritten(row: Dict): Wording {
    const { questions } = this;
    const [choices, text, target] = [questions.choices(row), questions.text(row), questions.target(row)];
    this.modes ??= { inputs: choices !== null && typeof text === "number", targets: Array.isArray(target) };
    const wording: Wording = {
      text: questions.required("doc_to_text", text),
      choices,
      keys: [],
      targets: [],
    };
    if (choices && this.modes.inputs) {
      const ending = questions.required("doc_to_target", target);
      // Only for people to read: the prompts are the choices themselves.
      wording.text = choices
        .map((choice) => choice + this.definition.layout.targetDelimiter + ending)
        .join("\n");
      wording.keys = questions.keys("doc_to_text", text, choices);
      wording.sharedContinuation = ending;
    } else if (choices && this.definition.scoring.outputType !== "loglikelihood") {
      wording.keys = questions.keys("doc_to_target", target, choices);
    } else {
      const answers = this.modes.targets && Array.isArray(target) ? target : [target];
      if (answers.length === 0) throw questions.problem("doc_to_target", "gives an empty list of answers.");
      wording.choices = null;
      wording.targets = answers.map((answer) => questions.required("doc_to_target", answer));
    }
    return this.completed(wording, row);
  }

  /** The question as asked: shuffled if the task says so, and then in each rotation if wanted. */
  variants(row: Dict, written: Wording, position: number, rotate: boolean): Wording[] {
    const count = written.choices?.length ?? 0;
    const shuffled = this.options?.shuffled(count, position) ?? null;
    const first = shuffled ? this.reordered(row, written, shuffled) : written;
    if (!rotate) return [first];
    const orders = unmoved(count).map((places) => rotated(shuffled ?? unmoved(count), places));
    return [first, ...orders.slice(1).map((order) => this.reordered(row, written, order))];
  }

  example(row: Dict, position: number): Example {
    const { examples } = this;
    const solved = (text: string, answer: string): Example => {
      const replyPrefix = examples.replyPrefix(row);
      return replyPrefix ? { text, replyPrefix, answer } : { text, answer };
    };
    const [target, choices] = [examples.target(row), examples.choices(row)];
    const answer: Value | undefined = Array.isArray(target) ? target[0] : target;
    if (choices && this.modes?.inputs) {
      const [key = 0] = examples.keys("doc_to_text", examples.text(row), choices);
      return solved(choices[key] ?? "", examples.required("doc_to_target", answer));
    }
    const order = choices && this.options?.shuffled(choices.length, position);
    const shown = order && this.options ? this.options.reorder(row, order) : row;
    const text = examples.required("doc_to_text", examples.text(shown));
    const ownAnswers = this.definition.examples.templates.target !== this.definition.templates.target;
    const worked =
      typeof answer === "string" && !order && (ownAnswers || this.definition.examples.samples !== null);
    if (!choices || worked) return solved(text, examples.required("doc_to_target", answer));
    const [key = 0] = examples.keys("doc_to_target", target, choices);
    return solved(text, (order ? examples.choices(shown)?.[order.indexOf(key)] : choices[key]) ?? "");
  }

  /** Equal for two rows that ask the same thing, whatever else they hold. Null if the row is no question. */
  identity(row: Dict): string | null {
    try {
      return identityOf(this.asWritten(row));
    } catch (error) {
      if (error instanceof RowProblem) return null;
      throw error;
    }
  }

  private reordered(row: Dict, written: Wording, order: Order): Wording {
    if (
      !this.options ||
      written.options?.length !== order.length ||
      written.sharedContinuation !== undefined
    ) {
      throw new RowProblem(
        "options_column",
        "must hold one option for each choice, or they cannot be reordered.",
      );
    }
    const moved = this.options.reorder(row, order);
    const text = this.questions.required("doc_to_text", this.questions.text(moved));
    const keys = written.keys.map((key) => order.indexOf(key));
    const wording = this.completed(
      { text, choices: this.questions.choices(moved), keys, targets: [] },
      moved,
    );
    const optionsMoved = wording.options?.some(
      (option, place) => option.trim() !== written.options?.[place]?.trim(),
    );
    if (optionsMoved && text === written.text) {
      throw new RowProblem(
        "options_column",
        "is not shown by doc_to_text, so reordering it would falsify the key.",
      );
    }
    return wording;
  }

  private completed(wording: Wording, row: Dict): Wording {
    const { choices, keys } = wording;
    if (choices) wording.targets = keys.map((key) => choices[key] ?? "");
    const listed = this.filterReadsChoices ? row.get("choices") : null;
    const options = this.options?.texts(row) ?? (Array.isArray(listed) && listed.map(str));
    if (options) wording.options = options;
    const replyPrefix = this.questions.replyPrefix(row);
    if (replyPrefix) wording.replyPrefix = replyPrefix;
    return wording;
  }
}

export function identityOf({ text, choices, targets }: Wording): string {
  return `${text}\0${(choices ?? (text ? [] : targets)).join("\0")}`;
}
