import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "@/lib/core/python/literals";
import { ValueError } from "@/lib/core/python/values";
import { compileTemplate } from "./template";

const ROW =
  '{"q":" it\'s 😀 ","n":-7,"f":2.0,"z":null,"l":["a","b\'c"],"d":{"10":1,"2":true},"o":[{"t":"x"},{"t":"y"}],"año":"é"}';

/** Each template with what Jinja2 3.1.6 prints for ROW. */
const KNOWN = [
  ["{{l}} {{d}} {{f}} {{z}} {{(n, f)}}", "['a', \"b'c\"] {'10': 1, '2': True} 2.0 None (-7, 2.0)"],
  ["{{q.strip()}}|{{q[-2]}}|{{q|length}}|{{q[::-1]}}", "it's 😀|😀|8| 😀 s'ti "],
  ["{{l.index(\"b'c\")}} {{l[-1]}} {{l.0}} {{d['2']}} {{año}}", "1 b'c a True é"],
  ["{{n // 2}} {{n % 3}} {{n / 7}} {{f * 2}} {{-n + true}}", "-4 2 -1.0 4.0-6"],
  ["{{'a' + 1 ~ 2}} {{(1 + 2) ~ 3}} {{'ab' * 2}} {{l + [1]}}", "a12 33 abab ['a', \"b'c\", 1]"],
  ["{{'x' if z}}{{'y' if not z else 'n'}}{{z or l[0]}}{{1 == f - 1}}{{'a' not in l}}", "yaTrueFalse"],
  ["{{missing is defined}} {{d.nope|default('-')}} {{z is none}} {{l[5] is undefined}}", "False - True True"],
  [
    "{{o|map(attribute='t')|join(', ')}} {{'12'|int + 1}} {{'x'|int}} {{'1.9'|int}} {{l|map('upper')|list}}",
    "x, y 13 0 1 ['A', \"B'C\"]",
  ],
  [
    "{{'a,b,c'.split(',', 1)}} {{'aXa'.replace('a', '$&', 1)}} {{'hELLO'.capitalize()}} {{'..a.'.strip('.')}} {{'-'.join(l)}}",
    "['a', 'b,c'] $&Xa Hello a a-b'c",
  ],
  [
    "{% for k, v in d.items() if v %}{{loop.index}}/{{loop.length}}:{{k}} {% set n = 0 %}{% endfor %}{{n}}",
    "1/2:10 2/2:2 -7",
  ],
  ["{% for i in range(5, 0, -2) %}{{i}}{% endfor %}{% for i in [] %}{% else %}none{% endfor %}", "531none"],
  ["{% if z %}a{% elif f > 1 %}{% set w %}[{{n}}]{% endset %}{% endif %}{{w}}", "[-7]"],
  ["{% raw %}{{q}}{% endraw %}{# note #}{{ {'a': {'b': 1}} }}{{'\\s\\x41'}}", "{{q}}{'a': {'b': 1}}\\sA"],
  [
    "{{'a1b22'|regex_replace('([a-z])(\\\\d+)', '\\\\2\\\\g<1>$&')}} {{'[a] b [c]'|regex_replace('\\[.*?\\]', '', count=1)}}",
    "1a$&22b$&  b [c]",
  ],
  ["a \n{%- if l -%}\n b\r\n{% endif %}\n", "ab\n\n"],
];

const render = (source, row = parseJson(ROW)) => compileTemplate(source)(row);

test.each(KNOWN)("%s", (source, printed) => expect(render(source)).toBe(printed));

test.each([
  ["{{missing}}", 'nothing is named "missing"'],
  ["{{'a' ~ missing}}", 'nothing is named "missing"'],
  ["{% if missing %}{% endif %}", 'nothing is named "missing"'],
  ["{{l[2]}}", '"l" has no item 2'],
  ["{{d[q]}}", '"d" has no such item'],
  ["{{q + n}}", "+ cannot be used on text and a number"],
  ["{{l.index(q)}}", "index() does not find the value that it looks for"],
])("%s fails without quoting the row", (source, message) => {
  expect(() => render(source)).toThrow(expect.objectContaining({ message }));
});

