import { expect, test } from "vitest";
import { buildProgram } from "./program";

const treeOf = (command) => [command, ...command.commands.flatMap(treeOf)];
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());

/** A program that prints into `printed`, and whose commands only say which of them was reached. */
function idleProgram() {
  const seen = { printed: "", reached: undefined };
  const print = (text) => {
    seen.printed += text;
  };
  const program = buildProgram();
  for (const command of treeOf(program)) {
    command.configureOutput({ writeOut: print, writeErr: print });
    if (command.commands.length > 0) continue;
    command.action(() => {
      seen.reached = nameOf(command);
    });
  }
  return { seen, parse: (words) => program.parse(words, { from: "user" }) };
}

function reachedBy(example) {
  const words = example.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^(["'])(.*)\1$/, "$2"));
  const { seen, parse } = idleProgram();
  parse(words);
  return seen.reached;
}

test.each(treeOf(buildProgram()).map(nameOf))("%s --help has an example, and each one parses", (name) => {
  const { seen, parse } = idleProgram();
  expect(() => parse([...name.split(" ").slice(1), "--help"])).toThrow("outputHelp");
  const [, shown = ""] = seen.printed.replaceAll("\\\n", "").split(/^Examples?:$/m);
  // A command ends where the shell takes over.
  const reached = [...shown.matchAll(/[ (]milbench ([^\n>|)#]+)/g)].map(([, example]) => reachedBy(example));
  expect(reached.filter((command) => `${command} `.startsWith(`${name} `))).not.toEqual([]);
});

test.each([
  "user add a@example.mil",
  "task list --jsno",
  "task lst",
  "task list extra",
  "task build --size many",
])("a wrong example would be noticed: %s", (example) => expect(() => reachedBy(example)).toThrow(/^error: /));