test.each([
  ["{% macro a() %}{% endmacro %}", /macro is not supported/],
  ["{% include 'x' %}", /include/],
  ["{{q|wordwrap}}", /filter "wordwrap"/],
  ["{{1 < n < 3}}", /cannot be chained/],
  ["{% if q %}", /endif/],
  ["{{q}", /}}/],
  ["{% raw %}".repeat(20_000), /endraw/],
  [`{{${"(".repeat(1000)}1${")".repeat(1000)}}}`, /nested/],
  [`{{1${"~1".repeat(50_000)}}}`, /nested/],
  [`{{${"not ".repeat(40_000)}1}}`, /nested|not valid/],
])("template %# is refused before any row is read", (source, message) => {
  expect(() => compileTemplate(source)).toThrow(message);
});

describe("a hostile template", () => {
  test.each([
    "{{q.constructor}}",
    "{{l['__proto__']}}",
    "{{q.constructor.constructor('return 1')()}}",
    "{{range.constructor('return 1')()}}",
    "{{q|constructor}}",
    "{{l|map('constructor')|list}}",
    "{{q is toString}}",
    "{{globalThis}}",
    "{% set d.x = 1 %}",
  ])("reaches nothing through %s", (source) => expect(() => render(source)).toThrow(ValueError));

  const loop = "{% for i in range(1000) %}";
  test.each([
    "{{range(999999999999)}}",
    "{{'a' * 999999999999}}",
    "{{[] * 999999999999}}",
    `${loop.repeat(4)}${"{% endfor %}".repeat(4)}`,
    `${"{% set q = q ~ q %}".repeat(60)}`,
    `${"{% set l = [l, l] %}".repeat(60)}{{l == l[::-1]}}`,
    `${"{% set l = [l] %}".repeat(5000)}{{l}}`,
    "{% set a = 'a' * 100000 %}{{a.replace('', a)}}",
    "{% set a = 'a' * 100000 %}{{a.join(a)}}",
    "{% set a = 'a' * 400000 %}{{(a ~ 'b' ~ a) in a * 5}}",
    "{% set a = 'a' * 50000 %}{{a|regex_replace('', a)}}",
    "{{('a' * 60 ~ '!')|regex_replace('(a+)+$', '')}}",
  ])("is stopped: %#", (source) => expect(() => render(source)).toThrow(/too much work|too long|deep/));
});

describe("properties", () => {
  const settings = { seed: 5, numRuns: 3000 };
  const isOrderly = (source) => {
    try {
      return typeof render(source) === "string";
    } catch (error) {
      return error instanceof ValueError;
    }
  };

  test("any run of tokens renders or raises a ValueError", () => {
    const tokens =
      "{{ }} {% %} {# #} - if else endif for in endfor set = q l d 1 'a' ' \\ ( ) [ ] { } : , . | ~ * not is strip";
    const soup = fc.array(fc.constantFrom(...tokens.split(" ")), { maxLength: 14 });
    fc.assert(
      fc.property(soup, (parts) => isOrderly(parts.join(" ")) && isOrderly(`{{ ${parts.join(" ")} }}`)),
      settings,
    );
  });

  test("any well-formed expression renders or raises a ValueError", () => {
    const oneOf = (words) => fc.constantFrom(...words.split(" "));
    const forms = oneOf(
      "X+Y X*Y X/Y X%Y X~Y X<Y X==Y [X,Y] (X,Y) {X:Y} X[Y] X[Y:] X[::Y] -X range(X,Y) X.split(Y) X.join(Y) X.strip(Y) X.index(Y) X.get(Y) X.items() X|sort X|sum X|int X|reverse X|map(Y) X|replace(Y,Y)",
    );
    const { expression } = fc.letrec((tie) => ({
      expression: fc.oneof(
        { maxDepth: 3 },
        oneOf("q n f z l d o missing 0 2 0.0 99999999 true '' 'list'"),
        fc
          .tuple(forms, tie("expression"), tie("expression"))
          .map(([form, x, y]) => form.replace(/[XY]/g, (slot) => `(${slot === "X" ? x : y})`)),
      ),
    }));
    fc.assert(
      fc.property(expression, (source) => isOrderly(`{{ ${source} }}`)),
      settings,
    );
  });

  test("a row's text is never read as a template", () => {
    const text = fc.array(
      fc.oneof(fc.constantFrom("{{n}}", "{%", "$&", "\r\n"), fc.string({ unit: "binary" })),
    );
    const unchanged = fc.property(text, (parts) => {
      expect(render("<{{q}}>", new Map([["q", parts.join("")]]))).toBe(`<${parts.join("")}>`);
    });
    fc.assert(unchanged, { seed: 5, numRuns: 300 });
  });
});
